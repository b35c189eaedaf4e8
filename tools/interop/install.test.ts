// Installs the packages outside the checkout, as users would, and does real work with each.
import { execFile } from "node:child_process";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { startCluster } from "@rocketmq-ts/embedded";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { ROOT } from "../e2e/support/processes.ts";

vi.setConfig({ testTimeout: 600_000 });
const manifestOf = async (folder) => JSON.parse(await readFile(join(ROOT, folder, "package.json"), "utf8"));
const PACKAGES = await readdir(join(ROOT, "packages"));
const root = await manifestOf(".");
const scratch = await mkdtemp(join(tmpdir(), "rocketmq-ts-install-"));
// What `npm run` and vitest say of this project must not reach the user's.
const ours = /^(npm_(package|lifecycle|command|config_(local_prefix|user_agent))|VITEST|INIT_CWD|NODE_(ENV|PATH))/;
const environment = Object.fromEntries(Object.entries(process.env).filter(([name]) => !ours.test(name)));
const run = async (cwd, command, args, env = {}) =>
  (await promisify(execFile)(command, args, { cwd, env: { ...environment, ...env } })).stdout;

beforeAll(() =>
  run(ROOT, "npx", ["--yes", root.packageManager, "--filter", "./packages/*", "pack", "--pack-destination", scratch]),
);
afterAll(() => rm(scratch, { recursive: true, force: true }));

async function project(packages, ...more) {
  const folder = await mkdtemp(join(scratch, "project-"));
  const tarballOf = async (name) =>
    join(
      scratch,
      `rocketmq-ts-${name === "cli" ? "" : `${name}-`}${(await manifestOf(`packages/${name}`)).version}.tgz`,
    );
  await writeFile(join(folder, "package.json"), '{ "private": true }');
  const scripts = packages.length > 0 ? ["--ignore-scripts"] : [];
  await run(folder, "npm", [
    "install",
    "--no-audit",
    "--no-fund",
    "--prefer-offline",
    ...scripts,
    ...(await Promise.all(packages.map(tarballOf))),
    ...more,
  ]);
  const write = async (name, source) => (await writeFile(join(folder, name), source), name);
  return {
    write,
    run: (command, ...args) => run(folder, command, args),
    script: async (name, source, env = {}) => run(folder, process.execPath, [await write(name, source)], env),
    installed: async (scope = "") =>
      (await readdir(join(folder, "node_modules", scope))).filter((name) => !name.startsWith(".")),
  };
}

const exampleOf = async (name) =>
  /```js\n([^]*?)```/.exec(await readFile(join(ROOT, "packages", name, "README.md"), "utf8"))[1];
const asCommonJs = (source) =>
  `(async () => {${source.replace(/import (\{.*\}) from (".*");/g, "const $1 = require($2);")}})();`;

test("remoting works with nothing else installed", async () => {
  const { script, installed } = await project(["remoting"]);
  expect([await installed(), await installed("@rocketmq-ts")]).toEqual([["@rocketmq-ts"], ["remoting"]]);
  expect(await script("main.mjs", await exampleOf("remoting"))).toBe("pong\n");
});

test("client works by import and by require, with no server code", async () => {
  const { script, installed } = await project(["remoting", "common", "client"]);
  expect(await installed("@rocketmq-ts")).toEqual(["client", "common", "remoting"]);
  const source = await exampleOf("client");
  for (const [name, text] of Object.entries({ "main.mjs": source, "main.cjs": asCommonJs(source) })) {
    await using cluster = await startCluster({ topics: ["orders"] });
    expect(await script(name, text, { NAMESRV_ADDR: cluster.nameServers })).toBe("o-1\n");
  }
});

test("namesrv works by import and by require, with no client", async () => {
  const { script, installed } = await project(["remoting", "common", "namesrv"]);
  expect(await installed("@rocketmq-ts")).toEqual(["common", "namesrv", "remoting"]);
  const source = `import { requests } from "@rocketmq-ts/common";
    import { startNameServer } from "@rocketmq-ts/namesrv";
    import { RemotingClient } from "@rocketmq-ts/remoting";
    const [server, client] = [await startNameServer({ listenPort: 0 }), new RemotingClient()];
    await client.invoke(server.address, requests.putKvConfig, { header: { namespace: "n", key: "k", value: "kept" } });
    console.log((await client.invoke(server.address, requests.getKvConfig, { header: { namespace: "n", key: "k" } })).header.value);
    await Promise.all([client.close(), server.close()]);`;
  expect([await script("main.mjs", source), await script("main.cjs", asCommonJs(source))]).toEqual([
    "kept\n",
    "kept\n",
  ]);
});

const userTest = (runner, from) => `import assert from "node:assert";
  import { test } from "${runner}";
  import { startCluster } from "${from}";
  test("a reminder comes", async () => {
    const cluster = await startCluster({ topics: ["t"], clock: "manual" });
    await (await (await cluster.connect()).producer()).send("t", "due", { delayMs: 60000 });
    await cluster.clock.advance(60000);
    assert.equal((await cluster.read("t"))[0].value, "due");
    await cluster.close();
  });`;

test("embedded works under vitest and under node --test", async () => {
  const { run, write } = await project(
    PACKAGES.filter((name) => !["cli", "console"].includes(name)),
    `vitest@${root.devDependencies.vitest}`,
  );
  expect(
    await run("npx", "vitest", "run", await write("a.test.mjs", userTest("vitest", "@rocketmq-ts/embedded"))),
  ).toContain("1 passed");
  expect(
    await run(process.execPath, "--test", await write("b.test.mjs", userTest("node:test", "@rocketmq-ts/embedded"))),
  ).toContain("pass 1");
});

test("the command works from tarballs, with its console", async () => {
  const { run, script } = await project(PACKAGES);
  expect(await run("npx", "rocketmq-ts", "demo")).toContain("came back");
  await using cluster = await startCluster();
  expect(await script("main.mjs", await exampleOf("console"), { NAMESRV_ADDR: cluster.nameServers })).toBe("200\n");
});

test("the last commit works from a git URL", async () => {
  const { run, write, script } = await project([], `git+file://${ROOT}`);
  expect(await run("npx", "rocketmq-ts", "demo")).toContain("came back");
  expect(
    await run(process.execPath, "--test", await write("a.test.mjs", userTest("node:test", "rocketmq-ts/embedded"))),
  ).toContain("pass 1");
  expect(await script("main.cjs", 'console.log(typeof require("rocketmq-ts/client").connect)')).toBe("function\n");
});

test("the root has what the packages need, since a git install reads only its manifest", async () => {
  const all = await Promise.all(PACKAGES.map((name) => manifestOf(`packages/${name}`)));
  const needed = all
    .flatMap(({ dependencies = {} }) => Object.entries(dependencies))
    .filter(([name]) => !name.startsWith("@rocketmq-ts/"));
  expect(root.dependencies).toEqual(Object.fromEntries(needed));
});
