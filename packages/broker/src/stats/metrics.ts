import { isDeadLetterTopic, groupOfTopic, metric, type Metric, type Sample } from "@rocketmq-ts/common";
import type { Parts } from "../parts.ts";
import type { Flow } from "./statistics.ts";

/** Where Apache has the same metric, it has the same name and labels. */
export function metricsOf({ store, server, statistics, consumers, heldPulls, timers, transactions }: Parts): Metric[] {
  const samplesOf = (flows: ReadonlyMap<string, Flow>, unit: "count" | "bytes") =>
    [...flows].map(([key, flow]): Sample => {
      const [topic = "", group] = key.split("@");
      return [flow[unit].sum, group === undefined ? { topic } : { topic, consumer_group: group }];
    });
  const lags = new Map<string, [number, Record<string, string>]>();
  for (const { group, topic, queueId, offset } of store.offsets.list()) {
    const sample = lags.get(`${topic}@${group}`) ?? [0, { topic, consumer_group: group }];
    sample[0] += Math.max(store.maxOffset(topic, queueId) - Math.max(offset, store.minOffset(topic, queueId)), 0);
    lags.set(`${topic}@${group}`, sample);
  }
  const dead = [...statistics.putBy].filter(([topic]) => isDeadLetterTopic(topic));
  const members = consumers.roster.groups.map((group): Sample => [
    consumers.clientIds(group).length,
    { consumer_group: group },
  ]);

  return [
    metric("messages_in_total", "Messages that reached their queue", samplesOf(statistics.putBy, "count")),
    metric("throughput_in_total", "Bytes that reached their queue", samplesOf(statistics.putBy, "bytes")),
    metric("messages_out_total", "Messages pulled", samplesOf(statistics.gotBy, "count")),
    metric("throughput_out_total", "Bytes pulled", samplesOf(statistics.gotBy, "bytes")),
    metric(
      "messages_handed_back_total",
      "Messages that a consumer failed on",
      samplesOf(statistics.handedBackBy, "count"),
    ),
    metric(
      "send_to_dlq_messages_total",
      "Messages dead-lettered",
      dead.map(([topic, { count }]) => [count.sum, { consumer_group: groupOfTopic(topic) ?? "" }]),
    ),
    metric("consumer_lag_messages", "Messages past a group's offsets", [...lags.values()]),
    metric("consumer_connections", "A group's members that are online", members),
    metric("broker_connections", "Open connections", server.connections.size),
    metric("held_pulls", "Pulls that wait for a message", heldPulls.size),
    metric("timing_messages", "Timers, delays and retries that are pending", timers.pending),
    metric("timer_behind_seconds", "How long the most overdue timer has been due", timers.behindMs / 1000),
    metric("half_messages", "Transactions that are undecided", transactions.size),
    metric("storage_size", "Bytes in the log", store.maxPhysicalOffset - store.minPhysicalOffset),
    metric("storage_flush_behind_bytes", "Bytes that wait for the disk", store.pendingBytes),
    metric(
      "disk_free_bytes",
      "Free space on the store's disk",
      Math.min(store.space.freeBytes, Number.MAX_SAFE_INTEGER),
    ),
  ];
}
