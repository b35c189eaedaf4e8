// A batch body is a run of entries, big-endian:
//   total size (4), magic (4, zero), body CRC (4, zero), flag (4), body (4 + n), properties (2 + n)
import { textSize, writeText, type Text } from "./bytes.ts";
import { MessageError } from "./errors.ts";
import { checkPropertiesSize } from "./properties.ts";

const FLAG_AT = 12;
const BODY_AT = 20;
const MIN_ENTRY_BYTES = BODY_AT + 2;

export interface BatchEntryInput {
  readonly flag?: number;
  readonly body: Uint8Array;
  /** Already encoded. */
  readonly properties: Text;
}

/** Views into the batch's bytes. */
export interface BatchEntry {
  readonly flag: number;
  readonly body: Buffer;
  /** Still encoded. A foreign sender may leave out the final U+0002. */
  readonly properties: Buffer;
}

/** Throws if the properties are over their limit. */
export function batchEntrySize(entry: BatchEntryInput): number {
  const propertiesSize = textSize(entry.properties);
  checkPropertiesSize(propertiesSize);
  return MIN_ENTRY_BYTES + entry.body.length + propertiesSize;
}

export function encodeBatch(entries: readonly BatchEntryInput[]): Buffer {
  let size = 0;
  for (const entry of entries) size += batchEntrySize(entry);
  const bytes = Buffer.allocUnsafe(size);
  let at = 0;
  for (const { flag = 0, body, properties } of entries) {
    const propertiesAt = writeText(bytes, at + BODY_AT, body) + 2;
    const end = writeText(bytes, propertiesAt, properties);
    bytes.writeInt32BE(end - at, at);
    bytes.writeInt32BE(0, at + 4);
    bytes.writeInt32BE(0, at + 8);
    bytes.writeInt32BE(flag, at + FLAG_AT);
    bytes.writeInt32BE(body.length, at + BODY_AT - 4);
    bytes.writeInt16BE(end - propertiesAt, propertiesAt - 2);
    at = end;
  }
  return bytes;
}

/** One bad entry refuses the whole batch. */
export function decodeBatch(bytes: Buffer): BatchEntry[] {
  const entries: BatchEntry[] = [];
  const bad = (fault: string) => new MessageError("BAD_BATCH", `Message ${entries.length + 1} of the batch ${fault}`);
  for (let at = 0; at < bytes.length;) {
    const left = bytes.length - at;
    if (left < MIN_ENTRY_BYTES) throw bad(`is truncated: only ${left} bytes remain`);
    const size = bytes.readInt32BE(at);
    if (size > left) throw bad(`is truncated: it takes ${size} bytes and only ${left} remain`);
    const end = at + size;
    const bodyEnd = at + BODY_AT + bytes.readUInt32BE(at + BODY_AT - 4);
    if (bodyEnd + 2 > end) throw bad("has a body that runs past its end");
    // Before the length field is compared, because a sender over the limit has overflowed it.
    const propertiesSize = end - bodyEnd - 2;
    checkPropertiesSize(propertiesSize);
    if (bytes.readUInt16BE(bodyEnd) !== propertiesSize) throw bad("has properties that do not end where it does");
    entries.push({
      flag: bytes.readInt32BE(at + FLAG_AT),
      body: bytes.subarray(at + BODY_AT, bodyEnd),
      properties: bytes.subarray(bodyEnd + 2, end),
    });
    at = end;
  }
  return entries;
}
