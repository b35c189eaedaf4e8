import { startCluster } from "@rocketmq-ts/embedded";
import { afterAll } from "vitest";
import { QUICK_BROKER, type Addresses } from "../../e2e/behaviour/world.ts";
import { sharedCluster, VERSIONS } from "./fixtures.ts";

export const NEWEST = VERSIONS.at(-1);

let ours: ReturnType<typeof startCluster> | undefined;
afterAll(async () => (await ours)?.close());

/** This test file's one cluster of our servers. */
export async function ourCluster(): Promise<Addresses> {
  const { nameServers, brokers } = await (ours ??= startCluster({
    broker: { ...QUICK_BROKER, enableRemoteConfigUpdate: true },
  }));
  return { nameServers, brokerAddresses: brokers.map(({ address }) => address) };
}

/** For tests that must come out the same on our servers and on the Apache release that ours behave as. */
export const BOTH_SERVERS = [
  { servers: "our servers", cluster: ourCluster },
  { servers: `Apache ${NEWEST}`, cluster: () => sharedCluster(NEWEST, { config: QUICK_BROKER }) },
];
