import { expect, test } from "vitest";
import { RemotingServer } from "../src/index.ts";
import { certificate } from "./support/certificates.ts";
import { ECHO, failure, request, startClient, startServer } from "./support/peers.ts";

const authority = certificate("authority");
const ca = authority.cert;
const { key, cert } = certificate("server", authority);
const member = certificate("member", authority);
const stranger = certificate("stranger", certificate("another authority"));

const serves = (address: string, tls: unknown) =>
  startClient({ tls })
    .invokeSync(address, request(ECHO, "x".repeat(100_000)))
    .then(
      ({ body }) => body.length === 100_000,
      () => false,
    );

test.each([
  { mode: "disabled", plain: true, secure: false },
  { mode: "permissive", plain: true, secure: true },
  { mode: "enforcing", plain: false, secure: true },
])("$mode: plain $plain, TLS $secure, on one port", async ({ mode, plain, secure }) => {
  const { address } = await startServer({ tls: { key, cert, mode }, idleTimeoutMs: Infinity });
  expect([await serves(address, false), await serves(address, { ca })]).toEqual([plain, secure]);
});

test("a client verifies the server unless told not to", async () => {
  const { server, address } = await startServer({ tls: { key, cert } });
  expect(await failure(startClient({ tls: true }).invokeSync(address, request(ECHO)))).toMatchObject({
    code: "TLS_FAILED",
    written: false,
  });
  expect(await serves(address, { rejectUnauthorized: false })).toBe(true);
  expect([...server.connections].at(-1)).toMatchObject({ secure: true, remoteHost: "127.0.0.1" });
});

test.each([
  { clientAuth: "optional", anonymous: true },
  { clientAuth: "require", anonymous: false },
])("mutual TLS, $clientAuth", async ({ clientAuth, anonymous }) => {
  const { address } = await startServer({ tls: { key, cert, ca, clientAuth } });
  expect({
    member: await serves(address, { ca, key: member.key, cert: member.cert }),
    stranger: await serves(address, { ca, key: stranger.key, cert: stranger.cert }),
    anonymous: await serves(address, { ca }),
    plain: await serves(address, false),
  }).toEqual({ member: true, stranger: false, anonymous, plain: anonymous });
});

test.each([
  [{}, /needs a key and a certificate/],
  [{ key: member.key, cert }, /Cannot use the TLS key/],
  [{ key, cert, clientAuth: "require" }, /clients' authority/],
  [{ key, cert, mode: "Enforcing" }, /mode must be one of/],
  [{ key, cert, ca, clientAuth: "required" }, /clientAuth must be one of/],
])("a bad set-up stops the start (%#)", (tls, message) => {
  expect(() => new RemotingServer({ tls })).toThrow(message);
});
