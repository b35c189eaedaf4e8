import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { javaHash } from "@rocketmq-ts/common";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openStore, type Store } from "../src/index.ts";
import { batchOf, bodies, bodyOf, message, tempFolder, unlockedDisk } from "./support.ts";

const TOPICS = ["a", "b", "c"];
const topic = fc.constantFrom(...TOPICS);
const queueId = fc.nat(1);
const send = fc.record({ topic, queueId, tag: fc.constantFrom("x", "y"), size: fc.nat(300) });
const step = fc.oneof(
  { weight: 6, arbitrary: fc.record({ op: fc.constant("append"), sends: fc.array(send, { maxLength: 4 }) }) },
  { weight: 2, arbitrary: fc.record({ op: fc.constant("commit"), topic, queueId, offset: fc.nat(9) }) },
  { weight: 4, arbitrary: fc.record({ op: fc.constantFrom("flush", "turn") }) },
  fc.record({ op: fc.constantFrom("deleteTopic", "set"), topic }),
  fc.record({ op: fc.constantFrom("reopen", "dropIndexes", "check") }),
);
const settings = fc.record({
  segmentBytes: fc.constantFrom(1, 700, 5000),
  tailCacheBytes: fc.constantFrom(0, 2 ** 22),
  flushDiskType: fc.constantFrom("SYNC_FLUSH", "ASYNC_FLUSH"),
});

class Model {
  messages: { topic: string; queueId: number; tag: string; body: string; position: number }[] = [];
  offsets = new Map<string, number>();
  table = new Map<string, number>();

  async check(store: Store) {
    await store.flush();
    for (const topic of TOPICS) {
      for (const queueId of [0, 1]) {
        const queue = this.messages.filter((sent) => sent.topic === topic && sent.queueId === queueId);
        expect(await bodies(store, topic, queueId, { maxCount: 3 })).toEqual(queue.map(({ body }) => body));
        expect(await bodies(store, topic, queueId, { tagCodes: new Set([javaHash("x")]) })).toEqual(
          queue.filter(({ tag }) => tag === "x").map(({ body }) => body),
        );
        expect(store.offsets.get("group", topic, queueId)).toBe(this.offsets.get(topic + queueId));
      }
    }
    for (const { position, body } of this.messages.toReversed())
      expect(bodyOf((await store.readAt(position))!)).toBe(body);
    expect(new Map(store.table("table"))).toEqual(this.table);
  }
}

test("any run of changes, restarts and lost indexes agrees with a model in memory", async () => {
  const parent = await tempFolder();
  const steps = fc.array(step, { maxLength: 80, size: "max" });
  const property = fc.asyncProperty(settings, steps, async (options, run) => {
    const directory = await mkdtemp(join(parent, "run-"));
    const start = () => openStore({ directory, disk: unlockedDisk, ...options });
    const model = new Model();
    let store = await start();
    try {
      for (const [i, next] of [...run, { op: "check" }, { op: "reopen" }, { op: "check" } as const].entries()) {
        if ("sends" in next) {
          const sends = next.sends.map((sent, j) => ({ ...sent, body: `${i}.${j}`.padEnd(sent.size) }));
          for (const [j, sent] of sends.entries()) {
            const input = message(sent.body, { ...sent, body: Buffer.from(sent.body) });
            const [position] =
              j % 2 ? store.appendBatch(input, batchOf([input])).physicalOffsets : [store.append(input).physicalOffset];
            model.messages.push({ ...sent, position });
          }
        } else if ("offset" in next) {
          store.offsets.commit("group", next.topic, next.queueId, next.offset);
          model.offsets.set(next.topic + next.queueId, next.offset);
        } else if ("topic" in next && next.op === "set") {
          store.table("table").set(next.topic, i);
          model.table.set(next.topic, i);
        } else if ("topic" in next) {
          store.deleteTopic(next.topic);
          model.messages = model.messages.filter((sent) => sent.topic !== next.topic);
          for (const queueId of [0, 1]) model.offsets.delete(next.topic + queueId);
        } else if (next.op === "flush") await store.flush();
        else if (next.op === "turn") await new Promise(setImmediate);
        else if (next.op === "check") await model.check(store);
        else {
          await store.close();
          if (next.op === "dropIndexes") await rm(join(directory, "index"), { recursive: true, force: true });
          store = await start();
        }
      }
    } finally {
      await store.close();
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
