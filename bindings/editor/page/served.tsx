// The entry of the page that the server hands out.
import "./style/page.css";
import { render } from "preact";
import { visible } from "../../policy/explain.ts";
import type { PolicyState } from "../protocol.ts";
import { connect } from "./api.ts";
import { App } from "./app.tsx";
import { loadAssets } from "./policy/backend.ts";
import { Note } from "./ui/parts.tsx";

const root = document.getElementById("app") as HTMLElement;

async function start(): Promise<void> {
  const api = await connect();
  const [first, assets] = await Promise.all([
    api.json<PolicyState>("GET", "/api/policy"),
    loadAssets((name) => fetch(`/${name}`)),
  ]);
  render(<App {...{ api, assets, first }} worker={new Worker("/editor/worker.js")} />, root);
}

start().catch(({ message }: Error) => render(<Note tone="error">{visible(message)}</Note>, root));
