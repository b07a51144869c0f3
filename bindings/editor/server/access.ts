// Who may use the editor: a page of its own origin that has the token.
import { randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { HttpError } from "./http.ts";

export function randomSecret(): string {
  return randomBytes(24).toString("base64url");
}

export function isSecret(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Another site can point its own name at this machine, but its requests still carry that name. */
export function requireOwnOrigin({ headers: { host, origin }, socket }: IncomingMessage): void {
  if (!["127.0.0.1", "localhost"].some((name) => host === `${name}:${socket.localPort}`))
    throw new HttpError(403, "The editor answers only under its own address.");
  if (origin !== undefined && origin !== `http://${host}`)
    throw new HttpError(403, "The editor answers only its own page.");
}

/** The API takes either: the one in the printed address, or the one that a page trades that for, which is in no URL. */
export class Tokens {
  printed = randomSecret();
  readonly ofPage = randomSecret();

  /** Never a cookie: browsers send those to every port, so also to a server that the agent runs. */
  require({ headers }: IncomingMessage, url: URL): void {
    const given = headers.authorization?.replace(/^Bearer /, "") ?? url.searchParams.get("token") ?? "";
    if (!isSecret(given, this.ofPage) && !isSecret(given, this.printed))
      throw new HttpError(401, "This page has no valid token. Open the editor again with /perm ui or wicket editor.");
  }
}
