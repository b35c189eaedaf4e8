// npm run bench -- [row ...] [--quick] [--save]. Tables go to stdout, progress to stderr. The method is in docs/performance.md.
import { parseArgs } from "node:util";
import { requireJdk } from "../interop/support/jvm.ts";
import { measure, type Plan } from "./measure.ts";
import { publish } from "./publish.ts";
import { describeMachine, report } from "./report.ts";
import { ROWS } from "./rows.ts";

const FULL: Plan = { scale: 1, maxWarmUps: 20, rounds: 7 };
const QUICK: Plan = { scale: 0.05, maxWarmUps: 0, rounds: 1 };

try {
  const { values, positionals } = parseArgs({
    options: { quick: { type: "boolean" }, save: { type: "boolean" } },
    allowPositionals: true,
  });
  const rows = positionals.length > 0 ? positionals.map(findRow) : ROWS;
  if (process.platform !== "linux") throw new Error("The benchmark reads CPU and memory from /proc, so it needs Linux");
  await requireJdk();

  console.log(describeMachine());
  if (values.quick) console.log("\nA quick run only shows that the benchmark works. Its figures mean nothing.");
  for (const row of rows) {
    const sections = report(row, await measure(row, values.quick ? QUICK : FULL, console.error));
    for (const section of sections) console.log(`\n${section}`);
    if (values.save && !values.quick) await publish(sections);
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}

function findRow(name: string) {
  const row = ROWS.find((each) => each.name === name);
  if (!row) throw new Error(`There is no row "${name}". The rows are: ${ROWS.map((each) => each.name).join(", ")}`);
  return row;
}
