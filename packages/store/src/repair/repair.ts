import { readWholeFile, type Disk } from "../disk/disk.ts";
import { nodeDisk } from "../disk/node-disk.ts";
import { StoreError } from "../errors.ts";
import { StoreFolder } from "../folder.ts";
import { encodeOpening, ENTRY_CRC_BYTES, OPENING_AT, parseSegment, type Segment } from "../log/format.ts";
import { scanGroups, type ScannedEntry } from "../log/scan.ts";
import { sizeOf } from "../log/segments.ts";
import { encodeEntry } from "../state/entries.ts";
import { rewrite } from "./rewrite.ts";
import { guessSalt, salvage } from "./salvage.ts";
import { Tally, type LostMessages } from "./tally.ts";

export interface RepairOptions {
  readonly directory: string;
  readonly disk?: Disk | undefined;
  /** From 0 to 1. */
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

/** Bytes of a file that are unreadable or absent. */
export interface Damage {
  readonly file: string;
  readonly from: number;
  readonly to: number;
  readonly what: string;
}

export interface StoreReport {
  readonly segments: number;
  /** Intact records, parked ones included. */
  readonly messages: number;
  /** Empty for a sound store. */
  readonly damage: Damage[];
  /** What later offsets show to be gone. Damage may also have held a queue's last messages, commits or definitions. */
  readonly lost: LostMessages[];
  /** An unfinished write at the log's end, which is no damage: the next start sets it aside. */
  readonly tornBytes: number;
  /** Where a repair has kept each file that it replaced. */
  readonly originals: string[];
}

/** Verifies every byte of the log, and changes none. The broker must be stopped. */
export const checkStore = (options: RepairOptions): Promise<StoreReport> => survey(options, false);

/** Makes the store sound again. Each intact message keeps its offset and its position. It is safe to run again after a crash. */
export const repairStore = (options: RepairOptions): Promise<StoreReport> => survey(options, true);

async function survey(
  { directory, disk = nodeDisk, onProgress }: RepairOptions,
  repair: boolean,
): Promise<StoreReport> {
  const folder = new StoreFolder(disk, directory);
  if ((await folder.listSegments()).length === 0)
    throw new StoreError("FOREIGN", `${directory} is not a store: it has no log.`);
  const release = await folder.claim();
  try {
    return await new Survey(folder, repair).run(onProgress);
  } finally {
    await release();
  }
}

class Survey {
  readonly #folder: StoreFolder;
  readonly #repair: boolean;
  readonly #damage: Damage[] = [];
  readonly #originals: string[] = [];
  #tornBytes = 0;

  constructor(folder: StoreFolder, repair: boolean) {
    this.#folder = folder;
    this.#repair = repair;
  }

  async run(onProgress: RepairOptions["onProgress"]): Promise<StoreReport> {
    const folder = this.#folder;
    const bases = await folder.listSegments();
    const [first = 0] = bases;
    const salt = await this.#findSalt(bases);
    const tally = new Tally(first);
    const newest = bases.at(-1) ?? 0;
    // A segment gets its index only once the next one exists.
    const orphans = (await folder.listIndexes()).filter((base) => base >= newest);
    if (orphans.length > 0) this.#noteMissing(newest + (await sizeOf(folder, newest)), 0);
    for (const [index, base] of bases.entries()) {
      await this.#visit(base, bases[index + 1], salt, tally, orphans.length > 0);
      onProgress?.((index + 1) / bases.length);
    }
    if (this.#repair) for (const base of orphans) await folder.removeIndexes(base);
    const { messages, lost } = tally;
    return {
      segments: bases.length,
      messages,
      lost,
      damage: this.#damage,
      tornBytes: this.#tornBytes,
      originals: this.#originals,
    };
  }

  async #visit(
    base: number,
    next: number | undefined,
    salt: number,
    tally: Tally,
    endIsMissing: boolean,
  ): Promise<void> {
    const folder = this.#folder;
    const path = folder.segmentPath(base);
    const whole = await readWholeFile(folder.disk, path);
    const segment = { path, base, salt, bytes: whole.subarray(0, (next ?? Infinity) - base) };
    const before = tally.snapshot;
    const groups = soundGroups({ ...segment, bytes: whole }, next);
    const entries = groups?.flatMap((group) => group.entries) ?? this.#salvage(segment, whole.length, next);
    for (const entry of entries) tally.add(segment, entry);
    if (next === undefined) {
      this.#tornBytes = whole.length - (groups?.at(-1)?.end ?? whole.length);
      if (tally.missingFrom !== undefined) this.#noteMissing(tally.missingFrom, 0);
    }
    const restarts = next === undefined && (!groups || endIsMissing || tally.missingFrom !== undefined);
    if (!this.#repair || (groups && !restarts)) return;

    const last = entries.at(-1);
    const contentEnd = last ? last.at + last.bytes.length : OPENING_AT + encodeEntry("snapshot", before).length;
    const end = next ?? base + contentEnd + ENTRY_CRC_BYTES;
    const mended = rewrite(segment, entries, end - base, before);
    this.#originals.push(await folder.keepOriginal(base, whole));
    // Each start replays the newest segment, and cannot pass over holes. So the log goes on in a fresh one, made first.
    if (restarts) await folder.createSegment(end, encodeOpening(end, salt, encodeEntry("snapshot", tally.snapshot)));
    await folder.removeIndexes(base);
    await folder.createSegment(base, mended);
  }

  #salvage(segment: Segment, fileBytes: number, next: number | undefined): ScannedEntry[] {
    const { path: file, base } = segment;
    const { entries, gaps } = salvage(segment);
    const found = gaps.map(([from, to]) => ({ file, from, to, what: "fails its checksum" }));
    if (next !== undefined && next - base > fileBytes) {
      found.push({ file, from: fileBytes, to: next - base, what: "is missing, or the next file is" });
    }
    if (found.length === 0) found.push({ file, from: 0, to: fileBytes, what: "has a damaged header, or is too long" });
    this.#damage.push(...found);
    return entries;
  }

  #noteMissing(base: number, sizeBytes: number): void {
    this.#damage.push({ file: this.#folder.segmentPath(base), from: 0, to: sizeBytes, what: "is missing" });
  }

  async #findSalt(bases: readonly number[]): Promise<number> {
    const folder = this.#folder;
    for (const base of bases.toReversed()) {
      const path = folder.segmentPath(base);
      const bytes = await readWholeFile(folder.disk, path);
      const salt = unlessCorrupt(() => parseSegment(path, base, bytes).salt) ?? guessSalt(path, base, bytes);
      if (salt !== undefined) return salt;
    }
    throw new StoreError(
      "CORRUPT",
      `Nothing in ${folder.root} can be verified, so nothing can be saved. Restore it from a backup.`,
    );
  }
}

/** Undefined if the segment is damaged. */
function soundGroups(segment: Segment, next: number | undefined) {
  const { path, base, bytes, salt } = segment;
  if (next !== undefined && base + bytes.length !== next) return undefined;
  return unlessCorrupt(() =>
    parseSegment(path, base, bytes).salt === salt
      ? [...scanGroups(segment, { sealed: next !== undefined })]
      : undefined,
  );
}

function unlessCorrupt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof StoreError && error.code === "CORRUPT") return undefined;
    throw error;
  }
}
