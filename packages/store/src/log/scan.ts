import { crc32 } from "node:zlib";
import { corrupt } from "../errors.ts";
import { GROUP_HEADER_BYTES, GROUP_MAGIC, readGroupHeader, SEGMENT_HEADER_BYTES, type Segment } from "./format.ts";

/** An intact write group. Its entries are the segment's bytes from `start` to `end`. */
export interface ScannedGroup {
  readonly start: number;
  readonly end: number;
  /** How far the log was synced when the group was written. */
  readonly syncedTo: number;
}

/** Yields the groups before the first damage. Throws if that damage cannot be a write that a crash cut short. */
export function* scanGroups(segment: Segment, { sealed }: { sealed: boolean }): Generator<ScannedGroup> {
  const { bytes, salt } = segment;
  let at = SEGMENT_HEADER_BYTES;
  do {
    const header = readGroupHeader(segment, at);
    const start = at + GROUP_HEADER_BYTES;
    const end = start + (header?.payloadBytes ?? 0);
    if (!header || end > bytes.length || checksum(bytes.subarray(start, end), salt) !== header.payloadCrc) {
      if (sealed || at === SEGMENT_HEADER_BYTES || wasSynced(segment, at)) {
        throw corrupt(segment.path, at, "a write group that had been synced fails its checksum");
      }
      return;
    }
    yield { start, end, syncedTo: header.syncedTo };
    at = end;
  } while (at < bytes.length);
}

/** For an empty buffer with no memory behind it, zlib gives 0 instead of the starting value. */
function checksum(payload: Buffer, salt: number): number {
  return payload.length === 0 ? salt : crc32(payload, salt);
}

function wasSynced(segment: Segment, damagedAt: number): boolean {
  const { bytes, base } = segment;
  for (let at = damagedAt; (at = bytes.indexOf(GROUP_MAGIC, at + 1)) !== -1;) {
    const header = readGroupHeader(segment, at);
    if (header && header.syncedTo > base + damagedAt) return true;
  }
  return false;
}
