// A plain Node loop: frames with JSON headers, and no deadline, limit, hook or check of its input.
import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import type { Timing } from "../row.ts";
import { runWindow, type Load } from "./window.ts";

/** Leaving in parts of this size lets both ends work at once. */
const FLUSH_BYTES = 16 * 1024;

/** Gives the function that sends a frame. Frames gather until `FLUSH_BYTES`, or the end of the tick. */
function frames(socket: Socket, onFrame: (opaque: number, body: Buffer) => void) {
  let rest: Buffer = Buffer.alloc(0);
  let out = Buffer.allocUnsafe(2 * FLUSH_BYTES);
  let filled = 0;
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
    if (filled === 0) return;
    socket.write(out.subarray(0, filled));
    out = Buffer.allocUnsafe(2 * FLUSH_BYTES);
    filled = 0;
  };
  return (code: number, flag: number, opaque: number, body: Buffer) => {
    const header = `{"code":${code},"flag":${flag},"language":"OTHER","opaque":${opaque},"version":0}`;
    if (filled === 0) process.nextTick(flush);
    out.writeInt32BE(4 + header.length + body.length, filled);
    out.writeInt32BE(out.write(header, filled + 8, "latin1"), filled + 4);
    filled += 8 + header.length + body.copy(out, filled + 8 + header.length);
    if (filled >= FLUSH_BYTES) flush();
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
  // Replies come in order, so the calls in flight are consecutive.
  const waiting = new Array<(body: Buffer) => void>(load.inFlight);
  const send = frames(socket, (opaque, body) => waiting[opaque % waiting.length]?.(body));
  return runWindow(load, async (index) => {
    const body = Buffer.allocUnsafe(bodyBytes).fill(0);
    body.writeInt32BE(index);
    send(10086, 0, index, body);
    if (!body.equals(await new Promise<Buffer>((resolve) => (waiting[index % waiting.length] = resolve))))
      throw new Error(`Call ${index} was not echoed`);
  }).finally(() => socket.destroy());
}
