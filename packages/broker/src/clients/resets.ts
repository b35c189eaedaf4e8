/** Offsets that were reset under a running group. Until a queue's owner has been told, its commits are stale. */
export class Resets {
  readonly #groups = new Map<string, Map<string, number>>();

  add(group: string, topic: string, queueId: number, offset: number): void {
    this.#groups.set(group, (this.#groups.get(group) ?? new Map<string, number>()).set(`${queueId} ${topic}`, offset));
  }

  has(group: string, topic: string, queueId: number): boolean {
    return this.#groups.get(group)?.has(`${queueId} ${topic}`) ?? false;
  }

  /** Call it as a member learns of the offset. */
  take(group: string, topic: string, queueId: number): number | undefined {
    const resets = this.#groups.get(group);
    const offset = resets?.get(`${queueId} ${topic}`);
    if (resets?.delete(`${queueId} ${topic}`) && resets.size === 0) this.#groups.delete(group);
    return offset;
  }

  clear(group: string): void {
    this.#groups.delete(group);
  }
}
