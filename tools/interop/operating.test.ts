// An operator's bad morning, through the command and through the browser.
import { startConsole } from "@rocketmq-ts/console";
import { describe, test, type TestContext } from "vitest";
import { gate, range, worldOf } from "../e2e/behaviour/world.ts";
import { openPage } from "../e2e/support/browser.ts";
import { runCommand } from "../e2e/support/processes.ts";
import { BOTH_SERVERS, NEWEST } from "./support/both-servers.ts";
import { sharedPeer } from "./support/fixtures.ts";

const POISON = '{"order":12345678901234567890,"note":"<img src=x onerror=alert(1)>"}';

/** A group of two, in which one member is stuck on queue 1 behind a message that it cannot handle. */
async function incident(cluster, context: TestContext) {
  const world = await worldOf(await cluster(), context);
  const topic = await world.newTopic(2);
  const stuck = gate();
  const state = { fixed: false, handled: [] };
  const handler = async ({ value }) => {
    if (value === POISON && !state.fixed) throw await stuck.opened.then(() => new Error("cannot handle it"));
    state.handled.push(value);
  };
  const members = [
    await world.member(topic, { maxAttempts: 2 }, handler),
    await world.member(topic, { maxAttempts: 2 }, handler),
  ];
  await world.expect.poll(() => members.map((member) => member.queueIds().length)).toEqual([1, 1]);
  const queues = await world.producer.queues(topic);
  await world.fill(topic, range(3), { queue: queues[0] });
  const { id } = await world.producer.send(topic, POISON, { queue: queues[1], keys: ["order-17"] });
  await world.fill(topic, range(6, 3), { queue: queues[1] });
  const owner = members.find((member) => member.queueIds()[0] === 1).mq.clientId;
  const timesHandled = (value) => state.handled.filter((each) => each === value).length;
  const caughtUp = () => world.expect.poll(() => world.lag(topic), { interval: 200 }).toBe(0);
  return { ...world, topic, id, owner, state, timesHandled, caughtUp, giveUp: stuck.open };
}

describe.each(BOTH_SERVERS)("on $servers", ({ cluster }) => {
  test("a stuck group is found and mended with the command", async (context) => {
    const { expect, nameServers, group, topic, id, owner, state, timesHandled, caughtUp, giveUp } = await incident(
      cluster,
      context,
    );
    const run = async (...args) => {
      const { code, stdout, stderr } = await runCommand([...args, "-n", nameServers], { input: "y\n" });
      expect({ code, stderr }).toMatchObject({ code: 0 });
      return stdout;
    };
    const behind = async () => JSON.parse(await run("group", "lag", group, "--json")).filter(({ lag }) => lag > 0);
    await expect.poll(behind).toMatchObject([{ queue: { topic, queueId: 1 }, lag: 7, owner }]);
    expect(
      (await run("group", "lag", group)).split("\n").find((line) => line.includes(owner) && line.startsWith(topic)),
    ).toMatch(/ 1 +0 +7 +7 /);
    expect(await run("message", topic, "--key", "order-17")).toMatch(
      new RegExp(`${id}[^]*${group}: waiting[^]*12345678901234567890`),
    );

    giveUp();
    await expect.poll(() => run("dlq", "list", group)).toMatch(new RegExp(`${id}.*order-17[^]*1 dead letter`));
    expect(JSON.parse(await run("dlq", "export", group))).toMatchObject({ id, topic, body: POISON });
    state.fixed = true;
    expect(await run("dlq", "replay", group)).toContain("Replayed 1 dead letter");
    await expect.poll(() => timesHandled(POISON)).toBe(1);

    await caughtUp();
    expect(await run("group", "reset", group, "--topic", topic, "--to", "10m")).toContain(
      "10 messages will be delivered again",
    );
    await expect.poll(() => [POISON, ...range(9)].map(timesHandled)).toEqual(Array(10).fill(2));
  });

  test("a stuck group is found and mended in the browser", async (context) => {
    const { expect, onTestFinished, mq, group, topic, owner, state, timesHandled, caughtUp, giveUp } = await incident(
      cluster,
      context,
    );
    const server = await startConsole(mq, { port: 0 });
    onTestFinished(server.close);
    const { page, card, problems, close } = await openPage(server.url);
    onTestFinished(close);
    const click = (role, name, within = page) => within.getByRole(role, { name, exact: true }).click();

    await click("link", "Groups");
    await click("link", group);
    const rows = () => card("Queues").getByRole("row").filter({ hasText: topic }).allInnerTexts();
    await expect
      .poll(async () => (await rows()).map((row) => row.trim().split("\t").slice(1)))
      .toEqual([
        ["broker-a/0", expect.any(String), "3", "3", "0"],
        ["broker-a/1", owner, "0", "7", "7"],
      ]);

    await click("link", "Messages");
    await card("Search").getByLabel("Topic").fill(topic);
    await page.getByLabel("Key").fill("order-17");
    await page.keyboard.press("Enter");
    await card("Results").getByRole("link").click();
    expect(await page.locator("pre").innerText()).toBe(
      '{\n  "order": 12345678901234567890,\n  "note": "<img src=x onerror=alert(1)>"\n}',
    );
    expect(await card("Groups").innerText()).toMatch(new RegExp(`${group}\\s+waiting`));

    giveUp();
    await click("link", group);
    await card("Dead letters").getByText("order-17").waitFor();
    state.fixed = true;
    await click("button", "Replay");
    await expect.poll(() => timesHandled(POISON)).toBe(1);

    await caughtUp();
    await click("button", "Preview");
    await page.getByText("10 messages will be delivered again").waitFor();
    await click("button", "Reset");
    await expect.poll(() => [POISON, ...range(9)].map(timesHandled)).toEqual(Array(10).fill(2));
    expect([problems, await page.locator("main img").count()]).toEqual([[], 0]);
  });

  test("mqadmin reads our client's message trace", async (context) => {
    const world = await worldOf(await cluster(), context, { messageTrace: true });
    const topic = await world.newTopic(1);
    const { id } = await world.producer.send(topic, "traced", { tag: "paid", keys: ["order-1"] });
    await world.member(topic);
    const java = await sharedPeer(NEWEST);
    await world.expect
      .poll(() => java.mqadmin(world.nameServers, "queryMsgTraceById", "-i", id), { interval: 1000 })
      .toMatch(new RegExp(`Pub .*success[^]*Sub +${world.group} .*success`));
  });
});
