import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { requests } from "@rocketmq-ts/common";
import { RemotingClient } from "@rocketmq-ts/remoting";
import { onTestFinished } from "vitest";
import { startNameServer } from "../src/index.ts";

export async function tempFolder() {
  const folder = await mkdtemp(join(tmpdir(), "namesrv-test-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export async function start(options = {}) {
  const server = await startNameServer({ listenPort: 0, ...options });
  onTestFinished(() => server.close());
  const connect = (clientOptions = {}) => peer(server.address, clientOptions);
  return { server, connect, ...connect() };
}

export const identity = { clusterName: "c", brokerName: "a", brokerAddr: "127.0.0.1:1", brokerId: 0 };

/** One connection, which can play any number of brokers. */
function peer(address, options) {
  const client = new RemotingClient(options);
  onTestFinished(() => client.destroy());
  const ask = (name, header = {}, body = undefined) => client.invoke(address, requests[name], { header, body });
  return {
    client,
    ask,
    register({ topics = ["T"], counter = 1n, stateVersion = 0n, ...header } = {}) {
      const configs = topics.map((topic) => (typeof topic === "string" ? { topicName: topic } : topic));
      const topicConfigSerializeWrapper = {
        dataVersion: { counter, stateVersion },
        topicConfigTable: configs.map((config) => [config.topicName, config]),
      };
      return ask("registerBroker", { ...identity, ...header }, { topicConfigSerializeWrapper });
    },
    route: async (topic = "T") => (await ask("getRouteInfoByTopic", { topic })).body,
    topics: async (name = "getAllTopicListFromNameServer", header = {}) =>
      (await ask(name, header)).body.topicList.sort(),
  };
}
