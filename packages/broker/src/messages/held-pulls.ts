import type { Connection } from "@rocketmq-ts/remoting";

/** Pulls that wait for a queue to have something new. */
export class HeldPulls {
  size = 0;
  readonly #topics = new Map<string, Map<number, Set<() => void>>>();

  /** Resolves when the queue is woken, the time is up or the connection closes. */
  hold(topic: string, queueId: number, connection: Connection, holdMs: number): Promise<void> {
    const queues = this.#topics.get(topic) ?? new Map<number, Set<() => void>>();
    const waiters = queues.get(queueId) ?? new Set();
    this.#topics.set(topic, queues.set(queueId, waiters));
    this.size++;
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        stopWatching();
        this.size--;
        waiters.delete(wake);
        if (waiters.size === 0) queues.delete(queueId);
        if (queues.size === 0) this.#topics.delete(topic);
        resolve();
      };
      const timer = setTimeout(wake, holdMs);
      const stopWatching = connection.onClose(wake);
      waiters.add(wake);
    });
  }

  wake(topic: string, queueId: number): void {
    for (const wake of this.#topics.get(topic)?.get(queueId) ?? []) wake();
  }

  wakeTopic(topic: string): void {
    for (const queueId of this.#topics.get(topic)?.keys() ?? []) this.wake(topic, queueId);
  }
}
