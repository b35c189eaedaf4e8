import type { Pairs } from "@rocketmq-ts/common";
import { PropertiesEditor } from "properties-file/editor";
import { readText, replaceFile } from "../files.ts";
import { NamesrvConfig } from "./config.ts";

/** The settings of a running server, as peers read and change them. */
export class LiveConfig {
  #current: NamesrvConfig;

  constructor(config: NamesrvConfig) {
    this.#current = config;
  }

  get current(): NamesrvConfig {
    return this.#current;
  }

  /** Properties text. Paths are left out, since anyone may ask, and nothing else needs escaping. */
  format(): string {
    const shown = NamesrvConfig.toProperties({ ...this.#current, kvConfigPath: undefined, configStorePath: undefined });
    return shown.map(([key, value]) => `${key}=${value}\n`).join("");
  }

  /** Applies all of the pairs or none, after saving them. The caller runs one update at a time. */
  async update(pairs: Pairs): Promise<void> {
    const { configStorePath } = this.#current;
    const changes = NamesrvConfig.checkRemoteUpdate(pairs, this.#current);
    if (configStorePath !== undefined) await save(configStorePath, NamesrvConfig.toProperties(changes));
    this.#current = { ...this.#current, ...changes };
  }
}

/** Keeps the rest of the file and its comments. It writes checked values, never the peer's text. */
async function save(path: string, changes: Pairs): Promise<void> {
  const file = new PropertiesEditor((await readText(path)) ?? "");
  for (const [setting, value] of changes) {
    file.upsert(
      file.getProperties().findLast(({ key }) => NamesrvConfig.keyOf(key) === setting)?.key ?? setting,
      value,
    );
  }
  await replaceFile(path, file.format());
}
