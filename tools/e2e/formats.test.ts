// The fixtures were written by released brokers. Never write them again: add one for each new format.
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { startCluster } from "@rocketmq-ts/embedded";
import { expect, test } from "vitest";
import { tempFolder } from "./support/files.ts";

test("a store in format 1 opens with its messages, offsets, timers and transactions", async () => {
  const dataDir = await tempFolder();
  await cp(join(import.meta.dirname, "fixtures/format-1"), join(dataDir, "broker-a/log"), { recursive: true });
  await using cluster = await startCluster({ dataDir, broker: { transactionCheckInterval: 100 } });
  const values = async (topic) => (await cluster.read(topic)).map(({ value }) => value);

  expect(await values("orders")).toEqual(Array.from({ length: 12 }, (_, n) => `订单 ${n}`));
  expect(await cluster.admin.messages.byKey("orders", "key-7")).toMatchObject([{ queueOffset: 7, tag: "paid" }]);
  expect(await cluster.admin.groups.lag("ledger", { topic: "orders" })).toMatchObject([{ offset: 8, lag: 4 }]);
  expect(await cluster.deadLetters("ledger")).toMatchObject([{ value: "订单 3" }]);
  await expect.poll(() => values("reminders")).toEqual(["due"]);
  expect(await values("payments")).toEqual(["committed"]);
  await (
    await cluster.connect()
  ).producer({ group: "till", transactions: { topics: ["payments"], check: () => "commit" } });
  await expect.poll(() => values("payments")).toEqual(["committed", "undecided"]);
});
