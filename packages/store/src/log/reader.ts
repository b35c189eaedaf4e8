import { BLOCK_BYTES, BlockCache } from "../disk/block-cache.ts";
import type { FileReader } from "../disk/file-reader.ts";
import { corrupt } from "../errors.ts";
import type { StoreFolder } from "../folder.ts";
import { ENTRY_CRC_BYTES, verifiedEntry } from "./format.ts";
import type { LogTail } from "./tail.ts";

/** Reading across a gap this small costs less than another trip to the thread pool. */
const MAX_GAP_BYTES = 32 * 1024;
const MAX_SPAN_BYTES = 1024 * 1024;
/** A sparse span of this size holds much that other queues will want. */
const LEAST_SHARED_BYTES = 64 * 1024;

/** Where an entry lies in its segment, without its CRC. */
export interface Extent {
  readonly fileOffset: number;
  readonly sizeBytes: number;
}

/** Neighbouring entries that one read fetches. */
interface Span {
  readonly from: number;
  to: number;
  usefulBytes: number;
  readonly extents: Extent[];
}

/** Reads the stored part of the log, from memory where it can. */
export class LogReader {
  readonly #folder: StoreFolder;
  readonly #files: FileReader;
  readonly #blocks: BlockCache;
  readonly #tail: LogTail;
  readonly #salt: number;

  constructor(folder: StoreFolder, files: FileReader, tail: LogTail, salt: number) {
    this.#salt = salt;
    this.#folder = folder;
    this.#files = files;
    this.#blocks = new BlockCache(files);
    this.#tail = tail;
  }

  /** Gives entries of one segment, which must be in log order. What comes from disk is verified. */
  async entries(base: number, extents: readonly Extent[]): Promise<Buffer[]> {
    const cachedFrom = this.#tail.start - base;
    const cached: Buffer[] = [];
    const spans: Span[] = [];
    for (const extent of extents) {
      if (extent.fileOffset >= cachedFrom) cached.push(this.#tail.view(base + extent.fileOffset, extent.sizeBytes));
      else addToSpans(spans, extent);
    }
    if (spans.length === 0) return cached;
    return (await Promise.all(spans.map((span) => this.#readSpan(base, span)))).flat().concat(cached);
  }

  isInMemory(position: number): boolean {
    return position >= this.#tail.start;
  }

  /** Unverified bytes from any place in a segment, never to be served. They may be fewer than asked for. */
  async peek(base: number, position: number, length: number): Promise<Buffer> {
    if (this.isInMemory(position)) return this.#tail.view(position, length);
    return this.#files.read(this.#folder.segmentPath(base), position - base, length);
  }

  async #readSpan(base: number, { from, to, usefulBytes, extents }: Span): Promise<Buffer[]> {
    const path = this.#folder.segmentPath(base);
    const sparse = usefulBytes * 2 < to - from;
    const shared = sparse && to - from >= LEAST_SHARED_BYTES && !this.isInMemory(base + to + BLOCK_BYTES);
    const view = await (shared ? this.#blocks.load(path, from, to) : this.#load(path, from, to));
    return extents.map(({ fileOffset, sizeBytes }) => {
      const entry = verifiedEntry(view(fileOffset, sizeBytes + ENTRY_CRC_BYTES), 0, this.#salt, base + fileOffset);
      if (entry?.length !== sizeBytes) {
        throw corrupt(path, fileOffset, "a message fails its checksum");
      }
      // A slice keeps its whole span alive for as long as a slow socket holds it.
      return sparse ? Buffer.from(entry) : entry;
    });
  }

  async #load(path: string, from: number, to: number): ReturnType<BlockCache["load"]> {
    const bytes = await this.#files.read(path, from, to - from);
    return (offset, length) => bytes.subarray(offset - from, offset - from + length);
  }
}

function addToSpans(spans: Span[], extent: Extent): void {
  const { fileOffset: from, sizeBytes } = extent;
  const to = from + sizeBytes + ENTRY_CRC_BYTES;
  const last = spans.at(-1);
  if (last && from - last.to <= MAX_GAP_BYTES && to - last.from <= MAX_SPAN_BYTES) {
    last.to = to;
    last.usefulBytes += sizeBytes;
    last.extents.push(extent);
  } else {
    spans.push({ from, to, usefulBytes: sizeBytes, extents: [extent] });
  }
}
