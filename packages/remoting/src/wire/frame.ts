// A frame: int32 length of all that follows | int8 header type | uint24 header length | header | body
import { RemotingError } from "../errors.ts";
import { decodeBinaryHeader, encodeBinaryHeader, fitsBinaryHeader } from "./binary-header.ts";
import { MAX_FRAME_BYTES, SerializeType } from "./codes.ts";
import { badFrame, type Header } from "./header.ts";
import { JsonHeader } from "./json-header-writer.ts";
import { decodeJsonHeader } from "./json-header.ts";

export const PREFIX_BYTES = 8;
export const NO_BYTES: Buffer = Buffer.alloc(0);
/** Stands in for a received body of which nobody has a view any more. */
export const RELEASED: Buffer = Buffer.alloc(0);

/** Far above any real header. Parsing megabytes of JSON would stall every other connection. */
export const MAX_HEADER_BYTES = 1024 * 1024;

export interface FrameContent extends Header {
  serializeType: SerializeType;
  body: Buffer;
  transfer: boolean;
}

/** A command fixed for sending: its header is serialised and its size is known, but nothing is copied yet. */
export class Frame {
  readonly body: Buffer;
  readonly transfer: boolean;
  /** The whole frame, length prefix included. */
  readonly sizeBytes: number;
  readonly #header: JsonHeader | Buffer;

  constructor(content: FrameContent, bodyLength = content.body.length) {
    const binary = content.serializeType === SerializeType.ROCKETMQ && fitsBinaryHeader(content);
    this.#header = binary ? encodeBinaryHeader(content) : new JsonHeader(content);
    const headerBytes = this.#header.length;
    this.body = content.body;
    this.transfer = content.transfer;
    this.sizeBytes = PREFIX_BYTES + headerBytes + bodyLength;
    if (headerBytes > MAX_HEADER_BYTES) throw tooLarge("header", headerBytes, MAX_HEADER_BYTES);
    if (this.sizeBytes > MAX_FRAME_BYTES) throw tooLarge("frame", this.sizeBytes, MAX_FRAME_BYTES);
  }

  /** Writes everything before the body, and returns where the body goes. */
  writeHead(out: Buffer, at: number): number {
    const header = this.#header;
    const type = header instanceof JsonHeader ? SerializeType.JSON : SerializeType.ROCKETMQ;
    header.copy(out, at + PREFIX_BYTES);
    out.writeInt32BE(this.sizeBytes - 4, at);
    out.writeInt32BE((type << 24) | header.length, at + 4);
    return at + PREFIX_BYTES + header.length;
  }
}

function tooLarge(part: string, sizeBytes: number, limit: number): RemotingError {
  return new RemotingError("FRAME_TOO_LARGE", `The ${part} has ${sizeBytes} bytes, and the limit is ${limit}`);
}

/** The size of the frame whose first four bytes are at `at`. Throws if no frame can have that size. */
export function readFrameSize(bytes: Buffer, at: number, maxFrameBytes: number): number {
  const sizeBytes = bytes.readInt32BE(at) + 4;
  if (sizeBytes <= PREFIX_BYTES) throw badFrame(`its length is ${sizeBytes - 4}`);
  if (sizeBytes > maxFrameBytes) throw tooLarge("frame", sizeBytes, maxFrameBytes);
  return sizeBytes;
}

/** Reads the whole frame between `start` and `end`. The body is a view of `bytes`. */
export function readFrame(bytes: Buffer, start: number, end: number, into: FrameContent): void {
  const word = bytes.readInt32BE(start + 4);
  const type = word >>> 24;
  const headerBytes = word & 0xffffff;
  const headerStart = start + PREFIX_BYTES;
  const headerEnd = headerStart + headerBytes;
  if (headerEnd > end) throw badFrame("the header is longer than the frame");
  if (headerBytes > MAX_HEADER_BYTES) throw tooLarge("header", headerBytes, MAX_HEADER_BYTES);

  if (type === SerializeType.JSON) decodeJsonHeader(bytes.toString("utf8", headerStart, headerEnd), into);
  else if (type === SerializeType.ROCKETMQ) decodeBinaryHeader(bytes, headerStart, headerEnd, into);
  else throw badFrame(`header type ${type} is unknown`);
  into.serializeType = type;
  into.body = headerEnd === end ? NO_BYTES : bytes.subarray(headerEnd, end);
}
