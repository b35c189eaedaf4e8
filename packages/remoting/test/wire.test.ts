import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  FrameDecoder,
  LanguageCode,
  languageName,
  MAX_FRAME_BYTES,
  RemotingCommand,
  RemotingError,
  SerializeType,
} from "../src/index.ts";

const load = (name: string) =>
  JSON.parse(readFileSync(new URL(`../../../tools/vectors/${name}`, import.meta.url), "utf8"));
const seeded = { seed: 10086, numRuns: 300 };

const view = (command: RemotingCommand) => ({
  serializeType: command.serializeType === SerializeType.JSON ? "JSON" : "ROCKETMQ",
  code: command.code,
  language: languageName(command.language),
  version: command.version,
  opaque: command.opaque,
  flag: command.flag,
  remark: command.remark,
  extFields: { ...command.extFields },
  bodyHex: command.body.toString("hex"),
});

function frame(header: string | Buffer, type = 0) {
  const bytes = Buffer.concat([Buffer.alloc(8), Buffer.from(header)]);
  bytes.writeInt32BE(bytes.length - 4);
  bytes.writeInt32BE((type << 24) | (bytes.length - 8), 4);
  return bytes;
}

describe.each([...load("frames.json"), ...load("captured.json")])("$name from $release", (vector) => {
  const bytes = Buffer.from(vector.hex, "hex");
  const bodyHex = bytes.subarray(8 + bytes.readUIntBE(5, 3)).toString("hex");
  const expected = { bodyHex, ...vector.expected, body: undefined };

  test("decodes whole, byte by byte, and split at every byte", () => {
    const whole = view(RemotingCommand.decode(bytes));
    expect(whole).toEqual(expected);
    const trickled = new FrameDecoder();
    expect([...bytes].flatMap((byte) => [...trickled.push(Buffer.of(byte))]).map(view)).toEqual([expected]);

    const twice = JSON.stringify([whole, whole]);
    for (let at = 1; at < bytes.length; at++) {
      const decoder = new FrameDecoder();
      const early = decoder.push(bytes.subarray(0, at)).next();
      const commands = [...decoder.push(Buffer.concat([bytes.subarray(at), bytes]))];
      if (early || decoder.bufferedBytes || JSON.stringify(commands.map(view)) !== twice) expect.fail(`Split at ${at}`);
    }
  });

  test("encodes as Apache does", () => {
    const encoded = RemotingCommand.decode(bytes).encode();
    if (expected.serializeType === "ROCKETMQ") return void expect(encoded.toString("hex")).toBe(vector.hex);
    const header = (of: Buffer) => JSON.parse(of.toString("utf8", 8, 8 + of.readUIntBE(5, 3)));
    expect(header(encoded)).toEqual({ extFields: {}, ...header(bytes), serializeTypeCurrentRPC: undefined });
    expect(encoded.readInt32BE()).toBe(encoded.length - 4);
  });
});

const text = fc.oneof(fc.string({ unit: "binary", maxLength: 20 }), fc.string({ maxLength: 80, size: "max" }));
const int16 = fc.integer({ min: -32768, max: 32767 });
const commands = fc
  .record({
    code: int16,
    version: int16,
    opaque: fc.integer(),
    flag: fc.integer({ min: 0, max: 3 }),
    language: fc.constantFrom(...Object.values(LanguageCode)),
    serializeType: fc.constantFrom(...Object.values(SerializeType)),
    remark: text.map((remark) => remark || undefined),
    extFields: fc.array(fc.tuple(fc.oneof(text, fc.constant("__proto__")), text)).map(Object.fromEntries),
    body: fc.uint8Array({ maxLength: 6000, size: "max" }).map((body) => Buffer.from(body)),
  })
  .map((parts) => Object.assign(new RemotingCommand(), parts));

test("any stream of commands survives any chunking, and later chunks leave earlier bodies intact", () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 5000 }), { minLength: 1 });
  fc.assert(
    fc.property(fc.array(commands, { maxLength: 4 }), sizes, (sent, sizes) => {
      const stream = Buffer.concat(sent.map((command) => command.encode()));
      const decoder = new FrameDecoder();
      const received = [];
      for (let at = 0, index = 0; at < stream.length; index++) {
        received.push(...decoder.push(stream.subarray(at, (at += sizes[index % sizes.length]))));
      }
      expect(received.map(view)).toEqual(sent.map(view));
    }),
    { ...seeded, numRuns: 100 },
  );
});

test("encodeHeader and the body make the same bytes as encode", () => {
  fc.assert(
    fc.property(commands, (command) => Buffer.concat([command.encodeHeader(), command.body]).equals(command.encode())),
    { ...seeded, numRuns: 50 },
  );
});

test("a damaged frame decodes or fails with a frame error, and nothing else", () => {
  const frames = fc.constantFrom(...load("frames.json").map(({ hex }) => hex));
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(frames, damage, (hex, changes) => {
      const bytes = Buffer.from(hex, "hex");
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      try {
        return [...new FrameDecoder().push(bytes)].every(({ code }) => Number.isInteger(code));
      } catch (error) {
        return error instanceof RemotingError && ["BAD_FRAME", "FRAME_TOO_LARGE"].includes(error.code);
      }
    }),
    { ...seeded, numRuns: 3000 },
  );
});

test("reads a JSON header as leniently as Apache does", () => {
  const header = `{"code":"101","language":"ZIG","extra":[],"remark":null,"extFields":{"a":1,"b":true,"c":null}}`;
  expect(view(RemotingCommand.decode(frame(header)))).toMatchObject({
    code: 101,
    language: "OTHER",
    remark: undefined,
  });
  expect(RemotingCommand.decode(frame(header)).extFields).toEqual({ a: "1", b: "true" });
});

test("a code past 16 bits gets a JSON header", () => {
  const command = Object.assign(new RemotingCommand(200050), { serializeType: SerializeType.ROCKETMQ });
  expect(view(RemotingCommand.decode(command.encode()))).toMatchObject({ code: 200050, serializeType: "JSON" });
});

test.each([
  ["a length of 0", Buffer.alloc(4), /its length is 0/],
  ["a negative length", Buffer.from("ffffffff", "hex"), /its length is -1/],
  ["a length over the limit", Buffer.from("00fffffd", "hex"), /16777217 bytes, and the limit is 16777216/],
  ["a header longer than the frame", Buffer.from("00000006000000ff7b7d", "hex"), /longer than the frame/],
  ["header type 2", frame("{}", 2), /type 2 is unknown/],
  ["broken JSON", frame(`{"code":`), /not JSON/],
  ["an array as the header", frame("[]"), /not a JSON object/],
  ["an opaque past 32 bits", frame(`{"opaque":2147483648}`), /opaque is not a 32-bit integer/],
  ["a nested field", frame(`{"extFields":{"a":{}}}`), /is not text/],
  ["a short binary header", frame(Buffer.alloc(20), 1), /cut short/],
  ["an inner length past the end", frame(Buffer.alloc(21, 0x7f), 1), /runs past its end/],
])("refuses %s", (_name, bytes, message) => {
  expect(() => new FrameDecoder().push(bytes).next()).toThrow(message);
});

test("a frame of exactly 16 MiB passes, and one more byte does not", () => {
  const command = new RemotingCommand(1);
  const room = MAX_FRAME_BYTES - command.encode().length;
  command.body = Buffer.alloc(room);
  expect(RemotingCommand.decode(command.encode()).body.length).toBe(room);
  command.body = Buffer.alloc(room + 1);
  expect(() => command.encode()).toThrow(/the limit is 16777216/);
});
