export async function nameServer(): Promise<string> {
  const { startNameServer } = await import("@rocketmq-ts/namesrv");
  return (await startNameServer({ listenPort: 0 })).address;
}

export async function broker({
  nameServers,
  dataDir,
  unsynced,
}: {
  nameServers: string;
  dataDir: string;
  unsynced: boolean;
}): Promise<string> {
  const { startBroker } = await import("@rocketmq-ts/broker");
  const config = { namesrvAddr: nameServers, storePathRootDir: dataDir, listenPort: 0 };
  return (await startBroker(unsynced ? { ...config, flushDiskType: "ASYNC_FLUSH" } : config)).address;
}
