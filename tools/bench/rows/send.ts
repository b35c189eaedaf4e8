import type { Round, Row } from "../row.ts";
import { apacheServers, messaging, ourServers, type Steps } from "../sides/messaging.ts";
import { javaWorker, nodeWorker } from "../sides/workers.ts";

async function play({ send, drain }: Steps, round: Round): Promise<void> {
  await round.timed(() => send(256));
  await drain();
}

export const send: Row = {
  name: "send",
  title: "Acknowledged sends, 1 KiB, 256 in flight",
  count: 200_000,
  sides: [
    messaging("rocketmq-ts, synced", nodeWorker, ourServers, play),
    messaging("Java on Apache, unsynced", javaWorker, apacheServers(), play),
  ],
};
