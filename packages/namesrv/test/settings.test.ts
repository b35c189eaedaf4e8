import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { KVConfigManager, NamesrvConfig } from "../src/index.ts";
import { start, tempFolder } from "./support.ts";

const kvPath = async () => join(await tempFolder(), "kvConfig.json");

test("KV config is put, read, listed and deleted, and outlasts a restart in Apache's format", async () => {
  const kvConfigPath = await kvPath();
  const first = await start({ kvConfigPath });
  await first.ask("putKvConfig", { namespace: "__proto__", key: 'k"1', value: "v\n😀" });
  await first.ask("putKvConfig", { namespace: "gone", key: "k", value: "v" });
  await first.ask("deleteKvConfig", { namespace: "gone", key: "k" });
  await first.ask("deleteKvConfig", { namespace: "never", key: "k" });
  expect(await readFile(kvConfigPath, "utf8")).toContain('"configTable":{"__proto__":{"k\\"1":"v\\n😀"},"gone":{}}');

  const { ask } = await start({ kvConfigPath });
  expect((await ask("getKvConfig", { namespace: "__proto__", key: 'k"1' })).header.value).toBe("v\n😀");
  expect((await ask("getKvConfig", { namespace: "gone", key: "k" })).code).toBe(22);
  expect((await ask("getKvListByNamespace", { namespace: "gone" })).body.table.size).toBe(0);
  expect((await ask("getKvListByNamespace", { namespace: "never" })).code).toBe(22);
});

const apacheFile = '{\r\n "configTable":{"订单":{"k":"v"}}\r\n}\r\n';
test.each([
  ["plain", Buffer.from(apacheFile)],
  ["with a byte order mark", Buffer.from(`\ufeff${apacheFile}`)],
  ["as UTF-16", Buffer.from(`\ufeff${apacheFile}`, "utf16le")],
])("Apache's file is read %s", async (_name, bytes) => {
  const path = await kvPath();
  await writeFile(path, bytes);
  expect((await KVConfigManager.open({ path })).get("订单", "k")).toBe("v");
});

test.each([
  ["truncated", (text) => text.slice(0, 20)],
  ["zero-filled", (text) => "\0".repeat(text.length)],
  ["empty", () => ""],
])("a %s file gives way to its backup, and without one stops the start by name", async (_name, harm) => {
  const path = await kvPath();
  const kv = await KVConfigManager.open({ path });
  await kv.put("n", "k", "first");
  await kv.put("n", "k", "second");
  const harmed = harm(await readFile(path, "utf8"));
  await writeFile(path, harmed);
  expect((await KVConfigManager.open({ path })).get("n", "k")).toBe("first");
  await writeFile(path, harmed);
  await rm(`${path}.bak`);
  await expect(KVConfigManager.open({ path })).rejects.toThrow(path);
});

test("KV config has a size limit", async () => {
  const { ask } = await start({ maxKvBytes: 100 });
  await expect(ask("putKvConfig", { namespace: "n", key: "k", value: "v".repeat(100) })).rejects.toThrow(/maxKvBytes/);
});

test("remote updates are off by default", async () => {
  const { ask } = await start();
  const update = ask("updateNamesrvConfig", {}, Buffer.from("orderMessageEnable=true"));
  await expect(update).rejects.toMatchObject({ responseCode: 16 });
});

test("a remote update takes only harmless keys, whole or not at all, and is saved", async () => {
  const configStorePath = join(await tempFolder(), "namesrv.properties");
  await writeFile(configStorePath, "# mine\nlistenPort=0\n");
  const { ask, server } = await start({ enableRemoteConfigUpdate: true, configStorePath });
  const update = (text) => ask("updateNamesrvConfig", {}, Buffer.from(text));

  await expect(update("orderMessageEnable=true\nkvConfigPath=x")).rejects.toMatchObject({ responseCode: 16 });
  await expect(update("orderMessageEnable=true\\nkvConfigPath=x")).rejects.toThrow(/true or false/);
  expect(server.config.orderMessageEnable).toBe(false);

  await update("orderMessageEnable = true");
  expect(await readFile(configStorePath, "utf8")).toMatch(/^# mine\nlistenPort=0\n+orderMessageEnable ?= ?true/);
  const shown = (await ask("getNamesrvConfig")).body.toString();
  expect(shown).toContain("orderMessageEnable=true\n");
  expect(shown).not.toContain(configStorePath);
});

test("properties are checked, in any letter case, and unknown keys are listed", () => {
  const read = (pairs) => NamesrvConfig.fromProperties(Object.entries(pairs));
  expect(read({ LISTENPORT: " 1234 ", serverWorkerThreads: "8" })).toMatchObject({
    config: { listenPort: 1234, bindAddress: "127.0.0.1" },
    ignoredKeys: ["serverWorkerThreads"],
  });
  expect(() => read({ listenPort: "98x" })).toThrow(/listenPort must be a whole number/);
  expect(() => read({ enableControllerInNamesrv: "true" })).toThrow(/enableControllerInNamesrv/);
});
