import { beforeAll, test } from "vitest";
import { range, unique, worldOf } from "../e2e/behaviour/world.ts";
import { tempFolder } from "../e2e/support/files.ts";
import { BOTH_SERVERS } from "./support/both-servers.ts";
import { buildSpringProgram, startSpringProgram } from "./support/spring.ts";

const NAMES = ["plain", "ordered", "sql", "failing", "broadcast", "requests", "transactions", "pulled"];
const STEPS = range(5).map((n) => `step ${n}`);
const EXPECTED = [
  ...["sync 7", "oneway 8", "async 9", "batch 1", "batch 2", "level 3", "timer 4"].map((order) => `order ${order}`),
  ...STEPS,
  ...[
    "callback SEND_OK",
    "amount 500",
    "failed poison",
    "failed poison",
    "broadcast news",
    "reply ping pong",
    "pulled [by hand]",
  ],
];

let classPath: string;
beforeAll(async () => void (classPath = await buildSpringProgram()));

test.for(BOTH_SERVERS)("the Spring Boot starter works on $servers", async ({ cluster }, context) => {
  const { expect, admin, nameServers, values, producer } = await worldOf(await cluster(), context);
  const run = unique("shop");
  for (const name of NAMES)
    for (const prefix of ["", "%RETRY%"]) await admin.topics.create(`${prefix}${run}-${name}`, { queues: 1 });
  await producer.send(`${run}-pulled`, "by hand");
  const shop = startSpringProgram(classPath, await tempFolder(), {
    run,
    "rocketmq.name-server": nameServers,
    "rocketmq.producer.group": run,
    "rocketmq.producer.send-message-timeout": "30000",
    "rocketmq.pull-consumer.group": `${run}-pulled`,
    "rocketmq.pull-consumer.topic": `${run}-pulled`,
  });
  context.onTestFinished(() => shop.kill());
  await shop.printed("saw: pulled");

  const seen = () => [...shop.output.matchAll(/^saw: (.*)$/gm)].map(([, what]) => what);
  await expect.poll(() => seen().sort()).toEqual(EXPECTED.toSorted());
  expect(seen().filter((what) => what.startsWith("step"))).toEqual(STEPS);
  await expect.poll(async () => [...new Set(await values(`${run}-transactions`))]).toEqual(["COMMIT", "UNKNOWN"]);
  await expect.poll(() => admin.deadLetters.list(`${run}-failing`)).toMatchObject([{ value: "poison" }]);
});
