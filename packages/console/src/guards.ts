import { createHash, timingSafeEqual } from "node:crypto";
import { isIP, isIPv4 } from "node:net";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";

export const isLoopback = (host: string): boolean =>
  host === "localhost" || host === "::1" || (isIPv4(host) && host.startsWith("127."));

/** A stranger's page can point its own DNS name at us, so only known names pass. An IP address cannot be rebound. */
export function checkHost(allowedHosts: readonly string[]): MiddlewareHandler {
  const allowed = new Set(["localhost", ...allowedHosts.map((name) => name.toLowerCase())]);
  return async ({ req }, next) => {
    const name = new URL(req.url).hostname.replace(/^\[|\]$/g, "");
    if (!isIP(name) && !allowed.has(name))
      throw new HTTPException(403, { message: "This is not one of the console's allowed host names" });
    await next();
  };
}

const digestOf = (text: string) => createHash("sha256").update(text).digest();

/** Passes only the console's own page, or a program, that has the token. */
export function checkCaller(token: string | undefined): MiddlewareHandler {
  return async ({ req }, next) => {
    const origin = req.header("origin");
    // The scheme is not compared, as a proxy may add TLS.
    if (origin !== undefined && origin.replace(/^https?:\/\//, "") !== req.header("host")) {
      throw new HTTPException(403, { message: "Another site may not call the console" });
    }
    if (
      token !== undefined &&
      !timingSafeEqual(digestOf(req.header("authorization") ?? ""), digestOf(`Bearer ${token}`))
    ) {
      throw new HTTPException(401, { message: "The token is missing or wrong" });
    }
    if (req.header("content-type")?.split(";")[0] !== "application/json")
      throw new HTTPException(415, { message: "A call must be JSON" });
    await next();
  };
}
