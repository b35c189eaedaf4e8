import { requests } from "@rocketmq-ts/common";
import { RemotingClient, RemotingCommand } from "@rocketmq-ts/remoting";
import type { Timing } from "../row.ts";
import { runWindow, type Load } from "./window.ts";

const client = new RemotingClient({ timeoutMs: 30_000 });
const BROKER = { clusterName: "bench", brokerName: "broker-a", brokerAddr: "127.0.0.1:1", brokerId: 0 };

/** Registers as a broker with these many topics, then asks for their routes in turn. */
export async function lookUp({
  address,
  topics,
  ...load
}: Load & { address: string; topics: number }): Promise<Timing> {
  const names = Array.from({ length: topics }, (_, index) => `topic-${index}`);
  const topicConfigTable = names.map(
    (topicName) => [topicName, { topicName, readQueueNums: 8, writeQueueNums: 8, perm: 6 }] as const,
  );
  const body = { topicConfigSerializeWrapper: { dataVersion: { counter: 1n, timestamp: 1n }, topicConfigTable } };
  await client.invoke(address, requests.registerBroker, { header: BROKER, body });
  const wanted = Buffer.from(BROKER.brokerAddr);
  return runWindow(load, async (index) => {
    const request = RemotingCommand.createRequestCommand(requests.getRouteInfoByTopic.code, {
      topic: names[index % topics] ?? "",
    });
    const reply = await client.invokeSync(address, request);
    if (reply.code !== 0 || !reply.body.includes(wanted))
      throw new Error(`Lookup ${index} gave no route (${reply.code})`);
  });
}
