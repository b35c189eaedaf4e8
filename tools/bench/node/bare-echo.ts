// A plain Node loop: frames with JSON headers, and no deadline, limit, hook or check of its input.
import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import type { Timing } from "../row.ts";
import { runWindow, type Load } from "./window.ts";

/** Gives the function that sends a frame. Frames sent in one turn go in one write. */
function frames(socket: Socket, onFrame: (opaque: number, body: Buffer) => void) {
  let rest: Buffer = Buffer.alloc(0);
  let out: Buffer[] = [];
  socket
    .setNoDelay()
    .on("error", () => undefined)
    .on("data", (chunk: Buffer) => {
      const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
      let at = 0;
      for (let end; at + 4 <= bytes.length && (end = at + 4 + bytes.readInt32BE(at)) <= bytes.length; at = end) {
        const bodyAt = at + 8 + bytes.readInt32BE(at + 4);
        onFrame(JSON.parse(bytes.toString("utf8", at + 8, bodyAt)).opaque, bytes.subarray(bodyAt, end));
      }
      rest = bytes.subarray(at);
    });
  const flush = () => {
    socket.write(Buffer.concat(out));
    out = [];
  };
  return (code: number, flag: number, opaque: number, body: Buffer) => {
    const header = JSON.stringify({
      code,
      flag,
      language: "OTHER",
      opaque,
      serializeTypeCurrentRPC: "JSON",
      version: 0,
    });
    const head = Buffer.allocUnsafe(8 + header.length);
    head.writeInt32BE(4 + header.length + body.length);
    head.writeInt32BE(head.write(header, 8), 4);
    if (out.push(head, body) === 2) process.nextTick(flush);
  };
}

export async function serve({ port }: { port: number }): Promise<void> {
  const server = createServer((socket) => {
    const send = frames(socket, (opaque, body) => send(0, 1, opaque, body));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
}

export function call({ address, bodyBytes, ...load }: Load & { address: string; bodyBytes: number }): Promise<Timing> {
  const socket = connect(Number(address.split(":")[1]), "127.0.0.1");
  const waiting = new Map<number, (body: Buffer) => void>();
  const send = frames(socket, (opaque, body) => {
    waiting.get(opaque)?.(body);
    waiting.delete(opaque);
  });
  return runWindow(load, async (index) => {
    const body = Buffer.allocUnsafe(bodyBytes).fill(0);
    body.writeInt32BE(index);
    send(10086, 0, index, body);
    if (!body.equals(await new Promise<Buffer>((resolve) => waiting.set(index, resolve))))
      throw new Error(`Call ${index} was not echoed`);
  }).finally(() => socket.destroy());
}
