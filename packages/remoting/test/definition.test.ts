import fc from "fast-check";
import { expect, test } from "vitest";
import { defineRequest, field, HeaderCodec, RequestError } from "../src/index.ts";
import { failure, request, startClient, startServer } from "./support/peers.ts";

const codec = new HeaderCodec({
  topic: field.text.key("b"),
  queueId: field.int32.default(4),
  offset: field.int64.optional(),
  until: field.clampedInt64.optional(),
  version: field.bigint.optional(),
  batch: field.bool.optional(),
  type: field.oneOf("TAG", "SQL92").optional(),
});

test("any header survives its codec", () => {
  const headers = fc.record({
    topic: fc.string(),
    queueId: fc.integer(),
    offset: fc.maxSafeInteger(),
    version: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
    batch: fc.boolean(),
  });
  fc.assert(
    fc.property(headers, (header) => void expect(codec.decode(codec.encode(header))).toEqual(header)),
    { seed: 10086 },
  );
});

test("fields are read as Java writes them", () => {
  expect(codec.encode({ topic: "T", offset: 0, batch: false })).toEqual({
    b: "T",
    queueId: "4",
    offset: "0",
    batch: "false",
  });
  expect(codec.decode({ b: "T", offset: "", until: "9223372036854775807", batch: "TRUE", bname: "x" })).toEqual({
    topic: "T",
    queueId: 4,
    until: Number.MAX_SAFE_INTEGER,
    batch: true,
  });
});

test.each([
  [{ b: undefined }, /topic is missing/],
  [{ queueId: "0.0" }, /queueId must be a 32-bit integer, not "0.0"/],
  [{ queueId: "2147483648" }, /queueId must be a 32-bit integer/],
  [{ offset: "9007199254740993" }, /offset must be an integer within 2\^53/],
  [{ version: "9223372036854775808" }, /version must be a 64-bit integer/],
  [{ type: "REGEX" }, /type must be one of TAG, SQL92/],
])("names the field that is wrong in %o", (fields, message) => {
  expect(() => codec.decode({ b: "T", ...fields })).toThrow(message);
});

test("a declared request is typed on both ends, and its faults are named", async () => {
  const greet = defineRequest({
    code: 10086,
    name: "greet",
    header: { name: field.text },
    reply: { header: { greeting: field.text } },
  });
  const { server, address } = await startServer();
  const client = startClient();
  server.registerProcessor(greet, ({ header }) => {
    if (header.name === "nobody") throw new RequestError(16, "who?");
    return { header: { greeting: `Hello, ${header.name}` } };
  });

  expect((await client.invoke(address, greet, { header: { name: "世界" } })).header).toEqual({
    greeting: "Hello, 世界",
  });
  expect(await failure(client.invoke(address, greet, { header: { name: "nobody" } }))).toMatchObject({
    code: "REFUSED",
    responseCode: 16,
    remark: "who?",
    address,
  });
  expect(await failure(client.invoke(address, greet, { header: {} }))).toMatchObject({
    code: "BAD_FIELD",
    written: false,
  });
  expect(await client.invokeSync(address, request(10086))).toMatchObject({
    code: 1,
    remark: "Malformed greet: The header field name is missing",
  });

  server.registerProcessor(10086, () => {});
  expect(await failure(client.invoke(address, greet, { header: { name: "x" } }))).toMatchObject({
    code: "BAD_FIELD",
    written: true,
  });
});
