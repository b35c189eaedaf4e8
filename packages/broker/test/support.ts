import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decodeRecords, encodeProperties, parseOffsetId, requests } from "@rocketmq-ts/common";
import { RemotingClient } from "@rocketmq-ts/remoting";
import { onTestFinished } from "vitest";
import { startBroker } from "../src/index.ts";

export async function tempFolder() {
  const folder = await mkdtemp(join(tmpdir(), "broker-test-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

/** A clock that runs each task that falls due, in order, and waits for it. */
export function testClock(nowMs = 1_800_000_000_000) {
  const alarms = new Set<{ dueMs: number; task: () => unknown }>();
  return {
    now: () => nowMs,
    set: (ms) => void (nowMs = ms),
    at(dueMs, task) {
      const alarm = { dueMs, task };
      alarms.add(alarm);
      return () => alarms.delete(alarm);
    },
    async advance(ms) {
      const endMs = nowMs + ms;
      for (let next; (next = [...alarms].sort((a, b) => a.dueMs - b.dueMs)[0]) && next.dueMs <= endMs;) {
        alarms.delete(next);
        nowMs = Math.max(nowMs, next.dueMs);
        await next.task();
      }
      nowMs = endMs;
    },
  };
}

export const props = (properties) =>
  encodeProperties(Object.entries(properties).map(([name, value]) => [name, String(value)]));

/** A broker with no name server, and a peer that speaks the protocol to it. The topic `T` has 2 queues. */
export async function start({ client: clientOptions = {}, ...options } = {}) {
  const clock = testClock();
  const logs = [];
  const log = (fields, message) => void logs.push({ ...fields, message });
  const logger = { debug: log, info: log, warn: log, error: log };
  const base = { listenPort: 0, storePathRootDir: await tempFolder(), reserveBytes: 0, clock, logger, ...options };
  let broker = await startBroker(base);
  onTestFinished(() => broker.close());
  const connect = (more = {}) => peer(() => broker.address, { ...clientOptions, ...more });
  const first = connect();
  await first.createTopic("T", 2);
  return {
    ...first,
    clock,
    logs,
    connect,
    folder: base.storePathRootDir,
    broker: () => broker,
    /** `between` runs while it is stopped. */
    async restart(changes = {}, between = undefined) {
      await broker.close();
      await between?.();
      broker = await startBroker({ ...base, ...changes });
    },
  };
}

function peer(address, options) {
  const client = new RemotingClient({ timeoutMs: 20_000, ...options });
  onTestFinished(() => client.destroy());
  const ask = (name, header = {}, body = undefined) => client.invoke(address(), requests[name], { header, body });
  const sendHeader = ({ properties = {}, ...rest } = {}) => {
    return { producerGroup: "p", topic: "T", queueId: 0, bornTimestamp: 1, properties: props(properties), ...rest };
  };
  const pull = async (header = {}) => {
    const base = { consumerGroup: "g", topic: "T", queueId: 0, queueOffset: 0, maxMsgNums: 1024, sysFlag: 4 };
    const reply = await ask("pullMessage", { ...base, ...header });
    const records = decodeRecords(reply.body);
    return { code: reply.code, ...reply.header, records, bodies: records.map(({ body }) => body.toString()) };
  };
  return {
    client,
    ask,
    pull,
    sendHeader,
    bodies: async (topic = "T") => (await pull({ topic })).bodies,
    createTopic: (topic, queues, perm = 6) =>
      ask("updateAndCreateTopic", { topic, readQueueNums: queues, writeQueueNums: queues, perm }),
    async send(body, options = {}) {
      const { header } = await ask("sendMessage", sendHeader(options), Buffer.from(body));
      return { ...header, position: parseOffsetId(header.msgId).physicalOffset };
    },
    join: (clientID, subscription = {}, groupName = "g") =>
      ask(
        "heartbeat",
        {},
        { clientID, consumerDataSet: [{ groupName, subscriptionDataSet: [{ topic: "T", ...subscription }] }] },
      ),
  };
}
