import { mkdir, open, readFile, rename } from "node:fs/promises";
import { dirname } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A file's text, or `undefined` if there is no such file. */
export async function readText(path: string): Promise<string | undefined> {
  try {
    return legacyHookDecode(await readFile(path), "utf-8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** A crash leaves the old text or the new, and once this resolves, the new. */
export async function replaceFile(path: string, text: string): Promise<void> {
  const temporary = `${path}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  await writeAndSync(temporary, text);
  await rename(temporary, path);
  // Windows cannot sync a directory.
  if (process.platform !== "win32") await writeAndSync(dirname(path));
}

async function writeAndSync(path: string, text?: string): Promise<void> {
  const handle = await open(path, text === undefined ? "r" : "w");
  try {
    if (text !== undefined) await handle.writeFile(text);
    await handle.sync();
  } finally {
    await handle.close();
  }
}
