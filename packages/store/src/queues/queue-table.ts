import type { QueueBounds } from "../api.ts";
import { IndexEntries } from "./entries.ts";

/** The messages that a queue has in one sealed segment. */
export interface Row {
  readonly firstOffset: number;
  readonly count: number;
  /** Where their entries start in that segment's index. */
  readonly entriesAt: number;
}

export class Queue implements QueueBounds {
  readonly topic: string;
  readonly queueId: number;
  /** Its row in index files. The slot of a deleted queue is given out again. */
  readonly slot: number;
  /** The segment that got its first message. In earlier ones the slot is not this queue's. */
  readonly firstSegment: number;
  minOffset = 0;
  maxOffset = 0;
  /** The offset for the next message. Ahead of `maxOffset` while messages wait for their sync. */
  nextOffset = 0;
  /** Its messages in the newest segment, which end at `nextOffset`. */
  recent = new IndexEntries();
  /** The sealed segment it was last read from, where a search starts. */
  lastRead: { readonly base: number; readonly row: Row } | undefined;
  /** Entries that were read with those that its last reader wanted, and that come next. */
  readAhead: { readonly base: number; readonly offset: number; readonly entries: IndexEntries } | undefined;
  deleted = false;

  constructor(topic: string, queueId: number, slot: number, firstSegment: number) {
    this.topic = topic;
    this.queueId = queueId;
    this.slot = slot;
    this.firstSegment = firstSegment;
  }

  get firstRecentOffset(): number {
    return this.nextOffset - this.recent.count;
  }

  push(fileOffset: number, sizeBytes: number, tagCode: number): void {
    this.recent.push(fileOffset, sizeBytes, tagCode);
    this.nextOffset++;
  }
}

export type QueueSnapshot = [
  topic: string,
  queueId: number,
  slot: number,
  firstSegment: number,
  nextOffset: number,
  minOffset: number,
];

/** Every queue that has had a message. Slots follow from the log alone, so a replay gives the same ones. */
export class QueueTable {
  readonly slots: (Queue | undefined)[] = [];
  readonly #topics = new Map<string, Map<number, Queue>>();
  /** No slot below this one is free. */
  #freeFrom = 0;

  get(topic: string, queueId: number): Queue | undefined {
    return this.#topics.get(topic)?.get(queueId);
  }

  list(topic?: string): Queue[] {
    if (topic === undefined) return this.slots.filter((queue) => queue !== undefined);
    return [...(this.#topics.get(topic)?.values() ?? [])];
  }

  getOrCreate(topic: string, queueId: number, segment: number): Queue {
    const queue = this.get(topic, queueId);
    if (queue) return queue;
    while (this.slots[this.#freeFrom]) this.#freeFrom++;
    return this.#add(new Queue(topic, queueId, this.#freeFrom, segment));
  }

  /** One queue of the topic, or all. */
  delete(topic: string, queueId?: number): void {
    const queues = this.#topics.get(topic);
    for (const queue of queueId === undefined ? this.list(topic) : [this.get(topic, queueId)]) {
      if (!queue) continue;
      queue.deleted = true;
      queues?.delete(queue.queueId);
      this.slots[queue.slot] = undefined;
      this.#freeFrom = Math.min(this.#freeFrom, queue.slot);
    }
    // A table restored from a snapshot has no free slots at its end, and both must give the same index.
    this.slots.length = this.slots.findLastIndex((queue) => queue !== undefined) + 1;
    if (queues?.size === 0) this.#topics.delete(topic);
  }

  snapshot(): QueueSnapshot[] {
    return this.list().map((queue) => [
      queue.topic,
      queue.queueId,
      queue.slot,
      queue.firstSegment,
      queue.nextOffset,
      queue.minOffset,
    ]);
  }

  restore(snapshot: readonly QueueSnapshot[]): void {
    for (const [topic, queueId, slot, firstSegment, nextOffset, minOffset] of snapshot) {
      const queue = this.#add(new Queue(topic, queueId, slot, firstSegment));
      queue.nextOffset = queue.maxOffset = nextOffset;
      queue.minOffset = minOffset;
    }
  }

  #add(queue: Queue): Queue {
    const queues = this.#topics.get(queue.topic) ?? new Map<number, Queue>();
    this.#topics.set(queue.topic, queues.set(queue.queueId, queue));
    return (this.slots[queue.slot] = queue);
  }
}
