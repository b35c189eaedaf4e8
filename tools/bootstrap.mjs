// Installs and builds the workspace with nothing but Node and npm. Prints to stderr, so `npm -s start` has a clean stdout.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const root = new URL("..", import.meta.url);
const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1" };
const { packageManager } = JSON.parse(readFileSync(new URL("package.json", root), "utf8"));

for (const args of [
  "install --frozen-lockfile --prod=false --config.confirmModulesPurge=false --reporter=append-only --loglevel=warn",
  "exec turbo run build --output-logs=errors-only",
]) {
  const { status } = spawnSync(`npx --yes ${packageManager} ${args}`, {
    cwd: root,
    env,
    shell: true,
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
}
