import { expect, test } from "vitest";
import { bodies, fill, message, open, recordingLogger, tempFolder, watchedDisk } from "./support.ts";

/** A store whose writes and syncs are listed, and can be held or failed. */
async function controlledStore(options = {}) {
  const directory = await tempFolder();
  const control = { calls: [] as string[], before: async () => {} };
  const disk = watchedDisk(async ({ method, args }, run) => {
    if (method !== "write" && method !== "sync") return run();
    control.calls.push((args[2] as { sync?: boolean } | undefined)?.sync ? "synced write" : method);
    await control.before();
    return run();
  });
  const store = await open(directory, { disk, ...options });
  const opening = control.calls.splice(0);
  const hold = () => {
    let release!: () => void;
    const held = new Promise<void>((resolve) => (release = resolve));
    control.before = () => held;
    return release;
  };
  return { directory, store, control, opening, hold };
}

test("recovery syncs before it serves", async () => {
  expect((await controlledStore()).opening.at(-1)).toBe("sync");
});

test("a message is neither acknowledged nor visible before its sync, and those behind it share the next", async () => {
  const { store, control, hold } = await controlledStore();
  const seen: unknown[] = [];
  store.on("growth", ({ topic, queueId, maxOffset }) => seen.push([topic, queueId, maxOffset]));
  const release = hold();
  const first = store.append(message("a"));
  void first.stored.then(() => seen.push("acknowledged"));
  await expect.poll(() => control.calls).toEqual(["synced write"]);
  store.append(message("b"));
  expect(await store.read("orders", 0, 0)).toMatchObject({ records: [], maxOffset: 0 });
  expect(await store.readAt(first.physicalOffset)).toBeUndefined();
  store.append(message("c"));
  expect(seen).toEqual([]);

  release();
  await store.flush();
  expect(seen).toEqual([["orders", 0, 1], "acknowledged", ["orders", 0, 3]]);
  expect(control.calls).toEqual(["synced write", "synced write"]);
});

test("ASYNC_FLUSH acknowledges after the write, and syncs soon after", async () => {
  const { store, control } = await controlledStore({ flushDiskType: "ASYNC_FLUSH" });
  await store.append(message("a")).stored;
  expect(control.calls).toEqual(["write"]);
  expect(await bodies(store)).toEqual(["a"]);
  await expect.poll(() => control.calls).toContain("sync");
});

test("a failed sync stops the store, and is never retried", async () => {
  const { directory, store, control } = await controlledStore();
  const sent = await fill(store, 2);
  const failures: Error[] = [];
  store.on("failure", (error) => failures.push(error));
  control.calls.length = 0;
  control.before = () => Promise.reject(new Error("EIO: i/o error"));

  await expect(store.append(message("lost")).stored).rejects.toMatchObject({ code: "FAILED" });
  expect(failures.map(String)).toEqual([expect.stringMatching(/0\.log failed: EIO/)]);
  expect(() => store.append(message("later"))).toThrow(failures[0]);
  expect(() => store.offsets.commit("ledger", "orders", 0, 1)).toThrow(failures[0]);
  await expect(store.flush()).rejects.toBe(failures[0]);
  expect(await bodies(store)).toEqual(sent);
  await store.close();
  expect(control.calls).toHaveLength(1);
  expect(await bodies(await open(directory))).toEqual(sent);
});

test("pressure rises with unsynced bytes and clears by itself", async () => {
  const { store } = await controlledStore({ pressureBytes: 1000 });
  const changes: boolean[] = [];
  store.on("pressure", (underPressure) => changes.push(underPressure));
  store.append(message("x".repeat(500)));
  expect(store.underPressure).toBe(false);
  store.append(message("x".repeat(500)));
  expect(store.underPressure).toBe(true);
  await store.flush();
  expect([changes, store.pendingBytes]).toEqual([[true, false], 0]);
});

test("a listener that throws is logged and stops nothing", async () => {
  const { lines, logger } = recordingLogger();
  const store = await open(await tempFolder(), { logger });
  const remove = store.on("growth", () => {
    throw new Error("listener");
  });
  await fill(store, 1);
  remove();
  await fill(store, 1);
  expect(lines).toEqual(["A listener of the store failed"]);
});

test("closing stores what was appended and refuses the rest", async () => {
  const directory = await tempFolder();
  const store = await open(directory);
  store.append(message("a"));
  const closing = store.close();
  expect(() => store.append(message("b"))).toThrow("closed");
  await expect(store.read("orders", 0, 0)).rejects.toMatchObject({ code: "CLOSED" });
  await closing;
  expect(await bodies(await open(directory))).toEqual(["a"]);
});

test("open files stay bounded however many segments are read, and none outlives the store", async () => {
  const directory = await tempFolder();
  const writer = await open(directory, { segmentBytes: 1 });
  const sent = await fill(writer, 150);
  await writer.close();

  let files = 0;
  const watched = watchedDisk(({ method }, run) => run().finally(() => (files -= Number(method === "close"))));
  const store = await open(directory, {
    disk: { ...watched, open: (path, mode) => watched.open(path, mode).finally(() => files++) },
  });
  expect(await bodies(store)).toEqual(sent);
  await expect.poll(() => files).toBeLessThanOrEqual(129);
  await store.close();
  await expect.poll(() => files).toBe(0);
});
