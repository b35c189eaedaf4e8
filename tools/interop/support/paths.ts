import { mkdtemp } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** The `tools` folder, found through its manifest because the benchmark runs this file from `tools/dist`. */
export const TOOLS = dirname(createRequire(import.meta.url).resolve("#package.json"));

export function temporaryFolder(name: string): Promise<string> {
  return mkdtemp(join(tmpdir(), `rocketmq-ts-${name}-`));
}
