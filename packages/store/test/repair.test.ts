import { cp, readFile, rm, stat, truncate } from "node:fs/promises";
import { decodeRecord } from "@rocketmq-ts/common";
import { expect, test } from "vitest";
import { checkStore, openStore, repairStore } from "../src/index.ts";
import { filesIn, flipByte, message, open, tempFolder, unlockedDisk } from "./support.ts";

const options = { disk: unlockedDisk, reserveBytes: 0 };

/** Three segments, two queues, groups of one and of two messages, a table and a commit. */
async function smallStore() {
  const directory = await tempFolder();
  const store = await open(directory, { ...options, segmentBytes: 500 });
  const sent = [];
  store.table("topics").set("orders", { queues: 2 });
  for (let i = 0; i < 10; i++) {
    const { stored, ...place } = store.append(message(`m${i}`, { queueId: i % 2 }));
    sent.push({ body: `m${i}`, queueId: i % 2, ...place });
    if (i % 3 !== 0) await stored;
  }
  store.offsets.commit("g", "orders", 0, 3);
  await store.close();
  return { directory, sent };
}

async function everything(directory) {
  await using store = await openStore({ directory, ...options });
  const found = [];
  for (const queueId of [0, 1]) {
    for (let offset = store.minOffset("orders", queueId); offset < store.maxOffset("orders", queueId);) {
      const { records, nextOffset } = await store.read("orders", queueId, offset);
      found.push(...records.map((bytes) => decodeRecord(bytes)));
      offset = nextOffset;
    }
  }
  await store.append(message("after the repair")).stored;
  return found.sort((a, b) => a.physicalOffset - b.physicalOffset).map(describe);
}

const describe = ({ body, queueId, queueOffset, physicalOffset }) =>
  `${body} ${queueId} ${queueOffset} ${physicalOffset}`;
const outside = (sent, from, to) =>
  sent.filter(({ physicalOffset: at, sizeBytes }) => at + sizeBytes + 4 <= from || at >= to).map(describe);
const baseOf = (path) => Number(/(\d+)\.log$/.exec(path)[1]);

async function copyOf(directory) {
  const copy = await tempFolder();
  await cp(directory, copy, { recursive: true });
  return copy;
}

test("wherever a byte is flipped, check names it and repair keeps every other message in its place", async () => {
  const { directory, sent } = await smallStore();
  expect(await checkStore({ directory, ...options })).toMatchObject({
    segments: 3,
    messages: 10,
    damage: [],
    lost: [],
  });
  for (const [index, original] of (await filesIn(directory, "log")).entries()) {
    // The newest segment ends with an empty group, whose loss is a torn tail.
    const size = (await stat(original)).size - (index === 2 ? 36 : 0);
    for (let at = index; at < size; at += 11) {
      const copy = await copyOf(directory);
      const path = (await filesIn(copy, "log"))[index];
      await flipByte(path, at);
      const damaged = await readFile(path);
      const [{ file, from, to }] = (await checkStore({ directory: copy, ...options })).damage;
      expect([file, from <= at && at < to, await readFile(path)]).toEqual([path, true, damaged]);

      const { originals } = await repairStore({ directory: copy, ...options });
      expect(await readFile(originals[0])).toEqual(damaged);
      const position = baseOf(path) + at;
      expect(await everything(copy), `byte ${at} of segment ${index}`).toEqual(outside(sent, position, position + 1));
      expect((await checkStore({ directory: copy, ...options })).damage).toEqual([]);
      await rm(copy, { recursive: true });
    }
  }
}, 180_000);

test("repair lists the offsets that it could not save, and keeps the rest of the state", async () => {
  const { directory, sent } = await smallStore();
  const [first] = await filesIn(directory, "log");
  await flipByte(first, sent[1].physicalOffset + 20);
  expect((await repairStore({ directory, ...options })).lost).toEqual([
    { topic: "orders", queueId: 1, fromOffset: 0, count: 1 },
  ]);
  const store = await open(directory);
  expect([store.table("topics").get("orders"), store.offsets.get("g", "orders", 0)]).toEqual([{ queues: 2 }, 3]);
  expect([await store.readAt(sent[1].physicalOffset), await store.offsetAtTime("orders", 1, 0)]).toEqual([
    undefined,
    0,
  ]);
});

test.each(
  [0, 1, 2]
    .flatMap((index) => [
      [index, "deleted"],
      [index, "cut in half"],
    ])
    .slice(0, -1),
)("a log whose segment %i was %s is repaired", async (index, harm) => {
  const { directory, sent } = await smallStore();
  const path = (await filesIn(directory, "log"))[index];
  const { size } = await stat(path);
  const kept = harm === "deleted" ? 0 : size >> 1;
  await (harm === "deleted" ? rm(path) : truncate(path, kept));
  await expect(openStore({ directory, ...options })).rejects.toMatchObject({ code: "CORRUPT" });
  expect((await repairStore({ directory, ...options })).damage).not.toEqual([]);
  expect(await everything(directory)).toEqual(outside(sent, baseOf(path) + kept, baseOf(path) + size));
  expect((await checkStore({ directory, ...options })).damage).toEqual([]);
});

test("a store in use, or a folder that is none, is refused", async () => {
  const directory = await tempFolder();
  await expect(checkStore({ directory })).rejects.toThrow("is not a store");
  await open(directory);
  await expect(repairStore({ directory })).rejects.toMatchObject({ code: "LOCKED" });
});
