import { spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const BIN = `${ROOT}packages/cli/bin/rocketmq-ts.js`;

export interface RunOptions extends Pick<SpawnOptions, "cwd" | "env"> {
  /** Written to its standard input, which is then closed. */
  input?: string | Buffer;
}

/** Starts Node on built code. The process is killed when the test ends. */
export function startNode(args: readonly string[], { input = "", env = {}, cwd = `${ROOT}tools` }: RunOptions = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.on("error", () => undefined).end(input);
  const ended = once(child, "close").then(([code, signal]) => ({ code: code ?? signal, ...output }));
  const stop = (signal: NodeJS.Signals = "SIGTERM") => (child.kill(signal), ended);
  onTestFinished(async () => void (await stop("SIGKILL")));
  return {
    child,
    output,
    ended,
    stop,
    /** Resolves with the match once its standard output has one, and rejects if it ends first. */
    printed(pattern: RegExp): Promise<RegExpExecArray> {
      return new Promise((resolve, reject) => {
        const check = () => {
          const match = pattern.exec(output.stdout);
          if (!match) return;
          child.stdout.off("data", check);
          resolve(match);
        };
        child.stdout.on("data", check);
        void ended.then((result) =>
          reject(new Error(`It ended without printing ${pattern}: ${JSON.stringify(result)}`)),
        );
        check();
      });
    },
  };
}

export const startCommand = (args: readonly string[], options?: RunOptions) => startNode([BIN, ...args], options);
export const runCommand = (args: readonly string[], options?: RunOptions) => startCommand(args, options).ended;
export const startScript = (source: string, options?: RunOptions) =>
  startNode(["--input-type=module", "-e", source], options);

/** Starts `namesrv`, `broker` or `dev`, and gives the first address that it announces. */
export async function startServer(args: readonly string[], options?: RunOptions) {
  const server = startCommand(args, options);
  const [line, address] = await server.printed(/boot success\. \w+=(\S+).*\n/);
  return { ...server, line, address };
}
