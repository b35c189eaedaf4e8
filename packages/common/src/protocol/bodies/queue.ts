import { defineBody, int32, list, text, type ValueOf } from "../json/index.ts";

export const MessageQueue = defineBody({ topic: text, brokerName: text, queueId: int32 });
export type MessageQueue = ValueOf<typeof MessageQueue>;

const compareText = (a: string, b: string) => (a < b ? -1 : a > b ? 1 : 0);

/** Java's order, on which every member of a group must agree: topic, broker name, then id. */
export function compareQueues(a: MessageQueue, b: MessageQueue): number {
  return compareText(a.topic, b.topic) || compareText(a.brokerName, b.brokerName) || a.queueId - b.queueId;
}

/** Identifies a queue in a `Map`. A topic cannot hold `@`, so different queues have different keys. */
export function queueKey({ topic, brokerName, queueId }: MessageQueue): string {
  return `${topic}@${brokerName}@${queueId}`;
}

export const LockBatchRequestBody = defineBody({ consumerGroup: text, clientId: text, mqSet: list(MessageQueue) });
export type LockBatchRequestBody = ValueOf<typeof LockBatchRequestBody>;

export const LockBatchResponseBody = defineBody({ lockOKMQSet: list(MessageQueue) });
export type LockBatchResponseBody = ValueOf<typeof LockBatchResponseBody>;
