import { readFile } from "node:fs/promises";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { getProperties } from "properties-file";
import { unreadable } from "./paths.ts";

export async function readText(path: string): Promise<string> {
  try {
    return legacyHookDecode(await readFile(path), "utf-8");
  } catch (cause) {
    throw unreadable(path, cause);
  }
}

/** Java properties, or the `key: value` lines of Apache's `tools.yml`. Keys and values lose their padding. */
export async function readProperties(path: string): Promise<[string, string][]> {
  const pairs = Object.entries(getProperties(await readText(path)));
  return pairs.map(([key, value]): [string, string] => [key.trim(), value.trim()]).filter(([key]) => key !== "");
}
