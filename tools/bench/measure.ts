import { execFileSync } from "node:child_process";
import { owning, type Contender, type Row, type Timing } from "./row.ts";
import { withUsage, type Usage } from "./usage.ts";

const LEAD_IN = 0.25;

export interface Plan {
  /** The share of each row's `count` to run. */
  scale: number;
  maxWarmUps: number;
  rounds: number;
}

export interface Sample extends Omit<Timing, keyof Usage>, Usage {
  count: number;
  perSecond: number;
}

export interface Result {
  label: string;
  /** False if the rate was still rising when the warm-up reached its limit. */
  steady: boolean;
  /** By round, and then by table. */
  rounds: Sample[][];
}

/** Warms each side up, then lets them take turns, so that a change in the machine's load falls on all of them. */
export function measure(row: Row, plan: Plan, log: (line: string) => void): Promise<Result[]> {
  return owning(async (own) => {
    const sides: (Result & { take: (what: string, part?: number) => Promise<Sample[]> })[] = [];
    for (const { label, share = 1, start } of row.sides) {
      const contender = await start(own);
      const take = async (what: string, part = 1) => {
        const samples = await runRound(contender, Math.ceil(row.count * share * part * plan.scale));
        log(
          `${row.name}, ${label}, ${what}: ${samples.map(({ perSecond }) => `${perSecond.toFixed(1)}/s`).join(", ")}`,
        );
        return samples;
      };
      const warmUps: Sample[][] = [];
      const steady = () =>
        row.cold ??
        row.tables.every(({ by }, table) => isSteady(warmUps.map((samples) => speedOf(samples[table], by))));
      while (warmUps.length < plan.maxWarmUps && !steady()) warmUps.push(await take("warm-up"));
      sides.push({ label, steady: steady(), rounds: [], take });
    }
    for (let round = 1; round <= plan.rounds; round++) {
      // Back and forth, so that no side always follows the same one.
      for (const { rounds, take } of round % 2 ? sides : sides.toReversed()) {
        // The side before may have left unwritten pages, and this one has been idle.
        execFileSync("sync");
        if (!row.cold) await take("lead-in", LEAD_IN);
        rounds.push(await take(`round ${round}`));
      }
    }
    return sides;
  });
}

/** Work on a schedule has a fixed rate, so there it is the latency that warms up. */
function speedOf(sample: Sample | undefined, by: string): number {
  return by === "p99" ? 1 / (sample?.p99Ms ?? Infinity) : (sample?.perSecond ?? 0);
}

/** Steady means that three rounds in a row have failed to beat the best before them by 5%. */
function isSteady(rates: readonly number[]): boolean {
  return rates.length > 3 && Math.max(...rates.slice(-3)) < 1.05 * Math.max(...rates.slice(0, -3));
}

async function runRound(contender: Contender, count: number): Promise<Sample[]> {
  const measured: (Timing & Usage)[] = [];
  await contender.run({ count, timed: async (work) => void measured.push(await withUsage(contender.pids, work)) });
  return measured.map((each) => ({ ...each, count, perSecond: count / each.seconds }));
}
