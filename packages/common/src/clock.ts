import type { MessageQueue } from "./protocol/bodies/queue.ts";

/** A queue on which a group cannot catch up until some time has passed. Names are as on the wire. */
export interface QueueHold {
  readonly group: string;
  readonly queue: MessageQueue;
}

/**
 * The time of messages: store timestamps, delays, retries, transaction checks and retention. Tests replace it.
 * Leases, locks, long polls and timeouts never use it: they run on real monotonic time.
 */
export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  /**
   * Runs `task` once `now()` has reached `dueMs`, never during this call, and returns a function that cancels it.
   * A manual clock waits for the task's promise before it moves on. The task must not reject.
   * A consumer that waits to retry in place says so in `holds`, so that a manual clock does not wait for that queue.
   */
  at(dueMs: number, task: () => void | Promise<void>, holds?: QueueHold): () => void;
}

/** Waking at least this often keeps a long wait true when the wall clock is set, and within `setTimeout`'s range. */
const LONGEST_WAIT_MS = 60_000;

export const systemClock: Clock = {
  now: Date.now,
  at(dueMs, task) {
    const wait = () => setTimeout(wake, Math.min(Math.max(dueMs - Date.now(), 0), LONGEST_WAIT_MS));
    const wake = () => {
      if (Date.now() < dueMs) timer = wait();
      else void task();
    };
    let timer = wait();
    return () => clearTimeout(timer);
  },
};
