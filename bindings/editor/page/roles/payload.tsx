// Capturing the next request that Pi sends to the provider.
import { visible } from "../../../policy/explain.ts";
import { NEEDS_PI } from "../../role-protocol.ts";
import { attempt } from "../ui/dialog.tsx";
import { download } from "../ui/files.tsx";
import { useComputed } from "../ui/hooks.ts";
import { Button, Note, Section } from "../ui/parts.tsx";
import { Prose } from "./preview.tsx";
import type { Store } from "./store.ts";

const LONGEST_SHOWN = 200_000;

export function PayloadSection({ store: { api, session, poll } }: { store: Store }) {
  const { isArmed, capturedAt } = session?.payload ?? {};
  const { value, error } = useComputed(
    () => (capturedAt ? api.json<{ text?: string }>("GET", "/api/payload") : undefined),
    [capturedAt],
  );
  const text = value?.text;
  const send = (method: "POST" | "DELETE") => attempt(() => api.json(method, "/api/payload").then(poll));
  const buttons = (
    <>
      {text && <Button onClick={() => download("payload.json", text)}>Download</Button>}
      {(isArmed || text) && <Button onClick={() => send("DELETE")}>{isArmed ? "Cancel" : "Clear"}</Button>}
      {!isArmed && (
        <Button lock={!session && NEEDS_PI} onClick={() => send("POST")}>
          Capture next
        </Button>
      )}
    </>
  );
  const idle = capturedAt
    ? `Captured at ${new Date(capturedAt).toLocaleTimeString()}, with secrets redacted.`
    : "The next request to the model, as it is sent, with secrets redacted.";
  return (
    <Section title="Payload" aside={buttons}>
      <p class="faint">{!session ? NEEDS_PI : isArmed ? "Waiting for the next request. Send a prompt in Pi." : idle}</p>
      {error && <Note tone="error">{visible(error)}</Note>}
      {text && (
        <div class="payload">
          <Prose
            text={text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}\n… Download has all of it.` : text}
          />
        </div>
      )}
    </Section>
  );
}
