// The served page: its views, and keeping them in step with the files.
import { useState } from "preact/hooks";
import { type PolicyState, VIEWS, type View } from "../protocol.ts";
import type { Api } from "./api.ts";
import type { Backend } from "./policy/backend.ts";
import { PolicyView } from "./policy/policy-view.tsx";
import { RoleViews } from "./roles/role-views.tsx";
import { attempt } from "./ui/dialog.tsx";
import { shortPath } from "./ui/files.tsx";
import { TopBar } from "./ui/frame.tsx";
import { useWindowEvent } from "./ui/hooks.ts";
import { Tabs } from "./ui/parts.tsx";

interface Props extends Omit<Backend, "save"> {
  api: Api;
  first: PolicyState;
}

function viewInAddress(): View {
  return VIEWS.find((name) => location.hash === `#${name}`) ?? "policy";
}

/** Every view stays mounted, so that switching loses no draft. */
export function App({ first, ...base }: Props) {
  const { api } = base;
  const [state, setState] = useState(first);
  const refresh = async () => setState(await api.json<PolicyState>("GET", "/api/policy"));

  const [view, setView] = useState(viewInAddress);
  useWindowEvent("hashchange", () => show(viewInAddress()));
  const show = (name: View) => {
    history.replaceState(null, "", `#${name}`);
    setView(name);
    if (name === "policy") void attempt(refresh);
  };
  useWindowEvent("focus", () => view === "policy" && attempt(refresh));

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
      <TopBar status={<span class="path">{shortPath(cwd, { cwd, home })}</span>}>
        <Tabs label="View" names={VIEWS} selected={view} onSelect={show} />
      </TopBar>
      <PolicyView backend={{ ...base, save }} state={state} isShown={view === "policy"} />
      <RoleViews api={api} view={view} folders={state.environment} />
    </>
  );
}
