import type { Connection } from "@rocketmq-ts/remoting";
import type { Store } from "@rocketmq-ts/store";

const MAX_UNSTORED_SENDS = 16_384;

/** Slows senders through TCP while the disk is behind. A refusal instead would lose one-way sends and reorder others. */
export class SendGate {
  /** Requests that wait for their sync. */
  waiting = 0;
  readonly #store: Store;
  readonly #held = new Map<Connection, () => void>();

  constructor(store: Store) {
    this.#store = store;
    store.on("pressure", () => this.#release());
  }

  /** Counts a request until `stored` settles, and gives `reply` then. */
  pass<T>(connection: Connection, stored: Promise<unknown>, reply: T): Promise<T> {
    this.waiting++;
    if (this.#isShut && !this.#held.has(connection)) this.#held.set(connection, connection.holdReading());
    return stored.then(
      () => {
        this.waiting--;
        this.#release();
        return reply;
      },
      (error: unknown) => {
        // The message may be there after a restart. Any reply code would say that it is not.
        connection.destroy();
        throw error;
      },
    );
  }

  get #isShut(): boolean {
    return this.waiting >= MAX_UNSTORED_SENDS || this.#store.underPressure;
  }

  #release(): void {
    if (this.#held.size === 0 || this.#isShut) return;
    for (const release of this.#held.values()) release();
    this.#held.clear();
  }
}
