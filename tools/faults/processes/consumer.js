// A member of a group that prints each message once it has handled it. Arguments: topic, group.
import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@rocketmq-ts/client";

const [topic, group] = process.argv.slice(2);
const relays = JSON.parse(process.env.RELAYS);
const mq = await connect({ resolveAddress: (address) => relays[address], onError: () => undefined });
await mq.consume(topic, { group }, async ({ value, queue, queueOffset, storeTimestamp }) => {
  // Handlers finish out of order, so a commit that ran ahead would lose messages in a crash.
  await sleep(Math.random() * 10);
  const place = { queue: `${queue.brokerName}/${queue.queueId}`, offset: queueOffset, storedMs: storeTimestamp };
  writeSync(1, `${JSON.stringify({ id: value.trim(), body: value, ...place })}\n`);
});
writeSync(2, "consuming\n");
