// The stacks view and the profiles view, which share one store.
import type { View } from "../../protocol.ts";
import type { Api } from "../api.ts";
import type { Folders } from "../ui/files.tsx";
import { ProfileDetail, ProfileFacts } from "./profile-detail.tsx";
import { ResourceView } from "./resource-view.tsx";
import { StackDetail, StackFacts } from "./stack-detail.tsx";
import { useStore } from "./store.ts";

export function RoleViews({ api, view, folders }: { api: Api; view: View; folders: Folders }) {
  const store = useStore(api, folders, view === "policy" ? undefined : view);
  if (!store) {
    return (
      <p class="waiting" hidden={view === "policy"}>
        Reading stacks and profiles. If Pi asks whether to trust this project, answer there.
      </p>
    );
  }
  const { stacks, profiles } = store.state;
  return (
    <>
      <ResourceView
        kind="stack"
        store={store}
        rows={stacks}
        isShown={view === "stacks"}
        Facts={StackFacts}
        Detail={StackDetail}
      />
      <ResourceView
        kind="profile"
        store={store}
        rows={profiles}
        isShown={view === "profiles"}
        Facts={ProfileFacts}
        Detail={ProfileDetail}
      />
    </>
  );
}
