// The server's stacks, profiles and session, kept fresh while they are on show.
import { useEffect, useState } from "preact/hooks";
import type { Kind } from "../../../roles/catalog.ts";
import { AGENT_IS_WORKING, NEEDS_PI, type RolesState, type SessionState } from "../../role-protocol.ts";
import type { Api, Method } from "../api.ts";
import { attempt } from "../ui/dialog.tsx";
import type { Folders } from "../ui/files.tsx";
import { useWindowEvent } from "../ui/hooks.ts";

const POLL_MILLISECONDS = 1000;

export interface Store {
  readonly api: Api;
  readonly folders: Folders;
  readonly state: RolesState;
  /** Absent outside Pi. */
  readonly session: SessionState | undefined;
  /** Why no file can be changed now. */
  readonly writeLock: string | undefined;
  readonly applyLock: string | undefined;
  refresh(): Promise<void>;
  poll(): Promise<void>;
  /** Sends a change, and shows the state that it leaves, also if it fails. */
  change(method: Method, path: string, body?: unknown): Promise<void>;
}

export function routeOf(kind: Kind, selector: string, action?: string): string {
  return `/api/${kind}s/${encodeURIComponent(selector).replace("%3A", ":")}${action ? `/${action}` : ""}`;
}

/** `view` is undefined while neither list is on show. */
export function useStore(api: Api, folders: Folders, view: string | undefined): Store | undefined {
  const [state, setState] = useState<RolesState>();
  const [session, setSession] = useState<SessionState>();
  const poll = async () => {
    const next = (await api.json<{ session?: SessionState }>("GET", "/api/session")).session;
    setSession((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next));
  };
  const refresh = async () => {
    await poll();
    setState(await api.json("GET", "/api/roles"));
  };
  useWindowEvent("focus", () => view && attempt(refresh));
  useEffect(() => void (view && attempt(refresh)), [view]);
  useEffect(() => {
    // A server that has gone is reported when the user next acts.
    const timer =
      view && session ? setInterval(() => document.hidden || poll().catch(() => {}), POLL_MILLISECONDS) : undefined;
    return () => clearInterval(timer);
  }, [view, session === undefined]);

  const change: Store["change"] = async (method, path, body) => {
    try {
      setState(await api.json(method, path, body));
    } catch (error) {
      await refresh();
      throw error;
    }
    await poll();
  };
  const writeLock = state?.locked ?? (session?.isIdle === false ? AGENT_IS_WORKING : undefined);
  const applyLock = session ? writeLock : NEEDS_PI;
  return state && { api, folders, state, session, writeLock, applyLock, refresh, poll, change };
}
