import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { Child } from "./child.ts";
import type { Program } from "./jvm.ts";
import { temporaryFolder, TOOLS } from "./paths.ts";

/** Builds and starts the program in `interop/go`. Go's own cache makes a second build quick. */
export async function startGoProgram(): Promise<Program> {
  const home = await temporaryFolder("go");
  const binary = join(home, "peer");
  await promisify(execFile)("go", ["build", "-o", binary, "."], { cwd: join(TOOLS, "interop/go") }).catch(
    (cause: Error) => {
      throw new Error(`Testing against the Go client needs Go 1.21 or later on PATH: ${cause.message}`, { cause });
    },
  );
  const child = new Child("The Go peer", binary, [], { HOME: home });
  return {
    pid: child.pid,
    channel: child.openChannel(),
    async close() {
      await child.kill();
      await rm(home, { recursive: true, force: true });
    },
  };
}
