import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import type { Result, Sample } from "./measure.ts";
import type { Row } from "./row.ts";

const COLUMNS = ["Side", "Per second", "Spread", "Ours ÷ this", "p50 ms", "p99 ms", "CPU µs each", "Peak MiB"];

export function describeMachine(): string {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const load = `load ${format(loadavg()[0], 1)} at the start`;
  return `${availableParallelism()} cores of ${cpus()[0]?.model ?? "an unknown CPU"}, ${memory}, Node ${process.version}, ${load}`;
}

/** A Markdown table, with a line below for each thing that qualifies it. */
export function report(row: Row, results: readonly Result[]): string {
  const ourRate = median(results[0]?.samples ?? [], (sample) => sample.perSecond);
  const lines = results.map(({ label, samples }) => {
    const rates = samples.map((sample) => sample.perSecond);
    const rate = median(samples, (sample) => sample.perSecond);
    return [
      label,
      format(rate, 0),
      `${format(Math.min(...rates), 0)} to ${format(Math.max(...rates), 0)}`,
      format(ourRate / rate, 2),
      format(median(samples, (sample) => sample.p50Ms ?? NaN), 2),
      format(median(samples, (sample) => sample.p99Ms ?? NaN), 2),
      format(median(samples, (sample) => (1e6 * sample.cpuSeconds) / sample.count), 1),
      format(Math.max(...samples.map((sample) => sample.peakBytes)) / 2 ** 20, 0),
    ];
  });
  return [`### ${row.title}`, table([COLUMNS, ...lines]), ...results.flatMap(notes)].join("\n\n");
}

function notes({ label, steady, samples }: Result): string[] {
  const refusals = samples.reduce((sum, sample) => sum + (sample.refusals ?? 0), 0);
  return [
    ...(steady ? [] : [`${label}: the warm-up ended before the rate was steady.`]),
    ...(refusals ? [`${label}: ${format(refusals, 0)} sends were refused as busy and sent again.`] : []),
  ];
}

function table(lines: readonly string[][]): string {
  const widths = COLUMNS.map((_, column) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0)));
  const rule = widths.map((width) => "-".repeat(width));
  return lines
    .toSpliced(1, 0, rule)
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`)
    .join("\n");
}

function median(samples: readonly Sample[], pick: (sample: Sample) => number): number {
  const sorted = samples.map(pick).sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

function format(value: number | undefined, digits: number): string {
  if (value === undefined || Number.isNaN(value)) return "n/a";
  return value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}
