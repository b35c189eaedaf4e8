const P1 = 0x9e3779b1;
const P2 = 0x85ebca77;
const P3 = 0xc2b2ae3d;
const P4 = 0x27d4eb2f;
const P5 = 0x165667b1;

const rotate = (value: number, bits: number) => (value << bits) | (value >>> (32 - bits));

const mix = (hash: number, input: number, inputPrime: number, bits: number, prime: number) =>
  Math.imul(rotate(hash + Math.imul(input, inputPrime), bits), prime);

/** XXH32 with seed 0, unsigned: the checksum of LZ4 frames, which the LZ4 library does not export. */
export function xxHash32(bytes: Buffer): number {
  let at = 0;
  let hash = P5;
  if (bytes.length >= 16) {
    let [a, b, c, d] = [P1 + P2, P2, 0, -P1];
    for (; at + 16 <= bytes.length; at += 16) {
      a = mix(a, bytes.readInt32LE(at), P2, 13, P1);
      b = mix(b, bytes.readInt32LE(at + 4), P2, 13, P1);
      c = mix(c, bytes.readInt32LE(at + 8), P2, 13, P1);
      d = mix(d, bytes.readInt32LE(at + 12), P2, 13, P1);
    }
    hash = rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18);
  }
  hash += bytes.length;
  for (; at + 4 <= bytes.length; at += 4) hash = mix(hash, bytes.readInt32LE(at), P3, 17, P4);
  for (; at < bytes.length; at++) hash = mix(hash, bytes.readUInt8(at), P5, 11, P1);
  hash = Math.imul(hash ^ (hash >>> 15), P2);
  hash = Math.imul(hash ^ (hash >>> 13), P3);
  return (hash ^ (hash >>> 16)) >>> 0;
}
