// Calls to the editor's server.

export type Method = "GET" | "POST" | "PUT" | "DELETE";

export class Api {
  readonly token: string;

  constructor(token: string) {
    this.token = token;
  }

  /** Throws the server's own words for a refusal. */
  async fetch(method: Method, path: string, body?: unknown): Promise<Response> {
    const headers = { Authorization: `Bearer ${this.token}` };
    const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
      throw new Error("The editor's server does not answer. Export what you have not saved, and open it again.");
    });
    if (!response.ok) throw new Error((await response.json()).error);
    return response;
  }

  async json<Result>(method: Method, path: string, body?: unknown): Promise<Result> {
    return (await this.fetch(method, path, body)).json();
  }
}

/** Trades the secret in the address bar for the page's own token, and keeps that for this tab so that a reload works. */
export async function connect(): Promise<Api> {
  const query = new URLSearchParams(location.search);
  const secret = query.get("ticket") ?? query.get("token");
  history.replaceState(null, "", `/${location.hash}`);
  if (secret) sessionStorage.setItem("token", await new Api("").json("POST", "/ticket", secret));
  return new Api(sessionStorage.getItem("token") ?? "");
}
