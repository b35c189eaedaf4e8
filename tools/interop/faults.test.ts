import { expect, onTestFinished, test } from "vitest";
import { runChaos } from "../faults/processes/chaos.ts";
import { report, sized } from "../faults/scale.ts";
import { startApacheCluster } from "./support/apache.ts";
import { NEWEST } from "./support/both-servers.ts";

test(
  `our client loses nothing while Apache ${NEWEST} is killed, stopped and cut off`,
  { timeout: 900_000 },
  async () => {
    const cluster = await startApacheCluster(NEWEST);
    onTestFinished(() => cluster.close());
    const verdict = await runChaos(cluster.nameServer, cluster.brokers[0], { rounds: 1, outageMs: sized(300, 4000) });
    report("Real processes, Apache's servers", verdict);
    expect(verdict.faults).toEqual([]);
  },
);
