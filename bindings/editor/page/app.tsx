// The served page: its views, and keeping them in step with the files.
import { useState } from "preact/hooks";
import type { PolicyState } from "../protocol.ts";
import type { Api } from "./api.ts";
import type { Backend } from "./policy/backend.ts";
import { PolicyView } from "./policy/policy-view.tsx";
import { attempt } from "./ui/dialog.tsx";
import { shortPath } from "./ui/files.tsx";
import { TopBar } from "./ui/frame.tsx";
import { useWindowEvent } from "./ui/hooks.ts";

interface Props extends Omit<Backend, "save"> {
  api: Api;
  first: PolicyState;
}

export function App({ first, ...base }: Props) {
  const { api } = base;
  const [state, setState] = useState(first);
  const refresh = async () => setState(await api.json<PolicyState>("GET", "/api/policy"));
  useWindowEvent("focus", () => attempt(refresh));

  const save: Backend["save"] = async (layer, { before, text }) => {
    try {
      setState(await api.json<PolicyState>("PUT", `/api/policy/${layer}`, { before, text }));
    } catch (error) {
      await refresh();
      throw error;
    }
    return `Saved the ${layer} config.`;
  };
  const { cwd, home } = state.environment;
  return (
    <>
      <TopBar status={shortPath(cwd, { cwd, home })} />
      <PolicyView backend={{ ...base, save }} state={state} isShown />
    </>
  );
}
