import { onAbort } from "../abort.ts";
import { timerDelay } from "../timer.ts";
import type { RemotingCommand } from "../wire/command.ts";
import type { Frame } from "../wire/frame.ts";
import type { Outgoing } from "./outbox.ts";

/** Gets an error or else the reply, which a one-way call lacks. Called exactly once. */
export type Settle = (error: Error | undefined, response?: RemotingCommand) => void;

/** A request that we made and that has not ended. */
export interface Call extends Outgoing {
  frame: Frame | undefined;
  readonly opaque: number;
  readonly code: number;
  readonly startMs: number;
  readonly deadlineMs: number;
  readonly settle: Settle;
  unwatch: (() => void) | undefined;
}

/** Bounds how often a stream of timeouts makes the table be scanned. */
const SCAN_GAP_MS = 5;

/** The calls of one connection. One timer serves every deadline, so a call that is answered costs no timer. */
export class CallTable {
  readonly #calls = new Map<number, Call>();
  readonly #onExpired: (calls: Call[]) => void;
  #timer: NodeJS.Timeout | undefined;
  #timerDueMs = Infinity;
  #opaque = 0;

  constructor(onExpired: (calls: Call[]) => void) {
    this.#onExpired = onExpired;
  }

  get size(): number {
    return this.#calls.size;
  }

  /** Wraps within 30 bits: Java drops a connection past int32, and V8 boxes a number past 31 bits. */
  nextOpaque(): number {
    do this.#opaque = (this.#opaque + 1) & 0x3fffffff;
    while (this.#calls.has(this.#opaque));
    return this.#opaque;
  }

  add(call: Call, signal: AbortSignal | undefined, onAborted: (call: Call, signal: AbortSignal) => void): void {
    this.#calls.set(call.opaque, call);
    if (signal) call.unwatch = onAbort(signal, () => onAborted(call, signal));
    if (call.deadlineMs < this.#timerDueMs) this.#arm(call.deadlineMs, call.startMs);
  }

  /** The one way out of the table: whoever takes a call settles it. */
  take(opaque: number): Call | undefined {
    const call = this.#calls.get(opaque);
    if (call) {
      this.#calls.delete(opaque);
      call.unwatch?.();
    }
    return call;
  }

  takeAll(): Call[] {
    clearTimeout(this.#timer);
    return [...this.#calls.keys()].flatMap((opaque) => this.take(opaque) ?? []);
  }

  #arm(dueMs: number, nowMs: number): void {
    clearTimeout(this.#timer);
    this.#timerDueMs = dueMs;
    // Timers run before sockets are read, so after a long pause a reply may be waiting: scan after the reads.
    this.#timer = setTimeout(() => setImmediate(this.#scan), timerDelay(dueMs - nowMs)).unref();
  }

  readonly #scan = () => {
    const nowMs = performance.now();
    const expired: Call[] = [];
    let nextMs = Infinity;
    for (const call of this.#calls.values()) {
      if (call.deadlineMs > nowMs) nextMs = Math.min(nextMs, call.deadlineMs);
      else expired.push(call);
    }
    for (const call of expired) this.take(call.opaque);
    this.#timerDueMs = Infinity;
    if (nextMs < Infinity) this.#arm(Math.max(nextMs, nowMs + SCAN_GAP_MS), nowMs);
    if (expired.length > 0) this.#onExpired(expired);
  };
}
