import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Admin } from "@rocketmq-ts/admin";
import { connect } from "@rocketmq-ts/client";
import { expect, onTestFinished } from "vitest";
import { range, unique } from "../../e2e/behaviour/world.ts";
import { startNode } from "../../e2e/support/processes.ts";
import { Relay } from "../../e2e/support/relay.ts";
import { History } from "../history.ts";

/** A process that can be killed and started again on the same address and data. */
export interface Victim {
  readonly address: string;
  readonly pid: number;
  kill(): Promise<unknown>;
  start(): Promise<unknown>;
}

const PATIENT = { timeout: 120_000, interval: 10 };
const OUTCOMES = { "not-stored": "refused", unknown: "unknown", unconfirmed: "unknown" };

/** Harms a name server, a broker, two consumers and the network in turn, under steady traffic. Each harm lasts `outageMs`. */
export async function runChaos(
  nameServer: Victim,
  broker: Victim,
  { rounds, outageMs }: { rounds: number; outageMs: number },
) {
  const [topic, group] = [unique("topic"), unique("group")];
  const history = new History();
  const relay = await Relay.start(broker.address, { records: false });
  const mq = await connect({
    nameServers: nameServer.address,
    resolveAddress: () => relay.address,
    onError: () => undefined,
  });
  onTestFinished(async () => (await mq.close({ timeoutMs: 100 }), relay.close()));
  await new Admin(mq).topics.create(topic, { queues: 4 });

  const env = { NAMESRV_ADDR: nameServer.address, RELAYS: JSON.stringify({ [broker.address]: relay.address }) };
  const startConsumer = async () => {
    const consumer = startNode(["faults/processes/consumer.js", topic, group], { env });
    createInterface({ input: consumer.child.stdout }).on("line", (line) => history.deliver(JSON.parse(line)));
    await expect.poll(() => consumer.output.stderr, PATIENT).toBe("consuming\n");
    return consumer;
  };
  const consumers = [await startConsumer(), await startConsumer()];

  const producer = await mq.producer({ timeoutMs: 5000 });
  let sent = 0;
  let sending = true;
  const send = async (key: string | undefined) => {
    const id = `m${sent++}`;
    const body = id.padEnd(200);
    const attempt = history.send({ id, body, key });
    attempt.outcome = await producer.send(topic, body, { orderKey: key }).then(
      () => "acknowledged",
      (error) => OUTCOMES[error.outcome],
    );
    return attempt.outcome;
  };
  const traffic = ["a", "b", "c", "d", undefined].map(async (key) => {
    while (sending) await Promise.all([...range(4).map(() => send(key)), sleep(20)]);
  });

  const signal = async (pid: number) => {
    process.kill(pid, "SIGSTOP");
    await sleep(outageMs);
    process.kill(pid, "SIGCONT");
  };
  const restart = async (victim: Victim) => {
    await victim.kill();
    await sleep(outageMs);
    await victim.start();
  };
  const during = async (begin: () => unknown, end: () => unknown) => (begin(), await sleep(outageMs), end());
  const harms = {
    "kill -9 the broker": () => restart(broker),
    "stop the broker": () => signal(broker.pid),
    "kill -9 the name server": () => restart(nameServer),
    "stop the name server": () => signal(nameServer.pid),
    "kill -9 a consumer": async () => (await consumers.shift().stop("SIGKILL"), consumers.push(await startConsumer())),
    "stop a consumer": () => signal(consumers[0].child.pid),
    "cut connections": () => relay.cut(),
    "stall connections": () =>
      during(
        () => relay.stall(),
        () => relay.stall(false),
      ),
    "delay connections": () =>
      during(
        () => (relay.delayMs = 300),
        () => (relay.delayMs = 0),
      ),
  };

  /** Every queue takes a send again, and all that was acknowledged by then has been handled. */
  const recovered = async () => {
    await expect
      .poll(() => Promise.all(["a", "b", "c", "d"].map(send)), PATIENT)
      .toEqual(Array(4).fill("acknowledged"));
    const owed = new Set(history.owed);
    await expect.poll(() => history.owed.filter((id) => owed.has(id)).length, PATIENT).toBe(0);
  };
  const worst = {};
  for (let round = 0; round < rounds; round++) {
    for (const [name, harm] of Object.entries(harms)) {
      const from = sent;
      await expect.poll(() => sent, PATIENT).toBeGreaterThan(from + 100);
      const repeats = () =>
        ((verdict) => verdict.storedAgain + verdict.deliveredAgain)(history.check({ leastAcknowledged: 0 }));
      const before = repeats();
      await harm();
      const healedMs = performance.now();
      await recovered();
      const { recoveryMs = 0, duplicates = 0 } = worst[name] ?? {};
      worst[name] = {
        recoveryMs: Math.max(recoveryMs, performance.now() - healedMs),
        duplicates: Math.max(duplicates, repeats() - before),
      };
    }
  }
  sending = false;
  await Promise.all(traffic);
  await recovered();
  return { ...history.check({ leastAcknowledged: 800 * rounds }), worst };
}
