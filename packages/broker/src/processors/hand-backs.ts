import {
  deadLetterTopic,
  decodeRecord,
  editProperties,
  isForbiddenTopic,
  Property,
  requests,
  retryTopic,
  SysFlag,
} from "@rocketmq-ts/common";
import { dueOfLevel } from "../messages/schedule.ts";
import type { Parts } from "../parts.ts";
import { failure } from "../refusals.ts";

/** The first retry waits for this level, and each later one for the next. */
const FIRST_RETRY_LEVEL = 3;

/** A consumer gives a failed message back. The reply comes once its copy is stored, since the consumer then commits past it. */
export function serveHandBacks({
  service,
  store,
  storeHost,
  clock,
  topics,
  groups,
  timers,
  statistics,
  delayLevelsMs,
  gate,
}: Parts): void {
  service.serve(
    requests.consumerSendMsgBack,
    { needs: ({ header }) => [{ group: header.group }], maxQueued: 100_000 },
    async (request, { connection }) => {
      const { offset, group, delayLevel, maxReconsumeTimes } = request.header;
      const { retryQueueNums, retryMaxTimes } = groups.use(group);
      const bytes = await store.readAt(offset);
      const record = bytes && decodeRecord(bytes);
      // Handing back a parked message would deliver it early, or without its commit.
      if (!record || isForbiddenTopic(record.topic)) throw failure(`There is no message at position ${offset}`);
      service.require(request, { topic: record.topic, action: "SUB" });

      const { reconsumeTimes } = record;
      const dead = delayLevel < 0 || retryQueueNums === 0 || reconsumeTimes >= (maxReconsumeTimes ?? retryMaxTimes);
      const level = Math.min(delayLevel || FIRST_RETRY_LEVEL + reconsumeTimes, delayLevelsMs.length);
      const topic = dead ? deadLetterTopic(group) : retryTopic(group);
      const firstTopic = record.property(Property.RETRY_TOPIC) ?? record.topic;
      const properties = editProperties(record.propertiesText, {
        [Property.RETRY_TOPIC]: firstTopic,
        [Property.ORIGIN_MESSAGE_ID]: record.property(Property.ORIGIN_MESSAGE_ID) ?? record.offsetId,
        [Property.DELAY]: dead ? undefined : String(level),
      });
      const created = topics.ensure(topic, dead ? 1 : retryQueueNums);
      const copy = {
        ...record.toInput(),
        topic,
        queueId: record.queueOffset % Math.max(topics.require(topic).readQueueNums, 1),
        properties,
        storeHost,
        sysFlag: record.sysFlag & ~SysFlag.TRANSACTION_MASK,
        reconsumeTimes: Math.min(reconsumeTimes + 1, 2 ** 31 - 1),
      };
      const { stored, sizeBytes } = dead
        ? store.append(copy)
        : timers.park(copy, "level", dueOfLevel(level, delayLevelsMs, Math.floor(clock.now())));
      if (dead) statistics.countPut(topic, 1, sizeBytes);
      statistics.countHandBack(group, firstTopic, sizeBytes);
      await gate.pass(connection, Promise.all([stored, created]), undefined);
    },
  );
}
