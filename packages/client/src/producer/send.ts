import type { CallOptions as RequestOptions } from "@rocketmq-ts/remoting";
import { onAbort } from "@rocketmq-ts/remoting";
import { withAdvice } from "../cluster/failures.ts";
import { aborted, RocketMQError, SendError } from "../errors.ts";
import type { PlacementOptions, Receipt } from "./types.ts";

/** One message, encoded. */
export interface Entry {
  readonly id: string;
  readonly flag: number;
  properties: string;
  body: Buffer;
}

/** How a send may travel. */
export interface Manner extends PlacementOptions {
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
  readonly oneway?: boolean;
  /** Delayed, or half of a transaction. */
  readonly parked?: boolean;
  /** It must not share a request. */
  readonly alone?: boolean;
  /** It is an answer to a request. */
  readonly isReply?: boolean;
  readonly sysFlag?: number;
  /** Runs before each attempt, and may refuse the broker. */
  readonly before?: ((address: string, options: RequestOptions) => Promise<unknown>) | undefined;
}

export type Settle = (...result: [error: SendError] | [error: undefined, receipts: Receipt[]]) => void;

/** One call of `send` or `sendBatch`, from the call to its result. Its entries are stored together. */
export class Send {
  readonly entries: readonly Entry[];
  readonly manner: Manner;
  readonly deadlineMs: number;
  sysFlag: number;
  /** An estimate of what its records take. */
  sizeBytes = 0;
  /** False while a body is being encoded or compressed. */
  ready = false;
  alone: boolean;
  /** Attempts that reached a broker. */
  attempts = 0;
  /** A request of its own ends at the send's deadline and signal, and knows whether it was written. */
  flight: "own" | "shared" | undefined;
  /** Whether an attempt went unanswered. */
  mayBeStored = false;
  lastFailure: RocketMQError | undefined;
  /** Why it must not be tried again. */
  doom: RocketMQError | undefined;
  /** The next send that must not be stored unless this one is. */
  follower: Send | undefined;
  settled = false;
  /** For the one that holds it in order. */
  onSettled: (() => void) | undefined;
  readonly #settle: Settle;
  readonly #timer: NodeJS.Timeout;
  readonly #stopWatching: (() => void) | undefined;

  constructor(entries: readonly Entry[], manner: Manner, settle: Settle) {
    const { timeoutMs, signal } = manner;
    this.entries = entries;
    this.manner = manner;
    this.deadlineMs = performance.now() + timeoutMs;
    this.sysFlag = manner.sysFlag ?? 0;
    this.alone = manner.alone ?? false;
    this.#settle = settle;
    this.#timer = setTimeout(Send.#expire, timeoutMs, this);
    this.#stopWatching = signal && onAbort(signal, () => this.giveUp(aborted(signal)));
  }

  static #expire(send: Send): void {
    send.giveUp(send.flight ? undefined : send.lastFailure);
  }

  succeed(receipts: Receipt[]): void {
    if (this.#end()) this.#settle(undefined, receipts);
  }

  /** Fails it now, unless a request of its own is about to say more exactly how it ended. Default: it timed out. */
  giveUp(reason?: RocketMQError): void {
    if (this.settled) return;
    reason ??= new RocketMQError(
      "TIMEOUT",
      withAdvice("TIMEOUT", `The send timed out after ${this.manner.timeoutMs} ms`),
      {
        cause: this.lastFailure,
      },
    );
    if (this.flight === "own") this.doom ??= reason;
    else this.fail(reason);
  }

  /** Fails it, and the sends that wait behind it with its key. With a receipt, it was stored but not confirmed. */
  fail(reason: RocketMQError, receipt?: Receipt): void {
    this.#failAlone(reason, receipt);
    if (!this.follower) return;
    const message = `An earlier send to the same place failed, so this one was held back: ${reason.message}`;
    const blocked = new RocketMQError("EARLIER_SEND_FAILED", message, { cause: reason });
    for (let next: Send | undefined = this.follower; next && !next.settled; next = next.follower) {
      if (next.flight) next.doom ??= blocked;
      else next.#failAlone(blocked);
    }
  }

  #failAlone(reason: RocketMQError, receipt?: Receipt): void {
    if (!this.#end()) return;
    const unanswered = this.mayBeStored || this.flight !== undefined;
    this.#settle(new SendError(reason, receipt ? "unconfirmed" : unanswered ? "unknown" : "not-stored", receipt));
  }

  #end(): boolean {
    if (this.settled) return false;
    this.settled = true;
    clearTimeout(this.#timer);
    this.#stopWatching?.();
    this.onSettled?.();
    return true;
  }
}
