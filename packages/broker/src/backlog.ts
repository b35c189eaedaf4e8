import { queueKey, requests, type MessageQueue } from "@rocketmq-ts/common";
import type { Parts } from "./parts.ts";

/** A queue on which an online group has not caught up. */
export interface Backlog {
  readonly group: string;
  readonly queue: MessageQueue;
  /** Messages that it has not finished. */
  readonly lag: number;
}

/** Groups that pull by hand are left out, since nothing says that they mean to catch up. */
export async function findBacklogs({ store, server, config, topics, consumers }: Parts): Promise<Backlog[]> {
  const found: Backlog[] = [];
  for (const group of consumers.roster.groups) {
    const members = consumers.roster.members(group).filter(({ data }) => data.consumeType === "CONSUME_PASSIVELY");
    for (const topic of consumers.subscriptions(group, members).keys()) {
      // A broadcast's offsets are with its members.
      const asked = members.flatMap(({ connection, data }) =>
        data.messageModel === "BROADCASTING"
          ? [server.invoke(connection, requests.getConsumerStatusFromClient, { header: { topic, group } })]
          : [],
      );
      const tables = (await Promise.allSettled(asked)).flatMap((result) =>
        result.status === "fulfilled"
          ? [new Map(result.value.body.messageQueueTable.map(([queue, offset]) => [queueKey(queue), offset]))]
          : [],
      );
      for (const { queueId, minOffset, maxOffset } of store.queues(topic)) {
        const queue = { topic, brokerName: config.current.brokerName, queueId };
        const offsets =
          asked.length > 0
            ? tables.map((table) => table.get(queueKey(queue)))
            : [store.offsets.get(group, topic, queueId)];
        const lag = maxOffset - Math.max(Math.min(...offsets.map((offset) => offset ?? 0)), minOffset);
        if (lag > 0 && queueId < (topics.get(topic)?.readQueueNums ?? 0)) found.push({ group, queue, lag });
      }
    }
  }
  return found;
}
