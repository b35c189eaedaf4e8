import { existsSync } from "node:fs";
import { json, retryAfter, topic } from "@rocketmq-ts/client";
import { expect, test } from "vitest";
import { startCluster } from "../src/index.ts";

const HOUR = 3_600_000;
const quiet = { onError: () => undefined };

test("clusters run side by side, and leave nothing behind", async () => {
  const orders = topic("orders", json());
  const clusters = await Promise.all([1, 3].map((brokers) => startCluster({ brokers, topics: [orders] })));
  for (const [index, cluster] of clusters.entries())
    await (await (await cluster.connect()).producer()).send(orders, { index });
  for (const [index, cluster] of clusters.entries())
    expect(await cluster.read(orders)).toMatchObject([{ value: { index } }]);
  expect(await clusters[1].admin.topics.route(orders)).toMatchObject(
    ["a", "b", "c"].map((name) => ({ brokerName: `broker-${name}`, queues: 4 })),
  );
  await Promise.all(clusters.map((cluster) => cluster.close()));
  expect(clusters.flatMap(({ brokers }) => brokers).filter(({ dataDir }) => existsSync(dataDir))).toEqual([]);
});

test("a restarted broker keeps its address and its messages, and clients go on", async () => {
  await using cluster = await startCluster({ topics: ["t"] });
  const mq = await cluster.connect(quiet);
  const [producer, seen] = [await mq.producer(), []];
  await mq.consume("t", { group: "g" }, ({ value }) => void seen.push(value));
  await producer.send("t", "before");
  await cluster.settled();
  await cluster.brokers[0].stop();
  const waiting = producer.send("t", "during");
  await cluster.brokers[0].start();
  await waiting;
  await expect.poll(() => seen).toEqual(["before", "during"]);
});

test("settled waits for chains of handlers, broadcasts and topics that sends create", async () => {
  await using cluster = await startCluster({ brokers: 2, topics: ["first"] });
  const mq = await cluster.connect();
  const [producer, seen] = [await mq.producer(), []];
  await mq.consume("first", { group: "forward" }, ({ value }) => producer.send("created", value));
  await mq.consume("created", { group: "end" }, ({ value }) => void seen.push(`end ${value}`));
  await mq.consume(
    "first",
    { group: "all", broadcast: true },
    async ({ value }) => void seen.push(await Promise.resolve(`all ${value}`)),
  );
  await producer.send("first", "x");
  await cluster.settled();
  expect(seen.sort()).toEqual(["all x", "end x"]);
});

test("settled names the group that has not caught up", async () => {
  await using cluster = await startCluster({ topics: [{ topic: "t", queues: 1 }] });
  const mq = await cluster.connect();
  (await mq.consume("t", { group: "idle" }, () => undefined)).pause();
  await (await mq.producer()).send("t", "x");
  await expect(cluster.settled({ timeoutMs: 20 })).rejects.toThrow("idle is 1 behind on queue 0 of t on broker-a");
});

test("the manual clock drives retries in place, and transaction checks", async () => {
  await using cluster = await startCluster({ topics: ["t"], clock: "manual" });
  const mq = await cluster.connect();
  const startMs = cluster.clock.now();
  const times = [];
  await mq.consume(
    "t",
    { group: "g", ordered: true },
    ({ attempt }) => (times.push(cluster.clock.now() - startMs), attempt < 3 && retryAfter(HOUR)),
  );
  const producer = await mq.producer({ group: "p", transactions: { topics: ["t"], check: async () => "commit" } });
  await producer.transaction("t", "x", () => "unknown");
  await cluster.settled();
  expect(times).toEqual([]);
  await cluster.clock.advance(HOUR + 30_000);
  expect(times).toEqual([30_000, HOUR + 30_000]);
  await cluster.clock.advance(24 * HOUR);
  expect([times.length, cluster.clock.now() - startMs]).toEqual([3, 25 * HOUR + 30_000]);
});

test("a retry from a topic that the group no longer takes is a failure", async () => {
  await using cluster = await startCluster({ topics: ["old", "new"], clock: "manual" });
  const errors = [];
  const mq = await cluster.connect({ onError: (error) => errors.push(error.message) });
  const before = await mq.consume("old", { group: "g" }, () => retryAfter(1000));
  await (await mq.producer()).send("old", "x");
  await cluster.settled();
  await before.close();
  await mq.consume("new", { group: "g", maxAttempts: 2 }, () => expect.unreachable());
  await cluster.clock.advance(1000);
  expect(errors).toEqual([expect.stringContaining('a retry from "old"')]);
  expect(await cluster.deadLetters("g")).toMatchObject([{ topic: "old", value: "x" }]);
});

test("a group with offsets reads the queues of a broker that is added later from their start", async () => {
  await using cluster = await startCluster({ brokers: 2 });
  await cluster.admin.topics.create("t", { brokers: ["broker-a"] });
  const seen = [];
  const consume = async () =>
    (await cluster.connect()).consume("t", { group: "g", from: "last" }, ({ value }) => void seen.push(value));
  await (await consume()).close();
  await cluster.admin.topics.create("t");
  await (await (await cluster.connect()).producer()).send("t", "x", { queue: { brokerName: "broker-b", queueId: 0 } });
  await consume();
  await cluster.settled();
  expect(seen).toEqual(["x"]);
});

test.for(["::1", "[::1]"])("a broker on ::1 works when it is advertised as %s", async (spelling, { skip }) => {
  const cluster = await startCluster({ topics: ["t"], broker: { bindAddress: "::1" } }).catch((error) => {
    if (error.cause?.code === "EADDRNOTAVAIL" || error.cause?.code === "EAFNOSUPPORT") skip("This machine has no IPv6");
    throw error;
  });
  await using closing = cluster;
  const mq = await closing.connect({ resolveAddress: (address) => address.replace("[::1]", spelling) });
  const receipt = await (await mq.producer()).send("t", "x");
  expect(receipt.offsetId).toHaveLength(56);
  expect([await cluster.read("t"), await cluster.admin.messages.byId("t", receipt.offsetId)]).toMatchObject([
    [receipt],
    [receipt],
  ]);
});
