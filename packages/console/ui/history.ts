import type { Sample } from "../model.d.ts";
import { call, useLoad, type Loaded } from "./api.ts";

const KEEP_MS = 5 * 60_000;
/** Groups commit their offsets every few seconds, so a rate over less than this would jump. */
const RATE_WINDOW_MS = 10_000;

export type Samples = readonly Sample[];
type Totals = (sample: Sample) => Readonly<Record<string, number>>;

export function useHistory(): Loaded<Samples> {
  const extend = async (known: Samples = []) => {
    const latest = known.at(-1)?.timeMs ?? 0;
    return [
      ...known.filter(({ timeMs }) => timeMs > latest - KEEP_MS),
      ...(await call("history", { since: new Date(latest).toISOString() })),
    ];
  };
  return useLoad("history", extend, 1000);
}

const only = <T>(all: Readonly<Record<string, T>>, name?: string) =>
  Object.entries(all).filter(([each]) => name === undefined || each === name);

/** Messages a second at each sample. A total that is new, or that went back, adds nothing. */
function rates(samples: Samples, totals: Totals): (number | null)[] {
  let from = 0;
  return samples.map((sample, index) => {
    while (from < index - 1 && sample.timeMs - (samples[from]?.timeMs ?? 0) > RATE_WINDOW_MS) from++;
    const start = samples[from];
    if (!start || start === sample) return null;
    const before = new Map(Object.entries(totals(start)));
    const growth = Object.entries(totals(sample)).reduce(
      (sum, [name, total]) => sum + Math.max(total - (before.get(name) ?? total), 0),
      0,
    );
    return (growth * 1000) / (sample.timeMs - start.timeMs);
  });
}

export const sentRates = (samples: Samples, topic?: string) =>
  rates(samples, ({ topics }) => Object.fromEntries(only(topics, topic)));

export const consumedRates = (samples: Samples, group?: string) =>
  rates(samples, ({ groups }) =>
    Object.fromEntries(only(groups, group).map(([name, { consumed }]) => [name, consumed])),
  );

export const lags = (samples: Samples, group?: string) =>
  samples.map(({ groups }) => only(groups, group).reduce((sum, [, { lag }]) => sum + lag, 0));

/** The samples that the latest rate comes from. */
export const recent = (samples: Samples): Samples => samples.slice(-12);
