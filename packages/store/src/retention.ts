import type { Cut, RetentionRule } from "./api.ts";
import type { StoreFolder } from "./folder.ts";
import { readOpening } from "./log/segments.ts";
import type { QueueTable } from "./queues/queue-table.ts";
import type { Snapshot } from "./state/entries.ts";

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
