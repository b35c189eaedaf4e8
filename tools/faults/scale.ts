/** `npm run faults` runs these tests at full size, and `npm test` in their quick form. */
export const FULL = process.env.FAULTS === "full";

export const sized = <T>(quick: T, full: T): T => (FULL ? full : quick);

/** Figures are for people, so only a full run prints them. */
export function report(title: string, figures: object): void {
  if (FULL)
    console.log(
      title,
      JSON.stringify(figures, (_key, value) => (typeof value === "number" ? Math.round(value * 100) / 100 : value)),
    );
}
