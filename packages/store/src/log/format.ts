import { crc32 } from "node:zlib";
import { corrupt, StoreError } from "../errors.ts";

export const FORMAT_VERSION = 1;

/*
 * A segment is a header and then write groups, the first of which holds a snapshot. Integers are big-endian.
 *
 *   Segment header, the same in every format      Group header
 *    0  "RMQTSLOG"                                 0  "WGRP"
 *    8  u32 format version                         4  u32 format version
 *   12  u32 salt                                   8  u64 position of this header
 *   16  u64 position of this header               16  u64 position up to which the log was synced
 *   24  u32 CRC-32 of the above                   24  u32 payload size
 *                                                 28  u32 salted CRC-32 of the payload
 *                                                 32  u32 salted CRC-32 of the above
 */
export const SEGMENT_HEADER_BYTES = 28;
export const GROUP_HEADER_BYTES = 36;
export const GROUP_MAGIC = Buffer.from("WGRP");
const SEGMENT_MAGIC = Buffer.from("RMQTSLOG");

export interface GroupHeader {
  readonly position: number;
  readonly syncedTo: number;
  readonly payloadBytes: number;
  readonly payloadCrc: number;
}

function writePosition(out: Buffer, at: number, position: number): void {
  out.writeBigUInt64BE(BigInt(position), at);
}

function readPosition(bytes: Buffer, at: number): number {
  return Number(bytes.readBigUInt64BE(at));
}

export function writeGroupHeader(out: Buffer, salt: number, header: GroupHeader): void {
  out.set(GROUP_MAGIC);
  out.writeUInt32BE(FORMAT_VERSION, 4);
  writePosition(out, 8, header.position);
  writePosition(out, 16, header.syncedTo);
  out.writeUInt32BE(header.payloadBytes, 24);
  out.writeUInt32BE(header.payloadCrc, 28);
  out.writeUInt32BE(crc32(out.subarray(0, 32), salt), 32);
}

/** A segment's bytes, and what its header says. */
export interface Segment {
  readonly path: string;
  readonly base: number;
  readonly salt: number;
  readonly bytes: Buffer;
}

/** Gives undefined unless this store wrote a header at this very place. The salt keeps a body from passing for one. */
export function readGroupHeader({ path, base, salt, bytes }: Segment, at: number): GroupHeader | undefined {
  if (at + GROUP_HEADER_BYTES > bytes.length || readPosition(bytes, at + 8) !== base + at) return undefined;
  if (bytes.readUInt32BE(at + 32) !== crc32(bytes.subarray(at, at + 32), salt)) return undefined;
  checkVersion(path, bytes.readUInt32BE(at + 4));
  return {
    position: base + at,
    syncedTo: readPosition(bytes, at + 16),
    payloadBytes: bytes.readUInt32BE(at + 24),
    payloadCrc: bytes.readUInt32BE(at + 28),
  };
}

/** The first bytes of a segment: its header, and a group that holds the snapshot entry. */
export function encodeOpening(base: number, salt: number, snapshot: Buffer): Buffer {
  const head = Buffer.alloc(SEGMENT_HEADER_BYTES + GROUP_HEADER_BYTES);
  head.set(SEGMENT_MAGIC);
  head.writeUInt32BE(FORMAT_VERSION, 8);
  head.writeUInt32BE(salt, 12);
  writePosition(head, 16, base);
  head.writeUInt32BE(crc32(head.subarray(0, 24)), 24);
  writeGroupHeader(head.subarray(SEGMENT_HEADER_BYTES), salt, {
    position: base + SEGMENT_HEADER_BYTES,
    syncedTo: base,
    payloadBytes: snapshot.length,
    payloadCrc: crc32(snapshot, salt),
  });
  return Buffer.concat([head, snapshot]);
}

export function parseSegment(path: string, base: number, bytes: Buffer): Segment {
  const intact =
    bytes.length >= SEGMENT_HEADER_BYTES &&
    SEGMENT_MAGIC.equals(bytes.subarray(0, 8)) &&
    bytes.readUInt32BE(24) === crc32(bytes.subarray(0, 24));
  if (!intact) throw corrupt(path, 0, "its header fails its checksum");
  checkVersion(path, bytes.readUInt32BE(8));
  if (readPosition(bytes, 16) !== base) throw corrupt(path, 16, "its header does not match its name");
  return { path, base, salt: bytes.readUInt32BE(12), bytes };
}

function checkVersion(path: string, version: number): void {
  if (version <= FORMAT_VERSION) return;
  throw new StoreError(
    "NEWER_FORMAT",
    `${path} is in store format ${version}, and this release reads up to format ${FORMAT_VERSION}. Use a newer release.`,
  );
}
