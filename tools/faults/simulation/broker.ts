// The real store and the broker's real processors, with requests handed to them directly instead of over a socket.
import { encodeHost, requests, silentLogger } from "@rocketmq-ts/common";
import { RemotingCommand } from "@rocketmq-ts/remoting";
import { openStore } from "@rocketmq-ts/store";
import { BrokerConfig } from "../../../packages/broker/src/config.ts";
import { assemble } from "../../../packages/broker/src/parts.ts";
import { serveAll } from "../../../packages/broker/src/processors/index.ts";
import { Retention } from "../../../packages/broker/src/retention.ts";
import { Service } from "../../../packages/broker/src/service.ts";

const CONFIG = BrokerConfig.from({ fileReservedTime: 1, timerMaxDelaySec: 30 * 86_400 });

/** Stands still until it is moved. Tasks belong to the process that set them, and `reset` drops them. */
export class SimulatedClock {
  #nowMs = 1_800_000_000_000;
  readonly #alarms = new Set<{ dueMs: number; task: () => unknown }>();

  readonly now = () => this.#nowMs;

  at(dueMs: number, task: () => unknown) {
    const alarm = { dueMs, task };
    this.#alarms.add(alarm);
    return () => this.#alarms.delete(alarm);
  }

  /** Jumps, and resolves once all that is then due has run. */
  async jump(ms: number): Promise<void> {
    this.#nowMs += ms;
    for (let due; (due = [...this.#alarms].filter(({ dueMs }) => dueMs <= this.#nowMs)).length > 0;) {
      await Promise.all(due.map((alarm) => this.#alarms.delete(alarm) && alarm.task()));
    }
  }

  reset(): void {
    this.#alarms.clear();
  }
}

export async function startSimulatedBroker(disk, clock: SimulatedClock, segmentBytes: number) {
  const logger = silentLogger;
  const store = await openStore({
    directory: "/store",
    disk,
    clock,
    segmentBytes,
    tailCacheBytes: 0,
    reserveBytes: 64,
    logger,
  });
  const processors = new Map();
  const server = { registerProcessor: (definition, processor) => processors.set(definition, processor) };
  const storeHost = encodeHost({ host: "127.0.0.1", port: 10_911 });
  const parts = assemble(
    { server, service: new Service(server, undefined, logger), store, clock, logger, storeHost },
    CONFIG,
  );
  serveAll(parts);
  const retention = new Retention(parts, CONFIG);
  const connection = {
    remoteHost: "127.0.0.1",
    remotePort: 1,
    unwrittenBytes: 0,
    holdReading: () => () => undefined,
    destroy: () => undefined,
  };
  let failed = false;
  store.on("failure", () => (failed = true));

  return {
    /** A broker whose store has failed has cut its connections, so no answer of its is heard. */
    hasFailed: () => failed,
    store,
    async ask(name: string, header = {}, body = undefined) {
      const definition = requests[name];
      const command = definition.createRequest({ header, body });
      const result = await processors.get(definition)(definition.readRequest(command), {
        connection,
        park: () => undefined,
      });
      return definition.readReply(result instanceof RemotingCommand ? result : definition.createReply(result, command));
    },
    async stop() {
      parts.transactions.stop();
      await Promise.allSettled([retention.stop(), parts.timers.stop()]);
      await store.close().catch(() => undefined);
      clock.reset();
    },
  };
}
