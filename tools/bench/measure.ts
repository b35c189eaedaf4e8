import type { Contender, Own, Row, Timing } from "./row.ts";
import { withUsage, type Usage } from "./usage.ts";

export interface Plan {
  /** The share of each row's `count` to run. */
  scale: number;
  maxWarmUps: number;
  rounds: number;
}

export interface Sample extends Timing, Usage {
  count: number;
  perSecond: number;
}

export interface Result {
  label: string;
  /** False if the rate was still rising when the warm-up reached its limit. */
  steady: boolean;
  samples: Sample[];
}

/** Warms each side up, then lets them take turns, so that a change in the machine's load falls on all of them. */
export async function measure(row: Row, plan: Plan, log: (line: string) => void): Promise<Result[]> {
  const owned: { close(): Promise<void> }[] = [];
  const own: Own = async (starting) => {
    const resource = await starting;
    owned.unshift(resource);
    return resource;
  };
  const take = async (contender: Contender, what: string) => {
    const sample = await runRound(contender, Math.ceil(row.count * plan.scale));
    log(`${row.name}, ${what}: ${Math.round(sample.perSecond)}/s`);
    return sample;
  };

  try {
    const sides: (Result & { contender: Contender })[] = [];
    for (const side of row.sides) {
      const contender = await side.start(own);
      const rates: number[] = [];
      while (rates.length < plan.maxWarmUps && !isSteady(rates)) {
        rates.push((await take(contender, `${side.label}, warm-up`)).perSecond);
      }
      sides.push({ label: side.label, steady: isSteady(rates), samples: [], contender });
    }
    for (let round = 1; round <= plan.rounds; round++) {
      for (const { label, samples, contender } of sides) samples.push(await take(contender, `${label}, round ${round}`));
    }
    return sides;
  } finally {
    for (const resource of owned) await resource.close();
  }
}

/** Steady means that three rounds in a row have failed to beat the best before them by 5%. */
function isSteady(rates: readonly number[]): boolean {
  return rates.length > 3 && Math.max(...rates.slice(-3)) < 1.05 * Math.max(...rates.slice(0, -3));
}

async function runRound(contender: Contender, count: number): Promise<Sample> {
  const measured: (Timing & Usage)[] = [];
  await contender.run({ count, timed: async (work) => void measured.push(await withUsage(contender.pids, work)) });
  const [only] = measured;
  if (!only || measured.length > 1) throw new Error("A round must time exactly one piece of work");
  return { ...only, count, perSecond: count / only.seconds };
}
