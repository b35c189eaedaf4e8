import { expect, test } from "vitest";
import { MAX_FRAME_BYTES, RemotingCommand, RequestError } from "../src/index.ts";
import { ECHO, failure, gate, rawPeer, request, startClient, startServer } from "./support/peers.ts";

test("an unknown code is answered 3, until there is a default processor", async () => {
  const { server, address } = await startServer();
  const client = startClient();
  expect(await client.invokeSync(address, request(9999))).toMatchObject({
    code: 3,
    remark: "request type 9999 not supported",
  });
  server.registerDefaultProcessor(({ code }) => RemotingCommand.createResponseCommand(0, `got ${code}`));
  expect((await client.invokeSync(address, request(9999))).remark).toBe("got 9999");
});

test("a processor that fails is answered 1, and only its own side learns why", async () => {
  const { server, address, errors } = await startServer();
  const client = startClient();
  server.registerProcessor(7, () => Promise.reject(new Error("/secret/path")));
  server.registerProcessor(8, () => RemotingCommand.createResponseCommand(0, "", {}, Buffer.alloc(MAX_FRAME_BYTES)));
  expect(await client.invokeSync(address, request(7))).toMatchObject({
    code: 1,
    remark: "Request 7 failed in its processor",
  });
  expect(errors[0].message).toContain("/secret/path");
  expect(await client.invokeSync(address, request(8))).toMatchObject({
    code: 1,
    remark: expect.stringContaining("too large"),
  });
});

test("a full processor answers 2, runs its backlog in order, and holds up no other", async () => {
  const { server, address } = await startServer();
  const client = startClient();
  const slow = gate();
  const started: string[] = [];
  const processor = ({ body }) => (started.push(body.toString()), slow.opened);
  server.registerProcessor(7, processor, { concurrency: 2, maxQueued: 2 });
  const calls = [..."abcde"].map((body) => client.invokeSync(address, request(7, body)));
  expect(await calls[4]).toMatchObject({ code: 2, remark: expect.stringMatching(/^\[OVERLOAD]/) });
  expect((await client.invokeSync(address, request(ECHO))).code).toBe(0);
  expect(started).toEqual([..."ab"]);
  slow.open();
  expect((await Promise.all(calls)).map(({ code }) => code)).toEqual([0, 0, 0, 0, 2]);
  expect(started).toEqual([..."abcd"]);
});

test("a parked request gives its permit back and counts against its own limit", async () => {
  const { server, address } = await startServer();
  const client = startClient();
  const poll = gate();
  server.registerProcessor(7, (_request, context) => (context.park(), poll.opened), {
    concurrency: 1,
    maxQueued: 0,
    maxParked: 3,
  });
  const calls = Array.from({ length: 4 }, () => client.invokeSync(address, request(7)));
  expect((await calls[3]).remark).toMatch(/3 requests of code 7 are already held/);
  poll.open();
  expect((await Promise.all(calls)).map(({ code }) => code)).toEqual([0, 0, 0, 2]);
  expect((await client.invokeSync(address, request(7))).code).toBe(0);
});

test("one-way requests and stray replies get no answer, and any opaque is echoed", async () => {
  const { port } = await startServer();
  const { socket, received } = await rawPeer(port);
  const commands = [
    request(ECHO).markOnewayRPC(),
    request(9999).markOnewayRPC(),
    RemotingCommand.createResponseCommand(0),
    Object.assign(request(ECHO), { opaque: -5 }),
  ];
  socket.write(Buffer.concat(commands.map((command) => command.encode())));
  await expect.poll(() => received).toMatchObject([{ code: 0, opaque: -5 }]);
});

test("hooks see and change calls on both ends, in order", async () => {
  const trail: string[] = [];
  const hook = (name: string) => ({
    doBeforeRequest(_address, command, { direction }) {
      trail.push(`${name} before ${direction}`);
      command.extFields[name] = "1";
    },
    doAfterResponse: (_address, _command, _response, { direction }) => void trail.push(`${name} after ${direction}`),
  });
  const { address } = await startServer({ hooks: [hook("s")] });
  const client = startClient({ hooks: [hook("a")] });
  client.registerRPCHook(hook("b"));
  expect((await client.invokeSync(address, request(ECHO))).extFields).toEqual({ a: "1", b: "1", s: "1" });
  expect(trail).toEqual([
    "a before outgoing",
    "b before outgoing",
    "s before incoming",
    "s after incoming",
    "a after outgoing",
    "b after outgoing",
  ]);
});

test("a hook that throws refuses the request, or fails the call", async () => {
  const refuse = () => {
    throw new RequestError(16, "denied");
  };
  const { address } = await startServer({ hooks: [{ doBeforeRequest: refuse }] });
  expect(await startClient().invokeSync(address, request(ECHO))).toMatchObject({ code: 16, remark: "denied" });
  for (const hook of [{ doBeforeRequest: refuse }, { doAfterResponse: refuse }]) {
    expect((await failure(startClient({ hooks: [hook] }).invokeSync(address, request(ECHO)))).message).toBe("denied");
  }
});
