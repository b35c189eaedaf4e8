import { setImmediate } from "node:timers/promises";
import { readRecordQueueId, readRecordQueueOffset, readRecordTopic } from "@rocketmq-ts/common";
import { corrupt } from "../errors.ts";
import type { StoreFolder } from "../folder.ts";
import { scanGroups } from "../log/scan.ts";
import { readOpening, readSegment } from "../log/segments.ts";
import { entryKind } from "../state/entries.ts";
import { IndexEntries, tagCodeOf } from "./entries.ts";
import type { Run } from "./index-file.ts";
import type { Queue, QueueTable } from "./queue-table.ts";

/** The broker serves during a rebuild, so other work gets a turn after this many bytes. */
const SLICE_BYTES = 2 * 1024 * 1024;

/** A sealed segment's index, by slot, from its records and the snapshot that follows it. It covers the queues that still exist. */
export async function rebuildRuns(
  folder: StoreFolder,
  queues: QueueTable,
  salt: number,
  base: number,
  end: number,
): Promise<(Run | undefined)[]> {
  const segment = await readSegment(folder, base);
  if (segment.salt !== salt) throw corrupt(segment.path, 0, "it belongs to another store");
  const liveQueue = (topic: string, queueId: number) => {
    const queue = queues.get(topic, queueId);
    return queue && queue.firstSegment <= base ? queue : undefined;
  };
  const runs = new Map<Queue, Run>();
  let pauseAt = SLICE_BYTES;
  for (const group of scanGroups(segment, { sealed: true })) {
    for (const { at, bytes } of group.entries) {
      const queue =
        entryKind(bytes, 0) === "message" && liveQueue(readRecordTopic(bytes, 0), readRecordQueueId(bytes, 0));
      if (!queue) continue;
      const offset = readRecordQueueOffset(bytes, 0);
      let run = runs.get(queue);
      // Offsets start again where the queue was deleted and made anew.
      if (!run || offset < run.firstOffset + run.entries.count)
        runs.set(queue, (run = { firstOffset: offset, entries: new IndexEntries() }));
      while (run.firstOffset + run.entries.count < offset) run.entries.push(0, 0, 0);
      run.entries.push(at, bytes.length, tagCodeOf(bytes, 0));
    }
    if (group.end < pauseAt) continue;
    pauseAt = group.end + SLICE_BYTES;
    await setImmediate();
  }
  for (const [topic, queueId, , , nextOffset] of (await readOpening(folder, end)).queues) {
    const queue = liveQueue(topic, queueId);
    if (queue && !runs.has(queue)) runs.set(queue, { firstOffset: nextOffset, entries: new IndexEntries() });
  }
  const lastSlot = queues.slots.findLastIndex((queue) => queue && queue.firstSegment <= base);
  return Array.from(queues.slots.slice(0, lastSlot + 1), (queue) => queue && runs.get(queue));
}
