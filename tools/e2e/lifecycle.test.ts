// What a client leaves behind in a real process.
import { startCluster } from "@rocketmq-ts/embedded";
import { expect, test } from "vitest";
import { tempFolder } from "./support/files.ts";
import { startScript } from "./support/processes.ts";

/** After `work`, the script prints each kind of thing that could still keep Node running. */
const script = (work) => `
  import { connect } from "@rocketmq-ts/client";
  import { once } from "node:events";
  ${work}
  const closedMs = performance.now();
  process.on("exit", () => console.log("exit after", Math.round(performance.now() - closedMs)));
`;
const lingeredMs = ({ stdout }) => Number(/exit after (\d+)/.exec(stdout)[1]);

test("a process that connects, works and closes exits by itself within a second", async () => {
  await using cluster = await startCluster({ topics: ["t", "ordered"] });
  const work = `
    const mq = await connect();
    const producer = await mq.producer({ group: "p", transactions: { topics: ["t"], check: () => "commit" } });
    const events = new EventTarget();
    await mq.consume(["t", "missing"], { group: "g" }, async (message) => message.value === "ask" && producer.reply(message, "answer"));
    await mq.consume("ordered", { group: "o", ordered: true }, () => void events.dispatchEvent(new Event("ordered")));
    await mq.consume("t", { group: "b", broadcast: true }, () => undefined);
    await mq.read("t");
    await Promise.all([once(events, "ordered"), producer.send("ordered", "x", { orderKey: "k" }), producer.send("created", "x".repeat(9000))]);
    await producer.transaction("t", "x", () => undefined);
    console.log((await producer.request("t", "ask")).value);
    await mq.close();`;
  const result = await startScript(script(work), { env: { NAMESRV_ADDR: cluster.nameServers } }).ended;
  expect(result).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining("answer") });
  expect(lingeredMs(result)).toBeLessThan(1000);
});

test("100 consumers, half of which fail to start, leave nothing open", async () => {
  await using cluster = await startCluster({ topics: ["t"], broker: { autoCreateSubscriptionGroup: false } });
  await cluster.admin.groups.create("known");
  const work = `
    const mq = await connect();
    let failures = 0;
    for (let i = 0; i < 100; i++) {
      const starting = mq.consume("t", { group: i % 2 ? "known" : "unknown", ordered: i % 4 > 1 }, () => undefined);
      await starting.then((consumer) => consumer.close(), () => failures++);
    }
    console.log(failures, "failures and", process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length < 4);
    await mq.close();`;
  const result = await startScript(script(work), { env: { NAMESRV_ADDR: cluster.nameServers } }).ended;
  expect(result).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining("50 failures and true") });
  expect(lingeredMs(result)).toBeLessThan(1000);
});

test("with no error listener, an outage of every server is reported on stderr, and work resumes", async () => {
  const dataDir = await tempFolder();
  const first = await startCluster({ topics: ["t"], dataDir });
  const ports = { port: Number(first.nameServers.split(":")[1]), brokerPort: first.brokers[0].running.port };
  const work = `
    const mq = await connect({ routeRefreshMs: 50 });
    const producer = await mq.producer();
    await mq.consume("t", { group: "g" }, ({ value }) => console.log("got", value));
    await producer.send("t", "before");
    await once(process, "SIGUSR2");
    await producer.send("t", "after");
    await once(process, "SIGUSR2");
    await mq.close();`;
  const client = startScript(script(work), { env: { NAMESRV_ADDR: first.nameServers } });
  await client.printed(/got before/);
  await first.close();
  await expect.poll(() => client.output.stderr).toMatch(/NO_NAME_SERVER/);
  await expect.poll(() => client.output.stderr).toMatch(/BROKER_UNREACHABLE/);

  await using second = await startCluster({ dataDir, ...ports });
  client.child.kill("SIGUSR2");
  await client.printed(/got after/);
  await second.settled();
  expect((await client.stop("SIGUSR2")).code).toBe(0);
});
