// The least that Node must do to store and deliver messages: no header, id, offset, index, deadline or check of input.
// Bodies have one size, each gets the one checksum that Apache's record has, and a write group is a synced append.
import { once } from "node:events";
import { constants } from "node:fs";
import { open } from "node:fs/promises";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { Client } from "./clients.ts";

const BODY_BYTES = 1024;
const BATCH = 64;
const GROUP_BYTES = 8 * 2 ** 20;
const READ_BYTES = 2 ** 20;

/** A connection opens with "send TOPIC" or "read TOPIC". A sender then waits for one byte. */
export async function serve({ dataDir }: { dataDir: string }): Promise<string> {
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on("error", () => undefined);
    socket.once("data", (line) => {
      const [verb, topic = ""] = line.toString().split(" ");
      void (verb === "send" ? store : deliver)(socket, join(dataDir, topic));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return String((server.address() as AddressInfo).port);
}

/** Answers with a byte for each message that is on disk. */
async function store(socket: Socket, path: string): Promise<void> {
  const file = await open(path, constants.O_WRONLY | constants.O_CREAT | constants.O_DSYNC);
  let [group, spare] = [Buffer.alloc(GROUP_BYTES), Buffer.alloc(GROUP_BYTES)];
  let filled = 0;
  let writing = false;
  async function write(): Promise<void> {
    for (let count; (count = Math.floor(filled / BODY_BYTES)) > 0;) {
      filled = group.copy(spare, 0, count * BODY_BYTES, filled);
      [group, spare] = [spare, group];
      await file.write(spare, 0, count * BODY_BYTES);
      socket.write(Buffer.allocUnsafe(count));
    }
    writing = false;
  }
  socket.on("close", () => void file.close());
  socket.on("data", (chunk: Buffer) => {
    let at = filled - (filled % BODY_BYTES);
    filled += chunk.copy(group, filled);
    for (; at + BODY_BYTES <= filled; at += BODY_BYTES) crc32(group.subarray(at, at + BODY_BYTES));
    if (!writing) setImmediate(write);
    writing = true;
  });
  socket.write("+");
}

async function deliver(socket: Socket, path: string): Promise<void> {
  await using file = await open(path);
  let [ready, next] = [Buffer.alloc(READ_BYTES), Buffer.alloc(READ_BYTES)];
  for (let { bytesRead } = await file.read(ready); bytesRead > 0; [ready, next] = [next, ready]) {
    const written = new Promise((resolve) => socket.write(ready.subarray(0, bytesRead), resolve));
    [{ bytesRead }] = await Promise.all([file.read(next), written]);
  }
}

export async function bareClient(port: string): Promise<Client> {
  let sender: { topic: string; socket: Socket; send: (body: Buffer) => Promise<unknown> } | undefined;
  const dial = (line: string) => {
    const socket = connect({ port: Number(port), host: "127.0.0.1", noDelay: true });
    socket.write(line);
    return socket;
  };
  return {
    send(topic, body) {
      if (sender?.topic !== topic) {
        sender?.socket.destroy();
        const socket = dial(`send ${topic}`);
        sender = { topic, socket, send: sendingOn(socket) };
      }
      return sender.send(body);
    },
    async consume(topic, handle) {
      let rest: Buffer = Buffer.alloc(0);
      const socket = dial(`read ${topic}`).on("data", (chunk: Buffer) => {
        let at = rest.length > 0 ? BODY_BYTES - rest.length : 0;
        if (at > chunk.length) return void (rest = Buffer.concat([rest, chunk]));
        if (at > 0) handle(Buffer.concat([rest, chunk], BODY_BYTES));
        for (; at + BODY_BYTES <= chunk.length; at += BODY_BYTES) handle(chunk.subarray(at, at + BODY_BYTES));
        rest = chunk.subarray(at);
      });
      return { close: async () => void socket.destroy() };
    },
  };
}

function sendingOn(socket: Socket): (body: Buffer) => Promise<unknown> {
  const waiting: ((value: unknown) => void)[] = [];
  const spares: Buffer[] = [];
  let batch: Buffer = Buffer.alloc(BATCH * BODY_BYTES);
  let filled = 0;
  const flush = () => {
    if (filled === 0) return;
    const sent = batch;
    socket.write(sent.subarray(0, filled), () => spares.push(sent));
    batch = spares.pop() ?? Buffer.alloc(BATCH * BODY_BYTES);
    filled = 0;
  };
  // The first line must arrive alone.
  socket.cork();
  socket.once("data", () => {
    socket.on("data", ({ length }: Buffer) => waiting.splice(0, length).forEach((resolve) => resolve(undefined)));
    socket.uncork();
  });
  return (body) => {
    if (filled === 0) process.nextTick(flush);
    filled += body.copy(batch, filled);
    if (filled === batch.length) flush();
    return new Promise((resolve) => waiting.push(resolve));
  };
}
