import { startCluster } from "@rocketmq-ts/embedded";
import { userPath } from "../io/paths.ts";
import { print } from "../io/terminal.ts";
import { describeBroker, Lifetime, serverLogger } from "./running.ts";

export interface DevFlags {
  port: number;
  brokerPort: number;
  dataDir: string;
  ephemeral?: boolean | undefined;
  logLevel: string;
}

export async function runDev({ port, brokerPort, dataDir, ephemeral, logLevel }: DevFlags): Promise<void> {
  const lifetime = new Lifetime();
  await using cluster = await startCluster({
    port,
    brokerPort,
    dataDir: ephemeral ? undefined : userPath(dataDir),
    logger: serverLogger(logLevel),
    broker: { onFailure: lifetime.fail },
  });
  const brokers = await Promise.all(
    cluster.brokers.flatMap(({ running }) => (running ? [describeBroker(running)] : [])),
  );
  await print(`The development cluster boot success. nameServers=${cluster.nameServers} broker ${brokers.join(" ")}`);
  await lifetime.ended();
}
