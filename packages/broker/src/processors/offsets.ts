import { totalmem } from "node:os";
import { readRecordPhysicalOffset, requests, ResponseCode, type MessageQueue } from "@rocketmq-ts/common";
import { storeTimeAt } from "../messages/times.ts";
import type { Parts } from "../parts.ts";
import { badRequest } from "../refusals.ts";
import { consuming, knowingTopic } from "./needs.ts";

/** Apache takes the newest part of its log, up to this share of the machine's memory, to be in memory. */
const YOUNG_SHARE = 0.4;

interface Commit {
  readonly consumerGroup: string;
  readonly topic: string;
  readonly queueId: number;
  readonly commitOffset: number;
}

export function commitOffset({ store, resets }: Pick<Parts, "store" | "resets">, commit: Commit): void {
  const { consumerGroup: group, topic, queueId, commitOffset: offset } = commit;
  // The Go client commits -1 for a queue that it has not consumed from.
  if (offset < 0 || resets.has(group, topic, queueId) || store.offsets.get(group, topic, queueId) === offset) return;
  store.offsets.commit(group, topic, queueId, offset);
}

export function serveOffsets(parts: Parts): void {
  const { service, store, config, topics, groups, consumers, resets, heldPulls } = parts;

  /** Java and Go services count on a new group reading a young queue from its start, whatever they are set to. */
  async function isYoung(topic: string, queueId: number): Promise<boolean> {
    const [first] = (await store.read(topic, queueId, 0, { maxCount: 1 })).records;
    return (
      first !== undefined && store.maxPhysicalOffset - readRecordPhysicalOffset(first, 0) < totalmem() * YOUNG_SHARE
    );
  }

  service.serve(
    requests.queryConsumerOffset,
    { needs: consuming, maxQueued: 100_000 },
    async ({ header }, { connection }) => {
      const { consumerGroup, topic, queueId, setZeroIfNotFound = true } = header;
      if (consumers.roster.get(consumerGroup, connection)) resets.take(consumerGroup, topic, queueId);
      const offset = store.offsets.get(consumerGroup, topic, queueId);
      if (offset !== undefined) return { header: { offset } };
      // Java 4.8.0 takes any error for "no offset" and jumps to the end, so damage here counts as young.
      if (setZeroIfNotFound && (await isYoung(topic, queueId).catch(() => true))) return { header: { offset: 0 } };
      return { code: ResponseCode.QUERY_NOT_FOUND, remark: "The group has no offset on this queue" };
    },
  );

  service.serve(requests.updateConsumerOffset, { needs: consuming, concurrency: 65_536 }, ({ header, command }) => {
    topics.requireQueue(header.topic, header.queueId);
    groups.use(header.consumerGroup);
    commitOffset(parts, header);
    return command.isOnewayRPC() ? undefined : store.flush();
  });

  service.serve(requests.getAllConsumerOffset, { needs: "admin" }, () => {
    const offsetTable = new Map<string, Map<number, number>>();
    for (const { group, topic, queueId, offset } of store.offsets.list()) {
      const key = `${topic}@${group}`;
      offsetTable.set(key, (offsetTable.get(key) ?? new Map<number, number>()).set(queueId, offset));
    }
    return { body: { offsetTable } };
  });

  service.serve(requests.getMaxOffset, { needs: knowingTopic }, ({ header }) => ({
    header: { offset: store.maxOffset(header.topic, header.queueId) },
  }));

  service.serve(requests.getMinOffset, { needs: knowingTopic }, ({ header }) => ({
    header: { offset: store.minOffset(header.topic, header.queueId) },
  }));

  service.serve(requests.searchOffsetByTimestamp, { needs: knowingTopic, concurrency: 32 }, async ({ header }) => {
    const { topic, queueId, timestamp, boundaryType } = header;
    if (boundaryType?.toUpperCase() !== "UPPER")
      return { header: { offset: await store.offsetAtTime(topic, queueId, timestamp) } };
    const after = await store.offsetAtTime(topic, queueId, timestamp + 1);
    return { header: { offset: Math.max(after - 1, store.minOffset(topic, queueId)) } };
  });

  service.serve(
    requests.getEarliestMsgStoretime,
    { needs: knowingTopic, concurrency: 32 },
    async ({ header: { topic, queueId } }) => ({
      header: { timestamp: (await storeTimeAt(store, topic, queueId, store.minOffset(topic, queueId))) ?? -1 },
    }),
  );

  service.serve(
    requests.invokeBrokerToResetOffset,
    { needs: ({ header }) => consuming({ header: { ...header, consumerGroup: header.group } }), concurrency: 4 },
    async ({ header: { topic, group, timestamp, queueId: only = -1, offset: exact = -1 } }) => {
      const { readQueueNums } = only < 0 ? topics.require(topic) : topics.requireQueue(topic, only);
      const offsetTable: [MessageQueue, number][] = [];
      groups.describe(group);
      for (const queueId of only < 0 ? Array(readQueueNums).keys() : [only]) {
        const [min, max] = [store.minOffset(topic, queueId), store.maxOffset(topic, queueId)];
        const byOffset = only >= 0 && exact !== -1;
        if (byOffset && (exact < min || exact > max))
          throw badRequest(`The offset must be from ${min} to ${max}, not ${exact}`);
        const offset = byOffset ? exact : timestamp < 0 ? max : await store.offsetAtTime(topic, queueId, timestamp);
        offsetTable.push([{ topic, brokerName: config.current.brokerName, queueId }, offset]);
      }
      const online = consumers.roster.members(group).length > 0;
      for (const [{ queueId }, offset] of offsetTable) {
        store.offsets.commit(group, topic, queueId, offset);
        if (online) resets.add(group, topic, queueId, offset);
      }
      await store.flush();
      heldPulls.wakeTopic(topic);
      return { body: { offsetTable } };
    },
  );
}
