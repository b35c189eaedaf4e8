export async function nameServer(): Promise<string> {
  const { startNameServer } = await import("@rocketmq-ts/namesrv");
  return (await startNameServer({ listenPort: 0 })).address;
}

export async function broker({ nameServers, dataDir }: { nameServers: string; dataDir: string }): Promise<string> {
  const { startBroker } = await import("@rocketmq-ts/broker");
  return (await startBroker({ namesrvAddr: nameServers, storePathRootDir: dataDir, listenPort: 0 })).address;
}
