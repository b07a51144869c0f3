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
      throw new Error("The editor's server does not answer. Download what you have not saved, and open it again.");
    });
    if (!response.ok) throw new Error((await response.json()).error);
    return response;
  }

  async json<Result>(method: Method, path: string, body?: unknown): Promise<Result> {
    return (await this.fetch(method, path, body)).json();
  }
}

/** Takes the token out of the address bar, and keeps it for this tab so that a reload works. */
export async function connect(): Promise<Api> {
  const query = new URLSearchParams(location.search);
  const ticket = query.get("ticket");
  history.replaceState(null, "", `/${location.hash}`);
  const given = ticket ? await new Api("").json<string>("POST", "/ticket", ticket) : query.get("token");
  if (given) sessionStorage.setItem("token", given);
  return new Api(sessionStorage.getItem("token") ?? "");
}
