import { isForbiddenTopic, versionDescription, versionOf } from "@rocketmq-ts/common";
import { storeTimeAt } from "../messages/times.ts";
import type { Parts } from "../parts.ts";
import type { Counter } from "./counter.ts";

/** Clients tell what a broker can do by its version. This is 5.3.3, which has timers and recall. */
export const BROKER_VERSION = versionOf(5, 3, 3);
/** Queues whose first message is read to find the oldest. */
const SAMPLED_QUEUES = 64;

/** The broker's status under the keys that `mqadmin` reads. */
export async function runtimeInfo({
  store,
  statistics,
  gate,
  heldPulls,
  timers,
  transactions,
  server,
}: Parts): Promise<Map<string, string>> {
  const nowMs = Date.now();
  const midnight = new Date(nowMs).setHours(0, 0, 0, 0);
  const rates = (counter: Counter) =>
    [10_000, 60_000, 600_000].map((spanMs) => counter.over(spanMs, nowMs).tps.toFixed(2)).join(" ");
  const totals = (name: string, counter: Counter) => ({
    [`${name}YesterdayMorning`]: counter.sumAt(midnight - 86_400_000, nowMs),
    [`${name}TodayMorning`]: counter.sumAt(midnight, nowMs),
    [`${name}TodayNow`]: counter.sum,
  });
  const oldest = store
    .queues()
    .filter(({ topic, minOffset, maxOffset }) => minOffset < maxOffset && !isForbiddenTopic(topic))
    .sort((a, b) => a.firstSegment - b.firstSegment)
    .slice(0, SAMPLED_QUEUES);
  const times = await Promise.all(
    oldest.map(({ topic, queueId, minOffset }) => storeTimeAt(store, topic, queueId, minOffset)),
  );
  const { freeBytes, totalBytes } = store.space;
  const { put, got, startTime } = statistics;

  const info = {
    brokerVersion: BROKER_VERSION,
    brokerVersionDesc: versionDescription(BROKER_VERSION),
    implementation: "rocketmq-ts",
    brokerActive: true,
    bootTimestamp: startTime,
    putTps: rates(put.count),
    // 4.x and 5.x spell this differently.
    getTransferedTps: rates(got.count),
    getTransferredTps: rates(got.count),
    ...totals("msgPutTotal", put.count),
    ...totals("msgGetTotal", got.count),
    putMessageSizeTotal: put.bytes.sum,
    commitLogMinOffset: store.minPhysicalOffset,
    commitLogMaxOffset: store.maxPhysicalOffset,
    commitLogDiskRatio: Number.isFinite(totalBytes) ? 1 - freeBytes / totalBytes : 0,
    earliestMessageTimeStamp: Math.min(...times.map((time) => time ?? nowMs), nowMs),
    remainHowManyDataToFlush: store.pendingBytes,
    sendThreadPoolQueueSize: gate.waiting,
    connections: server.connections.size,
    heldPulls: heldPulls.size,
    openTransactions: transactions.size,
    timerCongestNum: timers.pending,
    timerReadBehind: Math.floor(timers.behindMs / 1000),
    timerEnqueueTps: timers.parked.over(60_000, nowMs).tps,
    timerDequeueTps: timers.fired.over(60_000, nowMs).tps,
    // mqadmin needs these, which count waits that this broker does not have: thread pools, a log lock, a timer's intake.
    pullThreadPoolQueueSize: 0,
    sendThreadPoolQueueHeadWaitTimeMills: 0,
    pullThreadPoolQueueHeadWaitTimeMills: 0,
    pageCacheLockTimeMills: 0,
    timerOffsetBehind: 0,
  };
  return new Map(Object.entries(info).map(([key, value]) => [key, String(value)]));
}
