import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { Channel } from "./channel.ts";

const KEPT_OUTPUT_CHARS = 8000;

/** A process that we started. Each program run this way exits when its stdin closes, so none outlives us. */
export class Child {
  readonly #process: ChildProcessWithoutNullStreams;
  /** Resolves, once the process is gone, to an error that holds its last output. */
  readonly #ended: Promise<Error>;
  #output = "";

  constructor(name: string, command: string, args: readonly string[], env: NodeJS.ProcessEnv = {}) {
    this.#process = spawn(command, args, { env: { ...process.env, ...env } });
    const keep = (text: string) => (this.#output = (this.#output + text).slice(-KEPT_OUTPUT_CHARS));
    this.#process.stdout.setEncoding("utf8").on("data", keep);
    this.#process.stderr.setEncoding("utf8").on("data", keep);
    for (const emitter of [this.#process, this.#process.stdin])
      emitter.on("error", (error: Error) => keep(error.message));
    this.#ended = new Promise((resolve) => {
      this.#process.once("close", (code, signal) => {
        resolve(new Error(`${name} ended with ${String(signal ?? code)}. Its last output:\n${this.#output}`));
      });
    });
  }

  get pid(): number {
    if (this.#process.pid === undefined) throw new Error(`Cannot start ${this.#process.spawnfile}`);
    return this.#process.pid;
  }

  /** The last of what it has printed. */
  get output(): string {
    return this.#output;
  }

  /** Resolves once the process has printed `text`, and rejects if it ends first. */
  printed(text: string): Promise<void> {
    return new Promise((resolve, reject) => {
      const check = () => {
        if (!this.#output.includes(text)) return;
        this.#process.stdout.off("data", check);
        resolve();
      };
      this.#process.stdout.on("data", check);
      void this.#ended.then(reject);
      check();
    });
  }

  /** Takes over stdin and stdout for calls. */
  openChannel(): Channel {
    const channel = new Channel(this.#process.stdout, this.#process.stdin);
    void this.#ended.then((error) => channel.fail(error));
    return channel;
  }

  /** Resolves once the process is gone. */
  async kill(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    this.#process.kill(signal);
    await this.#ended;
  }
}
