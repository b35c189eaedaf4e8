// Takes the README's picture, of a console over a busy cluster: node tools/picture.mjs [PATH OF CHROMIUM]
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startConsole } from "@rocketmq-ts/console";
import { startCluster } from "@rocketmq-ts/embedded";
import { chromium } from "playwright-core";

const RATES = { orders: 90, payments: 55, shipments: 25, "audit-log": 12 };
const GROUPS = { ledger: "orders", "search-index": "orders", fraud: "payments", couriers: "shipments" };
const TICKS = 450;

const cluster = await startCluster({ brokers: 2, topics: Object.keys(RATES) });
const mq = await cluster.connect();
const consumers = {};
for (const [group, topic] of Object.entries(GROUPS))
  consumers[group] = await mq.consume(topic, { group }, () => undefined);
const server = await startConsole(mq, { port: 0 });
const browser = await chromium.launch({ executablePath: process.argv[2] ?? "/usr/bin/chromium" });
const page = await browser.newPage({ viewport: { width: 1280, height: 830 }, colorScheme: "dark" });
await page.goto(server.url);

const producer = await mq.producer();
for (let tick = 0; tick < TICKS; tick++) {
  if (tick === TICKS * 0.4) consumers["search-index"].pause();
  for (const [topic, rate] of Object.entries(RATES)) {
    for (let n = 0; n < rate * (1.3 + Math.sin(tick / 45)); n++) void producer.send(topic, JSON.stringify({ tick, n }));
  }
  await sleep(100);
}
await page.screenshot({ path: fileURLToPath(new URL("../docs/console.png", import.meta.url)) });
await Promise.all([browser.close(), server.close()]);
await cluster.close();
