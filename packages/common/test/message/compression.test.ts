import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compressBody, compressionFlag, decodeRecord, decompressBody } from "../../src/message/index.ts";
import { bytesOf, seeded, vectors } from "./support.ts";

const { frames } = JSON.parse(readFileSync(new URL("reference-frames.json", import.meta.url), "utf8"));
const referenceText = "0123456789abcdefghi\n".repeat(7000);

const outcomeOf = (body, sysFlag, maxBytes?) =>
  decompressBody(body, sysFlag, maxBytes).then(
    (plain) => plain.length,
    (error) => error.code,
  );

describe.each(["zlib", "lz4", "zstd"] as const)("%s", (codec) => {
  const flag = compressionFlag(codec);
  const fromJava = (kind) =>
    decodeRecord(bytesOf(vectors("messages").find(({ name }) => name === `${codec}-${kind}`).hex));

  test("has Java's flag", () => {
    expect(flag).toBe(fromJava("text").sysFlag);
  });

  test("any body survives a round trip", async () => {
    await fc.assert(
      fc.asyncProperty(fc.uint8Array({ maxLength: 300, size: "max" }), fc.nat(600), async (part, times) => {
        const body = Buffer.concat(Array(times).fill(part));
        expect((await decompressBody(await compressBody(body, codec), flag)).equals(body)).toBe(true);
      }),
      { ...seeded, numRuns: 60 },
    );
  });

  test.each(["text", "incompressible", "200k"])("Java's %s body fits a cap of its size and no less", async (kind) => {
    const { body } = fromJava(kind);
    const size = await outcomeOf(body, flag);
    expect(size).toBeGreaterThanOrEqual(200);
    expect(await outcomeOf(body, flag, size)).toBe(size);
    expect(await outcomeOf(body, flag, size - 1)).toBe("TOO_LARGE");
  });

  test("the default cap refuses a small body that expands past 64 MiB", async () => {
    const body = await compressBody(Buffer.alloc(64 * 2 ** 20 + 1), codec);
    await expect(decompressBody(body, flag)).rejects.toThrow("more than the limit of 67108864 bytes");
  });

  test("a body cut at any byte is an error, never a shorter body", async () => {
    const { body } = fromJava("text");
    for (let size = 0; size < body.length; size++) {
      expect(await outcomeOf(body.subarray(0, size), flag)).toBe("BAD_COMPRESSION");
    }
  });

  test("damaged bodies give a MessageError or stay within the cap, and the codec works afterwards", async () => {
    const { body } = fromJava("text");
    const before = await decompressBody(body, flag);
    const faults = new Set();
    for (let at = 0; at < body.length; at++) {
      const outcome = await outcomeOf(Buffer.from(body).fill(body[at] ^ 0xff, at, at + 1), flag, 20_000);
      if (typeof outcome === "number") expect(outcome).toBeLessThanOrEqual(20_000);
      else if (outcome !== "TOO_LARGE") faults.add(outcome);
    }
    expect(faults).toEqual(new Set(["BAD_COMPRESSION"]));
    expect((await decompressBody(body, flag)).equals(before)).toBe(true);
  });
});

describe.each(frames)("the output of $command", ({ codec, hex }) => {
  const flag = compressionFlag(codec);

  test("decodes", async () => {
    expect(String(await decompressBody(bytesOf(hex), flag))).toBe(referenceText);
  });

  test("decodes twice over with a skippable frame between, under one cap", async () => {
    const body = bytesOf(`${hex}502a4d1802000000abcd${hex}`);
    expect(await outcomeOf(body, flag, 280_000)).toBe(280_000);
    expect(await outcomeOf(body, flag, 279_999)).toBe("TOO_LARGE");
  });

  test("is refused when its checksum is wrong", async () => {
    expect(await outcomeOf(bytesOf(`${hex.slice(0, -8)}00000000`), flag)).toBe("BAD_COMPRESSION");
  });
});

test("codec bits count only with the compressed bit, and an unknown codec is named", async () => {
  const body = Buffer.from("plain");
  expect(await decompressBody(body, 0x300)).toBe(body);
  await expect(decompressBody(body, 0x401)).rejects.toThrow("unknown codec 4");
});
