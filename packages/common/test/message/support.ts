import { readFileSync } from "node:fs";

export const seeded = { seed: 20270101, numRuns: 300 };

export function vectors(file: string) {
  return JSON.parse(readFileSync(new URL(`../../../../tools/vectors/${file}.json`, import.meta.url), "utf8"));
}

export const bytesOf = (hex: string) => Buffer.from(hex, "hex");

/** The code of the `MessageError` that `run` throws. Any other error escapes. */
export function faultOf(run: () => unknown): string | undefined {
  try {
    run();
    return undefined;
  } catch (error) {
    if (error.name !== "MessageError") throw error;
    return error.code;
  }
}
