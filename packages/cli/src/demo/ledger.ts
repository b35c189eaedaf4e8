import { crc32 } from "node:zlib";

/** Checks that each line sent comes back unchanged, with one bit a line and two checksums in place of the lines. */
export class Ledger {
  sent = 0;
  received = 0;
  /** Deliveries of a line that had come back already, or was never sent. */
  extra = 0;
  /** A bit for each line number that is still out. */
  #out = new Uint8Array(1024);
  #sentSum = 0;
  #receivedSum = 0;

  send(number: number, body: Buffer): void {
    if (number >>> 3 >= this.#out.length) {
      const grown = new Uint8Array(2 * (number >>> 3));
      grown.set(this.#out);
      this.#out = grown;
    }
    this.#flip(number);
    this.sent++;
    this.#sentSum = addChecksum(this.#sentSum, number, body);
  }

  receive(number: number, body: Buffer): void {
    if (!this.#isOut(number)) {
      this.extra++;
      return;
    }
    this.#flip(number);
    this.received++;
    this.#receivedSum = addChecksum(this.#receivedSum, number, body);
  }

  /** Throws unless every line has come back with the bytes that it left with. */
  verify(): void {
    if (this.received < this.sent) {
      let first = 0;
      while (!this.#isOut(first)) first++;
      throw new Error(
        `${this.sent - this.received} of ${this.sent} lines did not come back. The first is line ${first}`,
      );
    }
    if (this.#receivedSum !== this.#sentSum) throw new Error("Every line came back, but not with the same bytes");
  }

  #isOut(number: number): boolean {
    return ((this.#out[number >>> 3] ?? 0) & bitOf(number)) !== 0;
  }

  #flip(number: number): void {
    this.#out[number >>> 3] = (this.#out[number >>> 3] ?? 0) ^ bitOf(number);
  }
}

const bitOf = (number: number) => 1 << (number & 7);

/** The order of adding does not matter, but which body has which number does. */
const addChecksum = (sum: number, number: number, body: Buffer) => (sum + Math.imul(crc32(body), 2 * number + 1)) | 0;
