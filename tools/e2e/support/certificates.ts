import { certificate } from "../../../packages/remoting/test/support/certificates.ts";

/** A throwaway authority, and a server's and a client's certificate for 127.0.0.1. */
export function certificates() {
  const authority = certificate("authority");
  const issue = (name: string) => {
    const { cert, key } = certificate(name, authority);
    return { cert, key };
  };
  return { ca: authority.cert, server: issue("server"), client: issue("client") };
}
