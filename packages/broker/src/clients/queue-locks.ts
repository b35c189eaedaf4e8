import { queueKey, type MessageQueue } from "@rocketmq-ts/common";

const LOCK_MS = 60_000;
const MAX_LOCKS = 1_000_000;

/** Advisory locks of ordered consumers. One outlasts its holder's connection, since Java trusts a grant for 30 s. */
export class QueueLocks {
  readonly #groups = new Map<string, Map<string, { clientId: string; untilMs: number }>>();
  #size = 0;

  /** Takes or renews the lock, unless another client holds it. */
  lock(group: string, queue: MessageQueue, clientId: string, nowMs: number): boolean {
    const locks = this.#groups.get(group) ?? new Map<string, { clientId: string; untilMs: number }>();
    const held = locks.get(queueKey(queue));
    if (held ? held.clientId !== clientId && nowMs < held.untilMs : this.#size >= MAX_LOCKS) return false;
    if (!held) this.#size++;
    this.#groups.set(group, locks.set(queueKey(queue), { clientId, untilMs: nowMs + LOCK_MS }));
    return true;
  }

  unlock(group: string, queue: MessageQueue, clientId: string): void {
    if (this.#groups.get(group)?.get(queueKey(queue))?.clientId === clientId) this.#drop(group, queueKey(queue));
  }

  holdsAny(group: string): boolean {
    return this.#groups.has(group);
  }

  expire(nowMs: number): void {
    for (const [group, locks] of this.#groups) {
      for (const [key, { untilMs }] of locks) if (nowMs >= untilMs) this.#drop(group, key);
    }
  }

  #drop(group: string, key: string): void {
    const locks = this.#groups.get(group);
    if (locks?.delete(key)) this.#size--;
    if (locks?.size === 0) this.#groups.delete(group);
  }
}
