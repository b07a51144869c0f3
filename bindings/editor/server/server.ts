// The editor's HTTP server.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import * as z from "zod/mini";
import { ChangedFile } from "../../scope/files.ts";
import { ticketFolder } from "../../scope/locations.ts";
import type { View } from "../protocol.ts";
import { isSecret, randomSecret, requireOwnOrigin, Tokens } from "./access.ts";
import { assetAt, CONTENT_POLICY } from "./assets.ts";
import { HttpError, type Routes, readBody } from "./http.ts";
import { Launcher } from "./launcher.ts";
import { type PolicyHost, policyRoutes } from "./policy-routes.ts";
import { roleRoutes } from "./role-routes.ts";
import type { RolesHost } from "./roles-host.ts";

export interface EditorHost {
  readonly policy: PolicyHost;
  /** Called for each request, and not before the page asks about stacks or profiles. */
  roles(): Promise<RolesHost>;
  /**
   * Given where the address is printed on a terminal. It stays in the scrollback, and a click puts it among the
   * browser's arguments, where `ps` shows it. So the first page to open, by it or by a ticket, uses it up.
   */
  readonly onAddressUsed?: (() => void) | undefined;
}

const ADDRESS = "127.0.0.1";
const HEADERS = new Map([
  ["Content-Security-Policy", CONTENT_POLICY],
  ["Cache-Control", "no-store"],
  ["Cross-Origin-Opener-Policy", "same-origin"],
  ["Cross-Origin-Resource-Policy", "same-origin"],
  ["Referrer-Policy", "no-referrer"],
  ["X-Content-Type-Options", "nosniff"],
]);

function sendJson(response: ServerResponse, status: number, value: unknown): void {
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(value ?? {}));
}

/** The shared code refuses with plain errors, whose messages are meant for the user. */
function statusOf(error: unknown): number {
  return error instanceof HttpError ? error.status : error instanceof ChangedFile ? 409 : 400;
}

export class EditorServer {
  readonly #tokens = new Tokens();
  readonly #host: EditorHost;
  readonly #launcher: Launcher;
  readonly #routes: Routes;
  readonly #http = createServer((request, response) =>
    this.#answer(request, response).catch((error: Error) => {
      if (response.headersSent) response.destroy();
      else sendJson(response, statusOf(error), { error: error.message });
    }),
  );

  private constructor(host: EditorHost) {
    const { policy, roles } = host;
    this.#host = host;
    this.#launcher = new Launcher(ticketFolder(policy.agentDir));
    this.#routes = { ...policyRoutes(policy), ...roleRoutes(roles) };
  }

  /** Any free port serves if the preferred one is taken. */
  static async start(host: EditorHost, preferredPort = 0): Promise<EditorServer> {
    const server = new EditorServer(host);
    const listen = (port: number) => once(server.#http.listen(port, ADDRESS), "listening");
    await listen(preferredPort).catch(() => listen(0));
    return server;
  }

  get origin(): string {
    return `http://${ADDRESS}:${(this.#http.address() as AddressInfo).port}`;
  }

  /** It holds the token, so it is for the user's eyes only. */
  secretUrl(view: View): string {
    return `${this.origin}/?token=${this.#tokens.printed}${view === "policy" ? "" : `#${view}`}`;
  }

  /** Whether a browser could be started. */
  openBrowser(view: View): Promise<boolean> {
    return this.#launcher.open(this.origin, view).then(
      () => true,
      () => false,
    );
  }

  async close(): Promise<void> {
    this.#launcher.withdraw();
    const closed = once(this.#http.close(), "close");
    this.#http.closeAllConnections();
    await closed;
  }

  #trade(given: string): string {
    const { onAddressUsed } = this.#host;
    if (!isSecret(given, this.#tokens.printed)) this.#launcher.redeem(given);
    if (onAddressUsed) {
      this.#tokens.printed = randomSecret();
      onAddressUsed();
    }
    return this.#tokens.ofPage;
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(HEADERS);
    requireOwnOrigin(request);
    const url = new URL(request.url ?? "/", this.origin);
    if (request.method === "POST" && url.pathname === "/ticket")
      return sendJson(response, 200, this.#trade((await readBody(request))(z.string())));
    if (!url.pathname.startsWith("/api/")) {
      const { headers, content } = await assetAt(url.pathname);
      return void response.writeHead(200, headers).end(content);
    }
    this.#tokens.require(request, url);
    const [, , collection, name, ...rest] = url.pathname.split("/");
    const key = [`${request.method} /api`, collection, ...(name === undefined ? [] : ["*"]), ...rest].join("/");
    const route = this.#routes[key];
    if (!route) throw new HttpError(404, `There is no ${key}.`);
    const result = await route({ name: decodeURIComponent(name ?? ""), body: await readBody(request) });
    if (!(result instanceof Readable)) return sendJson(response, 200, result);
    await pipeline(result, response.writeHead(200, { "Content-Type": "application/octet-stream" }));
  }
}
