import type { ConsumeStatus } from "@rocketmq-ts/common";

const WINDOW_MS = 60_000;

/** One topic's running totals. */
export class Tally {
  pulled = 0;
  succeeded = 0;
  failed = 0;
  /** Only handlers that wait are timed. */
  handlerMs = 0;
  atMs = performance.now();
}

/** What a consumer has done, for operators who ask. */
export class Tallies {
  readonly #topics = new Map<string, { now: Tally; marks: Tally[] }>();

  of(topic: string): Tally {
    let entry = this.#topics.get(topic);
    if (!entry) this.#topics.set(topic, (entry = { now: new Tally(), marks: [new Tally()] }));
    return entry.now;
  }

  /** Call it now and then. Rates are taken from the newest mark that is a minute old. */
  mark(): void {
    const atMs = performance.now();
    for (const { now, marks } of this.#topics.values()) {
      if (atMs - (marks.at(-1)?.atMs ?? 0) >= WINDOW_MS / 6) marks.push(Object.assign(new Tally(), now, { atMs }));
      while (atMs - (marks[1]?.atMs ?? atMs) >= WINDOW_MS) marks.shift();
    }
  }

  status(): Map<string, ConsumeStatus> {
    const table = new Map<string, ConsumeStatus>();
    for (const [topic, { now, marks }] of this.#topics) {
      const [then = now] = marks;
      const rate = (key: keyof Tally) => ((now[key] - then[key]) * 1000) / Math.max(performance.now() - then.atMs, 1);
      table.set(topic, {
        pullRT: 0,
        pullTPS: rate("pulled"),
        consumeRT: rate("handlerMs") / (rate("succeeded") + rate("failed") || 1),
        consumeOKTPS: rate("succeeded"),
        consumeFailedTPS: rate("failed"),
        consumeFailedMsgs: now.failed,
      });
    }
    return table;
  }
}
