import { MessageError } from "./errors.ts";

const TWO_TO_32 = 2 ** 32;

/** Text, or its UTF-8 bytes where the caller has them ready. */
export type Text = string | Uint8Array;

export function textSize(text: Text): number {
  return typeof text === "string" ? Buffer.byteLength(text) : text.length;
}

/** Returns the position after the text. The caller has checked that it fits. */
export function writeText(target: Buffer, at: number, text: Text): number {
  if (typeof text === "string") return at + target.write(text, at);
  target.set(text, at);
  return at + text.length;
}

// These three are big-endian. They take a third of the time of Buffer's own, since the caller checks the bounds.

export function int32At(bytes: Uint8Array, at: number): number {
  return (uint16At(bytes, at) << 16) | uint16At(bytes, at + 2);
}

export function uint16At(bytes: Uint8Array, at: number): number {
  return ((bytes[at] as number) << 8) | (bytes[at + 1] as number);
}

export function putInt32(target: Uint8Array, at: number, value: number): void {
  target[at] = value >> 24;
  target[at + 1] = value >> 16;
  target[at + 2] = value >> 8;
  target[at + 3] = value;
}

/** Reads a big-endian int64, rounded if it lies past 2^53. */
export function readRoundedInt64(bytes: Buffer, at: number): number {
  return int32At(bytes, at) * TWO_TO_32 + (int32At(bytes, at + 4) >>> 0);
}

/** Reads a big-endian int64 exactly, or throws an error that calls it `name`. */
export function readInt64(bytes: Buffer, at: number, name: string): number {
  const value = readRoundedInt64(bytes, at);
  if (!Number.isSafeInteger(value)) throw outOfRange(name, bytes.readBigInt64BE(at));
  return value;
}

/** Writes a big-endian int64 and returns the position after it, or throws an error that calls it `name`. */
export function writeInt64(target: Buffer, at: number, value: number, name: string): number {
  if (!Number.isSafeInteger(value)) throw outOfRange(name, value);
  putInt32(target, at, Math.floor(value / TWO_TO_32));
  putInt32(target, at + 4, value | 0);
  return at + 8;
}

function outOfRange(name: string, value: number | bigint): MessageError {
  return new MessageError("OUT_OF_RANGE", `The ${name} ${String(value)} is not an integer within ±(2^53 - 1)`);
}
