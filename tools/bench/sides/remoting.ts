import { reservePort } from "../../interop/support/ports.ts";
import type { Own, Side } from "../row.ts";
import { nodeWorker, type StartWorker } from "./workers.ts";

/** A client that calls an echo server of the same make in another process, and checks every reply. */
export function echoing(
  label: string,
  startWorker: StartWorker,
  work: { bodyBytes: number; inFlight: number; bare?: boolean },
): Side {
  return {
    label,
    async start(own) {
      const [server, client] = [await own(startWorker()), await own(startWorker())];
      const reservation = await reservePort();
      await server.channel.call("echoServer", { port: reservation.port, bare: work.bare });
      reservation.release();
      const address = `127.0.0.1:${reservation.port}`;
      return {
        pids: [server.pid, client.pid],
        run: (round) => round.timed(() => client.channel.call("echo", { address, count: round.count, ...work })),
      };
    },
  };
}

/** One load generator, ours, against either name server. */
export function lookingUp(label: string, startServer: (own: Own) => Promise<{ address: string; pid: number }>): Side {
  return {
    label,
    async start(own) {
      const [{ address, pid }, client] = [await startServer(own), await own(nodeWorker())];
      const work = { address, topics: 1000, inFlight: 256 };
      return {
        pids: [pid, client.pid],
        run: (round) => round.timed(() => client.channel.call("routes", { ...work, count: round.count })),
      };
    },
  };
}
