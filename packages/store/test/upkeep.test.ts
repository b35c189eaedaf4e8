import { existsSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { nodeDisk } from "../src/index.ts";
import { bodyOf, filesIn, fill, message, open, tempFolder, watchedDisk } from "./support.ts";

const keyed = (body, keys, fields = {}) => message(body, { properties: `KEYS\u0001${keys}\u0002`, ...fields });
const find = async (store, key, rest = {}) =>
  (await store.findByKey({ topic: "orders", key, maxCount: 64, maxBytes: 2 ** 30, ...rest })).map(bodyOf);

test("messages are found by key in every segment, with or without the index", async () => {
  const directory = await tempFolder();
  let now = 0;
  const store = await open(directory, { segmentBytes: 600, clock: { now: () => now } });
  for (now = 0; now < 30; now++) await store.append(keyed(`m${now}`, `k${now} k${now} mod${now % 10}`)).stored;
  // "Aa" and "BB" have one hash.
  store.append(keyed("collides", "Aa"));
  await store.append(keyed("elsewhere", "k3", { topic: "other" })).stored;

  const check = async (store) => {
    expect(await find(store, "k3")).toEqual(["m3"]);
    expect(await find(store, "mod9")).toEqual(["m9", "m19", "m29"]);
    expect(await find(store, "mod9", { maxCount: 2 })).toEqual(["m19", "m29"]);
    expect(await find(store, "mod9", { fromTime: 10, toTime: 19 })).toEqual(["m19"]);
    expect([await find(store, "Aa"), await find(store, "BB")]).toEqual([["collides"], []]);
  };
  await check(store);
  await store.close();
  await rm(join(directory, "index"), { recursive: true });
  await check(await open(directory));
});

test("keys that are indexed as the log grows are each found once, across rolls and a restart", async () => {
  const directory = await tempFolder();
  const options = { segmentBytes: 1_500_000, tailCacheBytes: 0 };
  let store = await open(directory, options);
  for (let i = 0; i < 60; i++) {
    if (i === 25) store = await store.close().then(() => open(directory, options));
    store.append(message(Buffer.alloc(100_000)));
    await store.append(keyed(`m${i}`, "all")).stored;
    if (i % 20 === 19) expect(await find(store, "all")).toEqual(Array.from({ length: i + 1 }, (_, j) => `m${j}`));
  }
});

test("a message larger than a scan's step is indexed, from memory and from disk", async () => {
  const directory = await tempFolder();
  const store = await open(directory);
  for (const key of ["a", "b", "c"]) await store.append(keyed(key.repeat(1_500_000), key)).stored;
  expect((await find(store, "c"))[0]).toHaveLength(1_500_000);
  await store.close();
  expect((await find(await open(directory), "c"))[0]).toHaveLength(1_500_000);
});

test("a cut deletes old segments and moves the first offset, for good", async () => {
  const directory = await tempFolder();
  let now = 0;
  const options = { segmentBytes: 300, clock: { now: () => now } };
  const store = await open(directory, options);
  store.append(message("only", { topic: "quiet" }));
  for (now = 0; now < 20; now++) await store.append(keyed(`m${now}`, `k${now}`)).stored;
  const before = await tempFolder();
  await cp(join(directory, "log"), join(before, "log"), { recursive: true });

  expect(await store.findCut({})).toBeUndefined();
  expect(await store.findCut({ storedBefore: 10, notPast: 0 })).toBeUndefined();
  await store.cut(await store.findCut({ storedBefore: 10 }));
  const min = store.minOffset("orders", 0);
  expect(min).toBeGreaterThan(5);
  expect(min).toBeLessThanOrEqual(10);
  const kept = await filesIn(directory, "log");
  await store.close();

  // As if a crash had undone the deletions, and every index were lost.
  await cp(join(before, "log"), join(directory, "log"), { recursive: true, force: false });
  await rm(join(directory, "index"), { recursive: true });
  const again = await open(directory, options);
  expect(await filesIn(directory, "log")).toEqual(kept);
  expect(await again.read("orders", 0, min - 1)).toMatchObject({ records: [], minOffset: min });
  expect((await again.read("orders", 0, min)).records.map(bodyOf)[0]).toBe(`m${min}`);
  expect([await find(again, "k0"), await find(again, `k${min}`)]).toEqual([[], [`m${min}`]]);
  expect([again.minOffset("quiet", 0), again.maxOffset("quiet", 0)]).toEqual([1, 1]);

  await again.cut(await again.findCut({ keepBytes: 0 }));
  expect(await filesIn(directory, "log")).toHaveLength(1);
});

test("a deleted queue starts again at 0, and spares the others", async () => {
  const directory = await tempFolder();
  const store = await open(directory, { segmentBytes: 200 });
  await fill(store, 5);
  store.append(message("other", { queueId: 1 }));
  store.deleteQueue("orders", 0);
  await store.append(message("new")).stored;
  await store.close();
  const again = await open(directory);
  expect((await again.read("orders", 0, 0)).records.map(bodyOf)).toEqual(["new"]);
  expect((await again.read("orders", 1, 0)).records.map(bodyOf)).toEqual(["other"]);
});

test("a full disk costs the reserve, then makes writes wait, and loses nothing", async () => {
  const directory = await tempFolder();
  const reserve = join(directory, "reserve");
  let full: "until the reserve goes" | "for good" | undefined;
  let refusals = 0;
  const disk = {
    ...watchedDisk(({ method }, run) => {
      if (method !== "write" || !(full === "for good" || (full && existsSync(reserve)))) return run();
      refusals++;
      throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
    }),
    space: async (path) => (full ? { freeBytes: 0, totalBytes: 2 ** 30 } : nodeDisk.space(path)),
  };
  const store = await open(directory, { disk, reserveBytes: 4096 });
  expect([existsSync(reserve), store.space.nearlyFull]).toEqual([true, false]);

  full = "until the reserve goes";
  await store.append(message("first")).stored;
  expect([existsSync(reserve), store.space.nearlyFull]).toEqual([false, true]);

  full = "for good";
  const { stored } = store.append(message("second"));
  await expect.poll(() => refusals).toBeGreaterThan(3);
  full = undefined;
  await stored;
  await expect.poll(() => [existsSync(reserve), store.space.nearlyFull]).toEqual([true, false]);
  expect((await store.read("orders", 0, 0)).records.map(bodyOf)).toEqual(["first", "second"]);
});
