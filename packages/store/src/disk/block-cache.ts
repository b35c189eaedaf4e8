import type { FileReader } from "./file-reader.ts";

export const BLOCK_BYTES = 512 * 1024;
const KEPT_BLOCKS = 48;

/** The blocks read last, of files that no longer change there. Queues that were written together are often read together. */
export class BlockCache {
  readonly #files: FileReader;
  /** Least recently used first. */
  #blocks: { path: string; index: number; bytes: Promise<Buffer> }[] = [];

  constructor(files: FileReader) {
    this.#files = files;
  }

  /** Loads a range, and gives a function that views parts of it. */
  async load(path: string, from: number, to: number): Promise<(offset: number, length: number) => Buffer> {
    const first = Math.floor(from / BLOCK_BYTES);
    const blocks = await Promise.all(
      Array.from({ length: Math.ceil(to / BLOCK_BYTES) - first }, (_, i) => this.#block(path, first + i)),
    );
    return (offset, length) => {
      const [i, at] = [Math.floor(offset / BLOCK_BYTES) - first, offset % BLOCK_BYTES];
      const start = blocks[i]?.subarray(at, at + length) ?? Buffer.alloc(0);
      return start.length === length ? start : Buffer.concat([start, ...blocks.slice(i + 1)], length);
    };
  }

  #block(path: string, index: number): Promise<Buffer> {
    const at = this.#blocks.findLastIndex((block) => block.index === index && block.path === path);
    const [block = this.#read(path, index)] = at === -1 ? [] : this.#blocks.splice(at, 1);
    if (this.#blocks.push(block) > KEPT_BLOCKS) this.#blocks.shift();
    return block.bytes;
  }

  #read(path: string, index: number) {
    const block = { path, index, bytes: this.#files.read(path, index * BLOCK_BYTES, BLOCK_BYTES) };
    block.bytes.catch(() => (this.#blocks = this.#blocks.filter((each) => each !== block)));
    return block;
  }
}
