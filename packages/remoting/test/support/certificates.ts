// Makes throwaway X.509 certificates, so that the tests need no openssl and the repository holds no key.
import { generateKeyPairSync, sign } from "node:crypto";

const hex = (text: string) => Buffer.from(text, "hex");
function der(tag: number, ...parts: Buffer[]) {
  const body = Buffer.concat(parts);
  const size = body.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}
const sequence = (...parts: Buffer[]) => der(0x30, ...parts);
const commonName = (name: string) => sequence(der(0x31, sequence(hex("0603550403"), der(0x0c, Buffer.from(name)))));

const ECDSA_SHA256 = hex("300a06082a8648ce3d040302");
const VERSION_3_SERIAL_1 = hex("a003020102020101");
const ALWAYS_VALID = sequence(der(0x17, Buffer.from("000101000000Z")), der(0x18, Buffer.from("99991231235959Z")));
const IS_AUTHORITY = hex("300f0603551d130101ff040530030101ff");
const NAMES_LOOPBACK = hex("300f0603551d110408300687047f000001");

/** An authority or, given one as `issuer`, a certificate for 127.0.0.1. */
export function certificate(name: string, issuer?: { name: string; key: string }) {
  const pair = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const key = pair.privateKey.export({ type: "pkcs8", format: "pem" }) as string;
  const signed = sequence(
    VERSION_3_SERIAL_1,
    ECDSA_SHA256,
    commonName(issuer?.name ?? name),
    ALWAYS_VALID,
    commonName(name),
    pair.publicKey.export({ type: "spki", format: "der" }),
    der(0xa3, sequence(issuer ? NAMES_LOOPBACK : IS_AUTHORITY)),
  );
  const bytes = sequence(signed, ECDSA_SHA256, der(0x03, hex("00"), sign("sha256", signed, issuer?.key ?? key)));
  const lines = bytes.toString("base64").replace(/.{1,64}/g, "$&\n");
  return { name, key, cert: `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n` };
}
