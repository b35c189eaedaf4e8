import { ResponseCode } from "@rocketmq-ts/common";
import { quote, RequestError, toError } from "@rocketmq-ts/remoting";
import { PropertiesEditor } from "properties-file/editor";
import { readText, replaceFile } from "../files.ts";
import { NamesrvConfig, settingOf, type NamesrvKey } from "./config.ts";

/** All that a peer may change: switches that touch no path, port, limit or protection. */
const REMOTE_KEYS: ReadonlySet<NamesrvKey | undefined> = new Set([
  "orderMessageEnable",
  "returnOrderTopicConfigToBroker",
  "enableAllTopicList",
  "enableTopicList",
] as const);

/** The settings of a running server, as peers read and change them. */
export class LiveConfig {
  #current: NamesrvConfig;

  constructor(config: NamesrvConfig) {
    this.#current = config;
  }

  get current(): NamesrvConfig {
    return this.#current;
  }

  /** Paths are left out, since anyone may ask. */
  format(): string {
    return NamesrvConfig.format({ ...this.#current, kvConfigPath: undefined, configStorePath: undefined });
  }

  /** Applies all of the pairs or none, after saving them. The caller runs one update at a time. */
  async update(pairs: readonly (readonly [string, string])[]): Promise<void> {
    const { enableRemoteConfigUpdate, configStorePath } = this.#current;
    if (!enableRemoteConfigUpdate) throw refusal("Remote config updates are off: see enableRemoteConfigUpdate");
    for (const [key] of pairs) {
      if (!REMOTE_KEYS.has(settingOf(key))) {
        throw refusal(`${quote(key)} cannot be changed remotely, only ${[...REMOTE_KEYS].join(", ")}`);
      }
    }
    let next: NamesrvConfig;
    try {
      next = NamesrvConfig.fromProperties(pairs, this.#current).config;
    } catch (cause) {
      throw new RequestError(ResponseCode.SYSTEM_ERROR, toError(cause).message, { cause });
    }
    const changed = new Set(pairs.flatMap(([key]) => settingOf(key) ?? []));
    if (configStorePath !== undefined) await save(configStorePath, next, changed);
    this.#current = next;
  }
}

const refusal = (remark: string) => new RequestError(ResponseCode.NO_PERMISSION, remark);

/** Keeps the rest of the file and its comments. It writes checked values, never the peer's text. */
async function save(path: string, config: NamesrvConfig, changed: ReadonlySet<NamesrvKey>): Promise<void> {
  const file = new PropertiesEditor((await readText(path)) ?? "");
  for (const setting of changed) {
    const spelling = file.getProperties().findLast(({ key }) => settingOf(key) === setting)?.key;
    file.upsert(spelling ?? setting, String(config[setting]));
  }
  await replaceFile(path, file.format());
}
