import type { Admin } from "@rocketmq-ts/admin";
import pLimit from "p-limit";
import type { Sample } from "../model.d.ts";

const LEAST_INTERVAL_MS = 900;
const KEEP_MS = 5 * 60_000;
const CALLS_AT_ONCE = 8;
/** On a large cluster a sample is slow to take, and then they are spaced so that taking them is this share of the time. */
const BUSY_SHARE = 0.25;

const sumOf = <T>(rows: readonly T[], value: (row: T) => number) => rows.reduce((sum, row) => sum + value(row), 0);

/** The last minutes of the cluster's totals. It samples only while a page asks, however many pages do. */
export class History {
  readonly #admin: Admin;
  #samples: Sample[] = [];
  #taking: Promise<void> | undefined;
  #nextAtMs = 0;

  constructor(admin: Admin) {
    this.#admin = admin;
  }

  async since(timeMs: number): Promise<Sample[]> {
    if (Date.now() >= this.#nextAtMs) await (this.#taking ??= this.#take().finally(() => (this.#taking = undefined)));
    return this.#samples.filter((sample) => sample.timeMs > timeMs);
  }

  async #take(): Promise<void> {
    const { topics, groups } = this.#admin;
    const timeMs = Date.now();
    const limit = pLimit(CALLS_AT_ONCE);
    /** Leaves out one that cannot be measured, as when it was just deleted. */
    const measure = async <T>(names: string[], of: (name: string) => Promise<T>) => {
      const results = await Promise.allSettled(names.map((name) => limit(async () => [name, await of(name)] as const)));
      return Object.fromEntries(results.flatMap((result) => (result.status === "fulfilled" ? [result.value] : [])));
    };
    const sample = {
      timeMs,
      topics: await measure(await topics.list(), async (topic) =>
        sumOf(await topics.status(topic), (row) => row.maxOffset),
      ),
      groups: await measure(await groups.list(), async (group) => {
        const rows = await groups.lag(group, { owners: false });
        return { consumed: sumOf(rows, (row) => row.offset), lag: sumOf(rows, (row) => row.lag) };
      }),
    };
    this.#samples = [...this.#samples.filter((old) => old.timeMs > timeMs - KEEP_MS), sample];
    this.#nextAtMs = timeMs + Math.max(LEAST_INTERVAL_MS, (Date.now() - timeMs) / BUSY_SHARE);
  }
}
