// The entry of the static page: the policy view alone, in one file that holds all it needs.
import "./style/page.css";
import { render } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { PolicyState } from "../protocol.ts";
import { type Backend, loadAssets } from "./policy/backend.ts";
import { PolicyView } from "./policy/policy-view.tsx";
import { download, type Folders } from "./ui/files.tsx";
import { TopBar } from "./ui/frame.tsx";

const NO_DISK =
  "This page cannot see your disk, so it decides as if no file were there: it follows no link and expands no glob. " +
  "Pi may decide otherwise where those matter.";

/** The build leaves each file in an element of that name, compressed and in base64. */
function embedded(name: string): Response {
  const bytes = Uint8Array.from(atob(document.getElementById(name)?.textContent ?? ""), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

function App({ base, reference }: { base: Omit<Backend, "save">; reference: string }) {
  const [texts, setTexts] = useState<{ global: string; project?: string }>({ global: reference });
  const [folders, setFolders] = useState<Folders>({ cwd: "/workspace", home: "/home/user" });
  const state = useMemo(
    (): PolicyState => ({
      layers: {
        global: { file: "global/config.json", text: texts.global },
        project: { file: "project/config.json", text: texts.project },
      },
      environment: { ...folders, platform: /^[a-z]:/i.test(folders.cwd) ? "win32" : "linux" },
      declarations: [],
      notes: [NO_DISK],
    }),
    [texts, folders],
  );
  const save: Backend["save"] = async (layer, { text }) => {
    download("config.json", text);
    setTexts({ ...texts, [layer]: text });
    return `Downloaded the ${layer} config.`;
  };
  const field = (name: keyof Folders, label: string) => (
    <label>
      {label}
      <input
        value={folders[name]}
        onChange={({ currentTarget }) => setFolders({ ...folders, [name]: currentTarget.value })}
      />
    </label>
  );
  return (
    <>
      <TopBar status={[field("cwd", "Workspace"), field("home", "Home")]} />
      <PolicyView backend={{ ...base, save }} state={state} isShown />
    </>
  );
}

async function start(): Promise<void> {
  const assets = await loadAssets(async (name) => embedded(name));
  const source = new Blob([await embedded("worker.js").text()], { type: "text/javascript" });
  const base = { api: undefined, assets, worker: new Worker(URL.createObjectURL(source)) };
  const reference = await embedded("reference.json").text();
  render(<App base={base} reference={reference} />, document.getElementById("app") as HTMLElement);
}

void start();
