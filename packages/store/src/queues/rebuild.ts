import { setImmediate } from "node:timers/promises";
import { readRecordQueueId, readRecordQueueOffset, readRecordTopic } from "@rocketmq-ts/common";
import { corrupt } from "../errors.ts";
import type { StoreFolder } from "../folder.ts";
import { scanGroups } from "../log/scan.ts";
import { readOpening, readSegment } from "../log/segments.ts";
import { entryKind } from "../state/entries.ts";
import { IndexEntries, tagCodeOf } from "./entries.ts";
import type { Run } from "./index-file.ts";
import { QueueTable } from "./queue-table.ts";

/** The broker serves during a rebuild, so other work gets a turn after this many bytes. */
const SLICE_BYTES = 2 * 1024 * 1024;

/**
 * A sealed segment's index, by slot, from its records and the snapshot that follows it. Queues deleted since are in
 * it too: a crash may undo a deletion, and readers hold places in the index that this one replaces.
 */
export async function rebuildRuns(
  folder: StoreFolder,
  live: QueueTable,
  salt: number,
  base: number,
  end: number,
): Promise<(Run | undefined)[]> {
  const segment = await readSegment(folder, base);
  if (segment.salt !== salt) throw corrupt(segment.path, 0, "it belongs to another store");
  const runs = new Map<string, Run>();
  let pauseAt = SLICE_BYTES;
  for (const group of scanGroups(segment, { sealed: true })) {
    for (const { at, bytes } of group.entries) {
      if (entryKind(bytes, 0) !== "message") continue;
      const key = keyOf(readRecordTopic(bytes, 0), readRecordQueueId(bytes, 0));
      const offset = readRecordQueueOffset(bytes, 0);
      let run = runs.get(key);
      // Offsets start again where the queue was deleted and made anew.
      if (!run || offset < run.firstOffset + run.entries.count)
        runs.set(key, (run = { firstOffset: offset, entries: new IndexEntries() }));
      while (run.firstOffset + run.entries.count < offset) run.entries.push(0, 0, 0);
      run.entries.push(at, bytes.length, tagCodeOf(bytes, 0));
    }
    if (group.end < pauseAt) continue;
    pauseAt = group.end + SLICE_BYTES;
    await setImmediate();
  }
  const sealed = new QueueTable();
  sealed.restore((await readOpening(folder, end)).queues);
  const bySlot: (Run | undefined)[] = [];
  // Live queues add nothing, unless a repair had to make up the snapshot and gave it other slots.
  for (const { topic, queueId, slot, firstSegment } of [...sealed.list(), ...live.list()]) {
    if (firstSegment > base) continue;
    const firstOffset = sealed.get(topic, queueId)?.nextOffset ?? 0;
    bySlot[slot] = runs.get(keyOf(topic, queueId)) ?? { firstOffset, entries: new IndexEntries() };
  }
  return Array.from(bySlot);
}

const keyOf = (topic: string, queueId: number): string => `${queueId} ${topic}`;
