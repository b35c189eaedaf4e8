import { reservePort } from "../../interop/support/ports.ts";
import type { Side } from "../row.ts";
import type { StartWorker } from "./workers.ts";

/** A client that calls an echo server of the same make in another process, and checks every reply. */
export function echoing(label: string, startWorker: StartWorker, work: { bodyBytes: number; inFlight: number }): Side {
  return {
    label,
    async start(own) {
      const [server, client] = [await own(startWorker()), await own(startWorker())];
      const reservation = await reservePort();
      await server.channel.call("echoServer", { port: reservation.port });
      reservation.release();
      const address = `127.0.0.1:${reservation.port}`;
      return {
        pids: [server.pid, client.pid],
        run: (round) => round.timed(() => client.channel.call("echo", { address, count: round.count, ...work })),
      };
    },
  };
}
