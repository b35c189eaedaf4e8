import { checkPropertiesSize, editProperties, Property, type MessageRecord } from "@rocketmq-ts/common";
import type { MessageInput, Store } from "@rocketmq-ts/store";
import type { Topics } from "../catalog/topics.ts";
import type { Statistics } from "../stats/statistics.ts";

/** What releasing a message may add to its properties. */
const RELEASE_BYTES = 160;

type Edits = Readonly<Record<string, string | undefined>>;

export function propertiesOf({ properties }: MessageInput): string {
  return typeof properties === "string" ? properties : Buffer.from(properties).toString();
}

/** The copy of a message that waits in one of the broker's own topics. It throws now if its release could not be written. */
export function parkedCopy(message: MessageInput, topic: string, queueId: number, edits: Edits = {}): MessageInput {
  const destination = { [Property.REAL_TOPIC]: message.topic, [Property.REAL_QID]: String(message.queueId) };
  const properties = editProperties(propertiesOf(message), { ...edits, ...destination });
  checkPropertiesSize(Buffer.byteLength(properties) + RELEASE_BYTES);
  return { ...message, topic, queueId, properties };
}

/** A parked message under the topic and queue that it is bound for. */
export function boundCopy(record: MessageRecord, edits: Edits = {}): MessageInput {
  const topic = record.property(Property.REAL_TOPIC) ?? "";
  const queueId = Number(record.property(Property.REAL_QID));
  return { ...record.toInput(), topic, queueId, properties: editProperties(record.propertiesText, edits) };
}

/** Puts a message that was parked into its queue. One whose topic has been deleted goes with that topic. */
export function release(parts: { store: Store; topics: Topics; statistics: Statistics }, message: MessageInput): void {
  const topic = parts.topics.get(message.topic);
  if (!topic) return;
  const queueId = message.queueId % Math.max(topic.readQueueNums, topic.writeQueueNums, 1);
  parts.statistics.countPut(message.topic, 1, parts.store.append({ ...message, queueId }).sizeBytes);
}
