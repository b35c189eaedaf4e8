import { RemotingClient, RemotingCommand, RemotingServer } from "@rocketmq-ts/remoting";
import type { Timing } from "../row.ts";
import { runWindow, type Load } from "./window.ts";

const ECHO = 10086;
const client = new RemotingClient({ timeoutMs: 30_000 });

export async function serve({ port }: { port: number }): Promise<void> {
  const server = new RemotingServer();
  server.registerProcessor(ECHO, ({ body }) => RemotingCommand.createResponseCommand(0, undefined, undefined, body));
  await server.listen({ port });
}

export function call({ address, bodyBytes, ...load }: Load & { address: string; bodyBytes: number }): Promise<Timing> {
  return runWindow(load, async (index) => {
    const body = Buffer.allocUnsafe(bodyBytes).fill(0);
    body.writeInt32BE(index);
    const reply = await client.invokeSync(address, RemotingCommand.createRequestCommand(ECHO, undefined, body));
    if (reply.code !== 0 || !reply.body.equals(body)) throw new Error(`Call ${index} was not echoed (${reply.code})`);
  });
}
