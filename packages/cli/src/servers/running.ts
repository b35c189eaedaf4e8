import { once } from "node:events";
import type { Broker } from "@rocketmq-ts/broker";
import type { Logger, Pairs } from "@rocketmq-ts/common";
import { destination, pino } from "pino";
import { escapeValue } from "properties-file/escape";
import { stopSignal } from "../io/signals.ts";
import { print, printable } from "../io/terminal.ts";

export interface ServerFlags {
  configFile?: string | undefined;
  printConfigItem?: boolean | undefined;
  logLevel: string;
}

export function serverLogger(level: string): Logger {
  // JSON leaves some of the characters that a terminal obeys as they are.
  const hooks = { streamWrite: (line: string) => `${printable(line.trimEnd())}\n` };
  return pino(
    { level, hooks, base: undefined, timestamp: pino.stdTimeFunctions.isoTime },
    destination({ fd: 2, sync: true }),
  );
}

export async function printSettings(pairs: Pairs): Promise<void> {
  for (const [key, value] of pairs) await print(`${key}=${escapeValue(value, true).replaceAll("\\:", ":")}`);
}

export function listIgnored(logger: Logger, keys: readonly string[]): void {
  if (keys.length > 0) logger.warn({ keys }, "These settings mean nothing here, and are ignored");
}

export async function describeBroker({ address, config }: Broker): Promise<string> {
  const { describeRetention } = await import("@rocketmq-ts/broker");
  const { storePathRootDir = "", flushDiskType } = config;
  return `address=${address} data=${storePathRootDir} flush=${flushDiskType} retention=${describeRetention(config)}`;
}

/** A server's life. Make it before the server, so that a signal during the start is not missed. */
export class Lifetime {
  readonly #signal = stopSignal();
  readonly #failed = new AbortController();

  /** Ends the wait with this error. */
  readonly fail = (error: Error): void => this.#failed.abort(error);

  /** Resolves on SIGINT or SIGTERM. */
  async ended(): Promise<void> {
    const signals = [this.#signal, this.#failed.signal];
    if (!signals.some(({ aborted }) => aborted)) await Promise.race(signals.map((signal) => once(signal, "abort")));
    this.#failed.signal.throwIfAborted();
  }
}
