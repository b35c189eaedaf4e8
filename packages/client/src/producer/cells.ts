const STEP_BYTES = 256;
/** Room for any body that is too small to be compressed. */
const LARGEST_BYTES = 18 * STEP_BYTES;
const MAX_SPARE_BYTES = 8 * 2 ** 20;
/** About what a buffer takes on the heap. */
const OBJECT_BYTES = 256;

/**
 * Buffers for messages that wait for their acknowledgement. Fresh ones would outlive the young generation, and so
 * force full collections.
 */
export class Cells {
  /** By size. */
  #spares: (Buffer[] | undefined)[] = [];
  #spareBytes = 0;

  /** At least this large. */
  take(sizeBytes: number): Buffer {
    if (sizeBytes > LARGEST_BYTES) return Buffer.allocUnsafeSlow(sizeBytes);
    const steps = Math.ceil(sizeBytes / STEP_BYTES);
    const spare = this.#spares[steps]?.pop();
    if (!spare) return Buffer.allocUnsafeSlow(steps * STEP_BYTES);
    this.#spareBytes -= spare.length + OBJECT_BYTES;
    return spare;
  }

  giveBack(cell: Buffer): void {
    if (!isReused(cell) || this.#spareBytes >= MAX_SPARE_BYTES) return;
    this.#spareBytes += cell.length + OBJECT_BYTES;
    (this.#spares[cell.length / STEP_BYTES] ??= []).push(cell);
  }

  clear(): void {
    this.#spares = [];
    this.#spareBytes = 0;
  }
}

/** Whether it will hold another message once it has been given back. */
export const isReused = (cell: Buffer): boolean => cell.length <= LARGEST_BYTES;
