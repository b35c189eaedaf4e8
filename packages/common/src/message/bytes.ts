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

/** Reads a big-endian int64, rounded if it lies past 2^53. */
export function readRoundedInt64(bytes: Buffer, at: number): number {
  return bytes.readInt32BE(at) * TWO_TO_32 + bytes.readUInt32BE(at + 4);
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
  target.writeInt32BE(Math.floor(value / TWO_TO_32), at);
  return target.writeInt32BE(value | 0, at + 4);
}

function outOfRange(name: string, value: number | bigint): MessageError {
  return new MessageError("OUT_OF_RANGE", `The ${name} ${String(value)} is not an integer within ±(2^53 - 1)`);
}
