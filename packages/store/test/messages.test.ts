import { decodeRecord, encodeRecord, javaHash } from "@rocketmq-ts/common";
import { describe, expect, test } from "vitest";
import { batchOf, bodies, bodyOf, fill, filesIn, message, open, tempFolder } from "./support.ts";

const places = {
  "the tail cache": { options: {}, reopen: false },
  "the newest segment": { options: {}, reopen: true },
  "sealed segments": { options: { segmentBytes: 300 }, reopen: true },
};

describe.each(Object.entries(places))("reading from %s", (_name, { options, reopen }) => {
  async function storeWith(messages: ReturnType<typeof message>[]) {
    const directory = await tempFolder();
    let now = 0;
    let store = await open(directory, { ...options, clock: { now: () => now } });
    const appended = [];
    for (const [i, input] of messages.entries()) {
      now = 1000 + 10 * Math.floor(i / 2);
      appended.push(store.append(input));
      await store.flush();
    }
    if (reopen) store = await store.close().then(() => open(directory, options));
    return { store, appended };
  }
  const digits = [..."0123456789"];

  test("gives the record in Apache's layout, with its offsets and time", async () => {
    const input = message("héllo", { topic: "../a|b%", queueId: 3, flag: 7, reconsumeTimes: 2, tag: "paid" });
    const { store, appended } = await storeWith([input, input, input]);
    const { physicalOffset } = appended[1]!;
    const expected = encodeRecord({ ...input, queueOffset: 1, physicalOffset, storeTimestamp: 1000 });
    expect(await store.read("../a|b%", 3, 1, { maxCount: 1 })).toEqual({
      bytes: expected,
      count: 1,
      nextOffset: 2,
      minOffset: 0,
      maxOffset: 3,
    });
    expect(appended[1]).toMatchObject({ queueOffset: 1, sizeBytes: expected.length, storeTimestamp: 1000 });
  });

  test("keeps to the count and the bytes, but always gives one record", async () => {
    const { store, appended } = await storeWith(digits.map((body) => message(body)));
    const read = async (limits: object) => (await store.read("orders", 0, 2, limits)).records.map(bodyOf).join("");
    expect(await read({ maxCount: 5 })).toBe("23456");
    expect(await read({ maxBytes: appended[0]!.sizeBytes * 3 })).toBe("234");
    expect(await read({ maxBytes: 1 })).toBe("2");
    for (const offset of [-1, 10, 11]) {
      expect(await store.read("orders", 0, offset)).toMatchObject({ records: [], nextOffset: offset, maxOffset: 10 });
    }
  });

  test("filters by tag, and moves past what it has looked at", async () => {
    const { store } = await storeWith(
      digits.map((body, i) => message(body, i % 4 === 1 ? { tag: "已付款的订单" } : {})),
    );
    const tagCodes = new Set([javaHash("已付款的订单")]);
    expect(await bodies(store, "orders", 0, { tagCodes })).toEqual(["1", "5", "9"]);
    expect(await store.read("orders", 0, 0, { tagCodes, maxCount: 2 })).toMatchObject({ nextOffset: 6 });
    expect(await store.read("orders", 0, 2, { tagCodes, maxScan: 3 })).toMatchObject({ records: [], nextOffset: 5 });
  });

  test("finds a record at its position and nowhere else, not even a copy inside a body", async () => {
    const copy = encodeRecord({ ...message("copy"), queueOffset: 0 });
    const { store, appended } = await storeWith([message("a"), message(copy), message("c")]);
    const found = [];
    for (let position = -1; position < store.maxPhysicalOffset + 100; position++) {
      const record = await store.readAt(position);
      if (record) found.push([position, decodeRecord(record).queueOffset]);
    }
    expect(found).toEqual(appended.map(({ physicalOffset }, i) => [physicalOffset, i]));
    for (const position of [NaN, Infinity, appended[0]!.physicalOffset + 0.5]) {
      expect(await store.readAt(position)).toBeUndefined();
    }
  });

  test("finds the first message at or after a time", async () => {
    const { store } = await storeWith(digits.map((body) => message(body)));
    const offsets = [0, 1000, 1001, 1020, 1040, 1041].map((time) => store.offsetAtTime("orders", 0, time));
    expect(await Promise.all(offsets)).toEqual([0, 0, 2, 4, 8, 10]);
  });
});

test("queues that were written in turn are read whole from disk, across blocks and segments", async () => {
  const store = await open(await tempFolder(), { segmentBytes: 1_500_000, tailCacheBytes: 1 });
  const sent = Array.from({ length: 6000 }, (_, n) => String(n).padEnd(900 + (n % 200), "."));
  for (const [n, body] of sent.entries()) {
    const { stored } = store.append(message(body, { queueId: n % 4 }));
    if (n % 100 === 99) await stored;
  }
  for (const queueId of [0, 1, 2, 3])
    expect(await bodies(store, "orders", queueId)).toEqual(sent.filter((_, n) => n % 4 === queueId));
});

test("40,000 appends in one turn keep their order, past the size of the tail cache", async () => {
  const store = await open(await tempFolder(), { tailCacheBytes: 2 ** 21 });
  const sent = Array.from({ length: 40_000 }, (_, i) => String(i));
  expect(sent.map((body) => String(store.append(message(body)).queueOffset))).toEqual(sent);
  await store.flush();
  expect(await bodies(store, "orders", 0, { maxCount: 999 })).toEqual(sent);
});

test("a message larger than a segment and the cache is stored whole", async () => {
  const store = await open(await tempFolder(), { segmentBytes: 1000, tailCacheBytes: 0 });
  const large = "x".repeat(4 * 2 ** 20);
  await store.append(message(large)).stored;
  await store.append(message("next")).stored;
  expect(await bodies(store)).toEqual([large, "next"]);
});

test.each([
  ["properties over the limit", { properties: "x".repeat(40_000) }, /properties/],
  ["a bad host", { bornHost: Buffer.alloc(3) }, /host/],
  ["a timestamp out of range", { bornTimestamp: 2 ** 60 }, /born timestamp/],
  ["a negative queue id", { queueId: -1 }, /queue id/],
  ["a fractional queue id", { queueId: 0.5 }, /queue id/],
  ["half a surrogate pair in the topic", { topic: "\ud800" }, /topic/],
])("a message or a batch with %s is refused whole", async (_name, fields, cause) => {
  const directory = await tempFolder();
  const store = await open(directory);
  const bad = message("bad", fields);
  expect(() => store.append(bad)).toThrow(cause);
  expect(() => store.appendBatch(bad, batchOf([message("good"), bad]))).toThrow(cause);
  expect(store.queues()).toEqual([]);
  expect(store.appendBatch(message(""), batchOf([message("a"), message("b")])).queueOffset).toBe(0);
  await store.close();
  expect(await bodies(await open(directory))).toEqual(["a", "b"]);
});

test("what was read stays whole while the memory that it came from is used again", async () => {
  const store = await open(await tempFolder(), { tailCacheBytes: 2 * 2 ** 20 });
  const bodyFor = (queueId: number, offset: number) => Buffer.alloc(3001, `${queueId}.${offset} `);
  const reads = [];
  const readAll = (offset: number) =>
    [0, 1, 2, 3].map(async (queueId) => ({
      queueId,
      offset,
      ...(await store.read("orders", queueId, offset, { maxCount: 100 }).then(({ records }) => ({ records }))),
    }));
  for (let offset = 0; offset < 4000; offset += 100) {
    for (let i = 0; i < 400; i++) store.append(message(bodyFor(i % 4, offset + (i >> 2)), { queueId: i % 4 }));
    await store.flush();
    reads.push(...readAll(offset));
  }
  // All at once, so that blocks are evicted while readers wait for them.
  for (let offset = 0; offset < 4000; offset += 100) reads.push(...readAll(offset));
  await Promise.all(reads);
  for (let offset = 0; offset < 4000; offset += 100) reads.push(...(await Promise.all(readAll(offset))));
  const whole = (await Promise.all(reads)).flatMap(({ queueId, offset, records }) =>
    records.filter((record, i) => decodeRecord(record).body.equals(bodyFor(queueId, offset + i))),
  );
  expect(whole).toHaveLength(3 * 16_000);
});

test("segments roll, and appends go on after a restart", async () => {
  const directory = await tempFolder();
  const first = await open(directory, { segmentBytes: 500 });
  const sent = await fill(first, 30);
  await first.close();
  const segments = await filesIn(directory, "log");
  expect(segments.length).toBeGreaterThan(5);
  expect(await filesIn(directory, "index")).toHaveLength(segments.length - 1);

  const second = await open(directory, { segmentBytes: 500 });
  expect(await fill(second, 30).then(() => bodies(second))).toEqual([...sent, ...sent]);
});

test("deleting a topic empties its queues, even for a read under way", async () => {
  const directory = await tempFolder();
  const store = await open(directory, { segmentBytes: 300 });
  const { physicalOffset } = store.append(message("first"));
  await fill(store, 10);
  store.offsets.commit("ledger", "orders", 0, 5);
  const reading = store.read("orders", 0, 0);
  store.deleteTopic("orders");
  await store.append(message("again")).stored;
  expect((await reading).records).toEqual([]);

  for (const current of [async () => store, () => store.close().then(() => open(directory))]) {
    const now = await current();
    expect(await bodies(now)).toEqual(["again"]);
    expect(await now.readAt(physicalOffset)).toBeUndefined();
    expect(now.offsets.list()).toEqual([]);
  }
});
