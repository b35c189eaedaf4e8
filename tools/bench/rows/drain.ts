import type { Round, Row } from "../row.ts";
import { apacheServers, messaging, ourServers, type Steps } from "../sides/messaging.ts";
import { javaWorker, nodeWorker } from "../sides/workers.ts";

async function play({ send, drain }: Steps, round: Round): Promise<void> {
  await send(256);
  await round.timed(drain);
}

export const drain: Row = {
  name: "drain",
  title: "Draining a backlog, 1 KiB, one handler call a message",
  count: 200_000,
  sides: [
    messaging("rocketmq-ts", nodeWorker, ourServers, play),
    messaging("Java on Apache", javaWorker, apacheServers(), play),
  ],
};
