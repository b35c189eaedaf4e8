import { readWholeFile, withFile } from "../disk/disk.ts";
import type { StoreFolder } from "../folder.ts";
import { decodeEntry, type Snapshot } from "../state/entries.ts";
import { OPENING_AT, parseSegment, readGroupHeader, SEGMENT_HEADER_BYTES, type Segment } from "./format.ts";
import { scanGroups } from "./scan.ts";

export async function readSegment(folder: StoreFolder, base: number): Promise<Segment> {
  const path = folder.segmentPath(base);
  return parseSegment(path, base, await readWholeFile(folder.disk, path));
}

/** The snapshot that opens a segment. */
export function readOpening(folder: StoreFolder, base: number): Promise<Snapshot> {
  const path = folder.segmentPath(base);
  return withFile(folder.disk.open(path, "read"), async (file) => {
    const head = parseSegment(path, base, await file.read(0, OPENING_AT));
    const bytes = await file.read(0, OPENING_AT + (readGroupHeader(head, SEGMENT_HEADER_BYTES)?.payloadBytes ?? 0));
    const [opening] = scanGroups({ ...head, bytes }, { sealed: true });
    return decodeEntry("snapshot", opening?.entries[0]?.bytes ?? bytes);
  });
}

export function sizeOf(folder: StoreFolder, base: number): Promise<number> {
  return withFile(folder.disk.open(folder.segmentPath(base), "read"), (file) => file.size());
}
