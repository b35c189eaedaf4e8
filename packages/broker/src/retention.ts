import type { Clock, Logger } from "@rocketmq-ts/common";
import type { Store } from "@rocketmq-ts/store";
import type { BrokerConfig } from "./config.ts";
import type { Timers } from "./parked/timers.ts";
import type { Transactions } from "./parked/transactions.ts";

const HOUR_MS = 3_600_000;
const CHECK_MS = 1000;

export interface RetentionParts {
  readonly store: Store;
  readonly timers: Timers;
  readonly transactions: Transactions;
  readonly clock: Clock;
  readonly logger: Logger;
}

export function describeRetention({ fileReservedTime, maxStoreBytes }: BrokerConfig): string {
  const limits = [
    ...(fileReservedTime === undefined ? [] : [`${fileReservedTime} h`]),
    ...(maxStoreBytes === undefined ? [] : [`${maxStoreBytes} bytes`]),
  ];
  return limits.length === 0 ? "keep everything" : limits.join(" or ");
}

/** Deletes the start of the log by age or size. Pending timers and undecided transactions are copied forward first. */
export class Retention {
  readonly #parts: RetentionParts;
  readonly #config: BrokerConfig;
  readonly #timer: NodeJS.Timeout | undefined;
  #cancelAgeCheck: (() => void) | undefined;
  #running: Promise<void> = Promise.resolve();
  #stopped = false;
  /** Size cuts nothing until the log has grown by as much as was last copied, or timers over the limit would be copied for ever. */
  #sizeCountsFrom = 0;
  #checkedAt = -1;

  constructor(parts: RetentionParts, config: BrokerConfig) {
    this.#parts = parts;
    this.#config = config;
    if (config.fileReservedTime !== undefined) this.#checkAge(0);
    if (config.maxStoreBytes !== undefined) this.#timer = setInterval(() => this.#checkSize(), CHECK_MS);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearInterval(this.#timer);
    this.#cancelAgeCheck?.();
    await this.#running;
  }

  #checkAge(delayMs: number): void {
    const { clock } = this.#parts;
    this.#cancelAgeCheck = clock.at(clock.now() + delayMs, () => {
      this.#checkAge(HOUR_MS / 6);
      return this.#run();
    });
  }

  #checkSize(): void {
    const { maxPhysicalOffset } = this.#parts.store;
    if (maxPhysicalOffset !== this.#checkedAt) void this.#run();
    this.#checkedAt = maxPhysicalOffset;
  }

  #run(): Promise<void> {
    const report = (err: unknown) => this.#parts.logger.error({ err }, "Retention failed, and will be tried again");
    return (this.#running = this.#running.then(() => (this.#stopped ? undefined : this.#cut())).catch(report));
  }

  async #cut(): Promise<void> {
    const { store, timers, transactions, clock, logger } = this.#parts;
    const { fileReservedTime, maxStoreBytes } = this.#config;
    const cut = await store.findCut({
      storedBefore: fileReservedTime === undefined ? undefined : clock.now() - fileReservedTime * HOUR_MS,
      keepBytes: store.maxPhysicalOffset >= this.#sizeCountsFrom ? maxStoreBytes : undefined,
      notPast: await timers.pinnedFrom(),
    });
    if (!cut) return;
    const copiedBytes = await timers.evacuate(cut);
    if (copiedBytes === undefined) return;
    await transactions.evacuate(cut);
    const freedBytes = cut.position - store.minPhysicalOffset;
    await store.cut(cut);
    this.#sizeCountsFrom = store.maxPhysicalOffset + copiedBytes;
    logger.info({ freedBytes, copiedBytes }, "Retention deleted the oldest part of the log");
  }
}
