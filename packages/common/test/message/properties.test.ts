import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeProperties, editProperties, encodeProperties, findProperty } from "../../src/message/index.ts";
import { faultOf, seeded } from "./support.ts";

const wire = (text: string) => text.replaceAll("=", "\u0001").replaceAll(";", "\u0002");

test.each([
  ["a=1;b=2;", { a: "1", b: "2" }],
  ["a=1;b=2", { a: "1", b: "2" }],
  ["a=;b=2;=3;", { b: "2" }],
  ["a=1;a=2;a=;", { a: "2" }],
  ["junk;;a=1=2;junk", { a: "1\u00012" }],
])("%s is read as Java reads it", (text, expected) => {
  expect(Object.fromEntries(decodeProperties(wire(text)))).toEqual(expected);
});

test("encoding ends every pair, and any names survive a round trip", () => {
  expect(encodeProperties([["__proto__", "值"]])).toBe(wire("__proto__=值;"));
  const text = fc.string({ unit: "grapheme", minLength: 1 });
  fc.assert(
    fc.property(fc.array(fc.tuple(text, text)), (pairs) => {
      expect(decodeProperties(encodeProperties(pairs))).toEqual(new Map(pairs));
    }),
    seeded,
  );
});

test.each([
  ["", "v"],
  ["k", ""],
  ["k\u0001", "v"],
  ["k", "v\u0002TAGS\u0001other"],
])("the pair %j, %j would not arrive, so it is refused", (name, value) => {
  expect(faultOf(() => encodeProperties([[name, value]]))).toBe("BAD_PROPERTY");
});

test("the limit counts bytes", () => {
  expect(Buffer.byteLength(encodeProperties([["kk", "值".repeat(10_921)]]))).toBe(32_767);
  expect(() => encodeProperties([["kkk", "值".repeat(10_921)]])).toThrow("take 32768 bytes; the limit is 32767");
});

const anyText = fc.string({ unit: fc.constantFrom("a", "b", "é", "\u0001", "\u0002"), maxLength: 24, size: "max" });

test("finding one property agrees with decoding them all, on any text", () => {
  fc.assert(
    fc.property(anyText, fc.constantFrom("a", "ab", "é", ""), (text, name) => {
      const expected = decodeProperties(text).get(name);
      expect([findProperty(text, name), findProperty(Buffer.from(text), name)]).toEqual([expected, expected]);
    }),
    { ...seeded, numRuns: 3000 },
  );
});

test("editing sets and removes the named properties and keeps the rest", () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const expected = decodeProperties(text).set("a", "new");
      expected.delete("b");
      expect(decodeProperties(editProperties(text, { a: "new", b: undefined }))).toEqual(expected);
    }),
    seeded,
  );
});
