import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";
import { FrameDecoder, RemotingClient, RemotingCommand, RemotingServer } from "../../src/index.ts";

export const ECHO = 1;
export const HANG = 2;

export const request = (code: number, body: string | Buffer = "", fields = {}) =>
  RemotingCommand.createRequestCommand(code, fields, Buffer.from(body));

/** The error that a call rejects with. */
export const failure = (call: Promise<unknown>) =>
  call.then(
    () => Promise.reject(new Error("The call succeeded")),
    (error) => error,
  );

export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

/** A server that echoes `ECHO` and never answers `HANG`. */
export async function startServer(options = {}, listen = {}) {
  const errors: Error[] = [];
  const hung: RemotingCommand[] = [];
  const server = new RemotingServer({ onError: (error) => errors.push(error), ...options });
  onTestFinished(() => server.destroy());
  server.registerProcessor(ECHO, ({ extFields, body }) =>
    RemotingCommand.createResponseCommand(0, undefined, extFields, body),
  );
  server.registerProcessor(HANG, (command) => new Promise(() => hung.push(command)));
  return { server, errors, hung, ...(await server.listen(listen)) };
}

export function startClient(options = {}) {
  const client = new RemotingClient({ timeoutMs: 30_000, ...options });
  onTestFinished(() => client.destroy());
  return client;
}

/** A bare socket, with the commands that it has received. */
export async function rawPeer(port: number) {
  const socket = connect(port, "127.0.0.1").on("error", () => {});
  onTestFinished(() => void socket.destroy());
  const decoder = new FrameDecoder();
  const received: RemotingCommand[] = [];
  socket.on("data", (chunk) => received.push(...decoder.push(chunk)));
  const closed = new Promise((resolve) => socket.once("close", resolve));
  await once(socket, "connect");
  return { socket, received, closed };
}

export async function rawServer(onSocket: (socket: Socket) => void) {
  const sockets: Socket[] = [];
  const server = createServer((socket) => {
    sockets.push(socket.on("error", () => {}));
    onSocket(socket);
  });
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { sockets, address: `127.0.0.1:${server.address().port}` };
}

/** Passes bytes to `port`. After `stall`, its present connections pass nothing and stay open. */
export async function startRelay(port: number) {
  const relay = await rawServer((socket) => {
    const upstream = connect(port, "127.0.0.1").on("error", () => {});
    socket.on("close", () => upstream.destroy());
    socket.pipe(upstream).pipe(socket);
  });
  return { ...relay, stall: () => relay.sockets.forEach((socket) => socket.unpipe().pause()) };
}
