import {
  patchRecordPhysicalOffset,
  patchRecordQueueOffset,
  patchRecordStoreTimestamp,
  readRecordSize,
  recordSize,
  writeRecord,
  type Clock,
} from "@rocketmq-ts/common";
import type { Appended, MessageInput } from "../api.ts";
import { ENTRY_CRC_BYTES } from "../log/format.ts";
import type { Slab } from "../log/tail.ts";
import type { LogWriter } from "../log/writer.ts";
import { tagCodeOf } from "./entries.ts";
import type { QueueIndex } from "./queue-index.ts";
import type { Queue, QueueTable } from "./queue-table.ts";

/** A queue, and the `maxOffset` that it has once a write group is stored. */
export type Growth = readonly [queue: Queue, maxOffset: number];

/**
 * Encodes messages straight into the log's tail. All that can refuse a message happens while its bytes lie in
 * reserved room, which is no part of the log yet.
 */
export class QueueAppender {
  readonly #queues: QueueTable;
  readonly #index: QueueIndex;
  readonly #writer: LogWriter;
  readonly #clock: Pick<Clock, "now">;
  /** The queues with a message in the open write group. */
  readonly #grown = new Set<Queue>();

  constructor(queues: QueueTable, index: QueueIndex, writer: LogWriter, clock: Pick<Clock, "now">) {
    this.#queues = queues;
    this.#index = index;
    this.#writer = writer;
    this.#clock = clock;
  }

  append(message: MessageInput): Appended {
    const slab = this.#writer.reserve(recordSize(message) + ENTRY_CRC_BYTES);
    this.#encode(slab, slab.used, message);
    return this.#place(slab, message, this.#now());
  }

  appendBatch(messages: readonly MessageInput[]): Appended[] {
    if (messages.length === 0) return [];
    const slab = this.#writer.reserve(
      messages.reduce((sum, message) => sum + recordSize(message) + ENTRY_CRC_BYTES, 0),
    );
    let at = slab.used;
    for (const message of messages) at = this.#encode(slab, at, message) + ENTRY_CRC_BYTES;
    const now = this.#now();
    return messages.map((message) => this.#place(slab, message, now));
  }

  /** Call it as a write group is sealed. */
  takeGrowth(): Growth[] {
    const growth = Array.from(this.#grown, (queue): Growth => [queue, queue.nextOffset]);
    this.#grown.clear();
    return growth;
  }

  #now(): number {
    return Math.floor(this.#clock.now());
  }

  #encode(slab: Slab, at: number, message: MessageInput): number {
    if (!this.#queues.get(message.topic, message.queueId)) checkQueueName(message);
    return writeRecord(slab.bytes, at, message);
  }

  /** Makes the record at the start of the reserved room a part of the log and of its queue. */
  #place(slab: Slab, { topic, queueId }: MessageInput, storeTimestamp: number): Appended {
    const { bytes, used: at } = slab;
    patchRecordStoreTimestamp(bytes, at, storeTimestamp);
    const writer = this.#writer;
    const base = this.#index.newestSegment;
    const queue = this.#queues.getOrCreate(topic, queueId, base);
    const queueOffset = queue.nextOffset;
    const physicalOffset = slab.position + at;
    const sizeBytes = readRecordSize(bytes, at);
    patchRecordQueueOffset(bytes, at, queueOffset);
    patchRecordPhysicalOffset(bytes, at, physicalOffset);

    writer.commit(slab, sizeBytes);
    queue.push(physicalOffset - base, sizeBytes, tagCodeOf(bytes, at));
    this.#grown.add(queue);
    return { queueOffset, physicalOffset, sizeBytes, storeTimestamp, stored: writer.stored() };
  }
}

/** A replay reads the queue from the record, so the record must give back the same name. */
function checkQueueName({ topic, queueId }: MessageInput): void {
  if (!Number.isInteger(queueId) || queueId < 0) throw new RangeError(`The queue id ${queueId} is not 0 or more`);
  if (topic === "" || Buffer.from(topic).toString() !== topic) {
    throw new RangeError("The topic is empty or is not well-formed Unicode");
  }
}
