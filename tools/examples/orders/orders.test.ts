import { startCluster } from "@rocketmq-ts/embedded";
import { expect, onTestFinished, test } from "vitest";
import { memoryShop } from "./memory-shop.ts";
import { changes, deadlines, placed, startOrderService } from "./src/service.ts";

const MINUTE = 60_000;

async function start() {
  const cluster = await startCluster({ topics: [placed, deadlines, changes], clock: "manual" });
  onTestFinished(() => cluster.close());
  const state = memoryShop();
  const service = await startOrderService(await cluster.connect({ onError: () => undefined }), state.shop);
  return { cluster, service, ...state };
}

test("an order that is not paid is cancelled after 30 minutes", async () => {
  const { cluster, service, notices } = await start();
  for (const id of ["paid", "forgotten"]) await service.place({ id, total: 5 });
  await service.pay("paid");
  await cluster.clock.advance(30 * MINUTE - 1);
  expect(notices).toEqual({ paid: ["placed", "paid"], forgotten: ["placed"] });
  await cluster.clock.advance(1);
  expect(notices).toEqual({ paid: ["placed", "paid"], forgotten: ["placed", "cancelled"] });
});

test("an order that always fails is dead-lettered after 17 attempts", async () => {
  const { cluster, service, attempts } = await start();
  await service.place({ id: "poison", total: 5 });
  await cluster.clock.advance(285 * MINUTE);
  expect([attempts("poison"), await cluster.deadLetters("stock")]).toEqual([16, []]);
  await cluster.clock.advance(MINUTE);
  expect([attempts("poison"), await cluster.deadLetters("stock")]).toMatchObject([
    17,
    [{ keys: ["poison"], topic: placed.name }],
  ]);
});

test("when the database's answer is lost, its rows decide", async () => {
  const { cluster, service } = await start();
  for (const id of ["saved", "never-saved"]) await expect(service.place({ id, total: 5 })).rejects.toThrow("was lost");
  await cluster.clock.advance(MINUTE);
  expect(await cluster.read(placed)).toMatchObject([{ value: { id: "saved" } }]);
});
