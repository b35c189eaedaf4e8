import { NestFactory } from "@nestjs/core";
import { startCluster } from "@rocketmq-ts/embedded";
import { expect, test } from "vitest";
import { AppModule, Signups, signups } from "./src/app.ts";

test("a signup is welcomed once, across a restart of the application", async () => {
  await using cluster = await startCluster({ topics: [signups] });
  const welcomed = [];
  const module = AppModule.with(
    { nameServers: cluster.nameServers },
    { welcome: async (email) => void welcomed.push(email) },
  );
  for (const email of ["a@example.com", "b@example.com"]) {
    const app = await NestFactory.createApplicationContext(module, { logger: false, abortOnError: false });
    await app.get(Signups).register(email);
    await expect.poll(() => welcomed).toContain(email);
    await app.close();
  }
  expect(welcomed).toEqual(["a@example.com", "b@example.com"]);
});
