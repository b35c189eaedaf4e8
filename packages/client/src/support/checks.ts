import { inspect } from "node:util";
import { asRocketMQError, invalid } from "../errors.ts";

/** The longest wait that `setTimeout` can hold. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export function wholeNumber(name: string, value: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
  throw invalid(`${name} must be a whole number ${range}, not ${inspect(value)}`);
}

/** A positive number of milliseconds. Infinity stands for the longest wait there is, about 25 days. */
export function duration(name: string, value: number): number {
  if (typeof value === "number" && value > 0) return Math.min(Math.ceil(value), MAX_TIMEOUT_MS);
  throw invalid(`${name} must be a positive number of milliseconds, not ${inspect(value)}`);
}

/** Runs one of the protocol's name validators on what a user gave. */
export function checkName(kind: string, name: string, validate: (name: string) => void): string {
  if (typeof name !== "string") throw invalid(`The ${kind} must be a string, not ${inspect(name)}`);
  try {
    validate(name);
  } catch (error) {
    throw asRocketMQError(error);
  }
  return name;
}
