import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { startCluster } from "@rocketmq-ts/embedded";
import { expect, test } from "vitest";
import { ADMINISTRATOR, PLAIN_ACL } from "../e2e/behaviour/world.ts";
import { tempFolder } from "../e2e/support/files.ts";
import { sharedPeer, VERSIONS } from "./support/fixtures.ts";

const credentials = { accessKey: "billing-app", secretKey: "billing-secret" };
const ACCOUNTS = `${PLAIN_ACL}- accessKey: billing-app
  secretKey: billing-secret
  topicPerms: [orders=PUB|SUB]
  groupPerms: [billing=SUB]
`;

test.for([...VERSIONS, "go"])("our broker holds the signed requests of the client %s to its account", async (kind) => {
  const aclFile = join(await tempFolder(), "plain_acl.yml");
  await writeFile(aclFile, ACCOUNTS);
  const broker = { aclEnable: true, aclFile };
  await using cluster = await startCluster({
    topics: ["orders", "payroll"],
    broker,
    client: { credentials: ADMINISTRATOR },
  });
  const { nameServers } = cluster;
  const peer = await sharedPeer(kind);

  await using producer = await peer.producer({ nameServers, group: "checkout", credentials });
  await producer.send("orders", "签名", { tag: "t", keys: ["k"] });
  await producer.sendBatch("orders", [{ body: "a" }, { body: "b" }]);
  await expect(producer.sendBatch("payroll", [{ body: "a" }, { body: "b" }])).rejects.toThrow();
  await using stranger = await peer.producer({ nameServers, group: "stranger" });
  await expect(stranger.send("orders", "unsigned")).rejects.toThrow();

  await using consumer = await peer.consume("orders", { nameServers, group: "billing", credentials });
  await expect.poll(() => consumer.texts().sort()).toEqual(["a", "b", "签名"]);
  expect([(await cluster.read("orders")).length, await cluster.read("payroll")]).toEqual([3, []]);
});
