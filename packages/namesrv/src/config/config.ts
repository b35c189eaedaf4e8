import { quote } from "@rocketmq-ts/remoting";
import { escapeValue } from "properties-file/escape";
import { z } from "zod";
import { NamesrvConfigError } from "../errors.ts";
import { DEFAULT_MAX_KV_BYTES } from "../kv/kv-config-manager.ts";
import { DEFAULT_ROUTE_LIMITS } from "../routes/route-info-manager.ts";

// Each setting takes its value, or the text of it from a properties file.
const flag = z.union([z.boolean(), z.stringbool()], "true or false");
const text = z.string("some text").min(1, "some text");
function whole(least: number, most = 2 ** 31 - 1) {
  const expected = `a whole number from ${least} to ${most}`;
  const digits = z.string().regex(/^\d+$/, expected).transform(Number);
  return z.union([z.number(), digits], expected).pipe(z.int(expected).min(least, expected).max(most, expected));
}

const schema = z.strictObject({
  /** 0 takes a free port. */
  listenPort: whole(0, 65_535).default(9876),
  bindAddress: text.default("127.0.0.1"),
  /** Without it, KV config is kept in memory only. */
  kvConfigPath: text.optional(),
  /** The properties file that remote updates are saved to. */
  configStorePath: text.optional(),
  orderMessageEnable: flag.default(false),
  returnOrderTopicConfigToBroker: flag.default(true),
  enableAllTopicList: flag.default(true),
  enableTopicList: flag.default(true),
  deleteTopicWithBrokerRegistration: flag.default(false),
  needWaitForService: flag.default(false),
  waitSecondsForService: whole(0).default(45),
  /** In milliseconds. */
  scanNotActiveBrokerInterval: whole(1).default(5000),
  serverChannelMaxIdleTimeSeconds: whole(0).default(120),
  /** How many KV and config changes may wait for the disk. */
  defaultThreadPoolQueueCapacity: whole(0).default(10_000),
  // Apache has none of the rest.
  enableRemoteConfigUpdate: flag.default(false),
  maxBrokers: whole(1).default(DEFAULT_ROUTE_LIMITS.maxBrokers),
  maxTopicEntries: whole(1).default(DEFAULT_ROUTE_LIMITS.maxTopicEntries),
  maxKvBytes: whole(1).default(DEFAULT_MAX_KV_BYTES),
});

/** A name server's settings, under Apache's keys. */
export type NamesrvConfig = Readonly<z.output<typeof schema>>;
export type NamesrvKey = keyof NamesrvConfig;

const KEYS = new Map(schema.keyof().options.map((key) => [key.toLowerCase(), key]));

/** Keys that promise a protection which a properties file cannot turn on here. */
const UNSUPPORTED = /^(enableControllerInNamesrv|aclEnable|auth\w+Enabled|tls\.(enable|server\.(mode|need\.client\.auth)))$/i;
const OFF = /^(false|disabled|none|)$/i;

/** The setting that a key of a properties file names, in any letter case. */
export function settingOf(key: string): NamesrvKey | undefined {
  return KEYS.get(key.toLowerCase());
}

function parse(settings: Readonly<Record<string, unknown>>): NamesrvConfig {
  const result = schema.safeParse(settings);
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => {
    if (issue.code === "unrecognized_keys") return `There is no setting ${issue.keys.map((key) => quote(key)).join(", ")}`;
    const key = String(issue.path[0]);
    return `${key} must be ${issue.message}, not ${quote(String(settings[key]))}`;
  });
  throw new NamesrvConfigError(faults.join("; "));
}

export const NamesrvConfig = {
  /** Checks the settings and fills in the defaults. Throws a `NamesrvConfigError` that names each bad key. */
  from(settings: Partial<NamesrvConfig> = {}): NamesrvConfig {
    return parse(settings);
  },

  /** Lays the pairs of a properties file over `base`. Keys that mean nothing here are returned, to be listed. */
  fromProperties(
    properties: Iterable<readonly [string, string]>,
    base: Partial<NamesrvConfig> = {},
  ): { config: NamesrvConfig; ignoredKeys: string[] } {
    const settings: Record<string, unknown> = { ...base };
    const ignoredKeys: string[] = [];
    for (const [key, padded] of properties) {
      const value = padded.trim();
      const setting = settingOf(key);
      if (setting) {
        if (value !== "") settings[setting] = value;
      } else if (UNSUPPORTED.test(key) && !OFF.test(value)) {
        throw new NamesrvConfigError(`${key}=${quote(value)} asks for a protection that this name server would not give`);
      } else ignoredKeys.push(key);
    }
    return { config: parse(settings), ignoredKeys };
  },

  /** Properties text, which `fromProperties` reads back. */
  format(config: Partial<NamesrvConfig>): string {
    return Object.entries<string | number | boolean | undefined>(config)
      .map(([key, value]) => (value === undefined ? "" : `${key}=${escapeValue(String(value), true).replaceAll("\\:", ":")}\n`))
      .join("");
  },
};
