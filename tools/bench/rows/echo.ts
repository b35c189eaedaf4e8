import type { Row } from "../row.ts";
import { echoing } from "../sides/remoting.ts";
import { javaWorker, nodeWorker } from "../sides/workers.ts";

const work = { bodyBytes: 128, inFlight: 256 };

export const echo: Row = {
  name: "echo",
  title: "Remoting echo, 128 B, 256 in flight",
  count: 500_000,
  sides: [echoing("rocketmq-ts", nodeWorker, work), echoing("Apache's remoting", javaWorker, work)],
};
