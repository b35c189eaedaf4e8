import { expect, test } from "vitest";
import { runChaos } from "./processes/chaos.ts";
import { startServers } from "./processes/servers.ts";
import { report, sized } from "./scale.ts";

test("killed and stopped processes, and a bad network, lose nothing", { timeout: 900_000 }, async () => {
  const { nameServer, broker } = await startServers({ mappedFileSizeCommitLog: 200_000 });
  const verdict = await runChaos(
    nameServer,
    broker,
    sized({ rounds: 1, outageMs: 300 }, { rounds: 2, outageMs: 4000 }),
  );
  report("Real processes, our servers", verdict);
  expect(verdict.faults).toEqual([]);
});
