// The compiled prompt.
import { counted, visible } from "../../../policy/explain.ts";
import type { Checked, Preview } from "../../role-protocol.ts";
import type { Computed } from "../ui/hooks.ts";
import { Note, number, Section } from "../ui/parts.tsx";

/** Lines and tabs stay, while other invisible characters are spelled out. */
export function Prose({ text }: { text: string }) {
  return <pre>{text.replace(/[^\n\t]+/g, visible)}</pre>;
}

function Compiled({ preview, isInPi }: { preview: Preview; isInPi: boolean }) {
  return (
    <>
      {preview.findings.map(({ severity, message }, index) => (
        <Note key={index} tone={severity === "info" ? undefined : severity}>
          {visible(message)}
        </Note>
      ))}
      <p class="marks">
        <span class="faint">Tools</span>
        {preview.tools.map((tool) => (
          <span key={tool} class="badge">
            {visible(tool)}
          </span>
        ))}
        {preview.tools.length === 0 && "none"}
      </p>
      <ol class="messages">
        <li>
          <h3>system</h3>
          <Prose text={preview.system} />
        </li>
        {preview.messages.map(({ role, text, isGenerated }, index) => (
          <li key={index} class={isGenerated ? undefined : "history"}>
            <h3>{visible(role) + (isGenerated ? "" : ", from the conversation")}</h3>
            <Prose text={text} />
          </li>
        ))}
      </ol>
      {preview.unlisted > 0 && <p class="faint">{counted(preview.unlisted, "earlier message")} would be sent too.</p>}
      {!isInPi && (
        <Note>Without a running Pi, placeholders stand for its prompt and the conversation, and no module is run.</Note>
      )}
    </>
  );
}

export function PreviewSection({
  checked: { value, error, isPending },
  isInPi,
}: {
  checked: Computed<Checked>;
  isInPi: boolean;
}) {
  const preview = value?.preview;
  const size = preview && <span class="faint">{number(preview.system.length)} characters</span>;
  return (
    <Section title="Compiled prompt" aside={size} isBusy={isPending}>
      {error && <Note tone="error">{visible(error)}</Note>}
      {value && !preview && <p class="faint">There is no preview while the file has errors.</p>}
      {preview && <Compiled preview={preview} isInPi={isInPi} />}
    </Section>
  );
}
