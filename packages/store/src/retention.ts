import type { Cut, RetentionRule } from "./api.ts";
import { withFile } from "./disk/disk.ts";
import type { StoreFolder } from "./folder.ts";
import { GROUP_HEADER_BYTES, parseSegment, readGroupHeader, SEGMENT_HEADER_BYTES } from "./log/format.ts";
import { scanGroups } from "./log/scan.ts";
import type { QueueTable } from "./queues/queue-table.ts";
import { decodeEntry, type Snapshot } from "./state/entries.ts";

const OPENING_AT = SEGMENT_HEADER_BYTES + GROUP_HEADER_BYTES;

/** The snapshot that opens a segment. */
function readOpening(folder: StoreFolder, base: number): Promise<Snapshot> {
  const path = folder.segmentPath(base);
  return withFile(folder.disk.open(path, "read"), async (file) => {
    const head = parseSegment(path, base, await file.read(0, OPENING_AT));
    const bytes = await file.read(0, OPENING_AT + (readGroupHeader(head, SEGMENT_HEADER_BYTES)?.payloadBytes ?? 0));
    // Throws unless the group is intact.
    scanGroups({ ...head, bytes }, { sealed: true }).next();
    return decodeEntry("snapshot", bytes.subarray(OPENING_AT));
  });
}

/** Finds how much of the log a rule lets go. `bases` are the segments that are on disk, and `end` is the log's. */
export async function findCut(
  folder: StoreFolder,
  queues: QueueTable,
  bases: readonly number[],
  end: number,
  { storedBefore = -Infinity, keepBytes = Infinity, notPast = Infinity }: RetentionRule,
): Promise<Cut | undefined> {
  let found: { position: number; opening: Snapshot } | undefined;
  for (const [index, position] of bases.slice(1).entries()) {
    const tooLarge = end - (bases[index] ?? 0) > keepBytes;
    if (position > notPast || (!tooLarge && storedBefore === -Infinity)) break;
    // A segment opens no earlier than the last message of the one before it was stored.
    const opening = await readOpening(folder, position);
    if (!tooLarge && opening.time >= storedBefore) break;
    found = { position, opening };
  }
  if (!found) return undefined;
  const { position, opening } = found;
  const minOffsets = new Map<unknown, number>();
  for (const [topic, queueId, , , nextOffset] of opening.queues) {
    const queue = queues.get(topic, queueId);
    // One that was deleted and made again since has nothing before the cut.
    if (queue && queue.firstSegment < position) minOffsets.set(queue, nextOffset);
  }
  return { position, minOffset: (topic, queueId) => minOffsets.get(queues.get(topic, queueId)) ?? 0 };
}
