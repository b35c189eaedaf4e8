import { crc32 } from "node:zlib";

/** Java's `String.hashCode`: signed, over UTF-16 code units. */
export function javaHash(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

/** The Go client's key hash: unsigned 32-bit FNV-1a over UTF-8 bytes. */
export function goHash(text: string): number {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(text)) hash = Math.imul(hash ^ byte, 0x01000193);
  return hash >>> 0;
}

/** The position among `queueCount` queues that Java and Go choose for a key with this hash. */
export function queueIndexOfHash(hash: number, queueCount: number): number {
  return Math.abs(hash % queueCount);
}

/** CRC-32 without its top bit, as Apache stores it for message bodies and registrations. */
export function maskedCrc32(bytes: Uint8Array): number {
  return crc32(bytes) & 0x7fffffff;
}
