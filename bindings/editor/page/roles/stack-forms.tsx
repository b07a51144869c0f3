// A stack's parts as forms.
import { useState } from "preact/hooks";
import { visible } from "../../../policy/explain.ts";
import type { Cursor } from "../form/cursor.ts";
import { Field } from "../form/field.tsx";
import { OrderedList } from "../form/ordered-list.tsx";
import { Button } from "../ui/parts.tsx";
import { SlotOptions } from "./slot-options.tsx";

const LIMITS = ["targets", "roles", "trimStrings", "minDepth", "maxDepth", "maxMessages", "maxChars"];

const isSlot = (item: Cursor) => item.at("kind").value === "slot";

export function ItemsForm({ root, slots }: { root: Cursor; slots: readonly string[] }) {
  return (
    <OrderedList
      list={root.at("items")}
      label="Items"
      additions={{
        block: { kind: "block", role: "system", content: "" },
        slot: { kind: "slot", role: "system", slot: "tools" },
      }}
      badgeOf={(item) => item.at("role").text || item.at("kind").text}
      summaryOf={(item) => (isSlot(item) ? `‹${item.at("slot").text}›` : item.at("content").text)}
    >
      {(item) => (
        <>
          <Field at={item.at("id")} label="Item ID" isRequired />
          <Field at={item.at("role")} label="Role" />
          {isSlot(item) ? (
            <>
              <Field at={item.at("slot")} label="Slot" choices={slots} isRequired />
              <SlotOptions item={item} />
            </>
          ) : (
            <Field at={item.at("content")} label="Content" isRequired isLong isCode />
          )}
        </>
      )}
    </OrderedList>
  );
}

export function AboutFields({ root }: { root: Cursor }) {
  return (
    <>
      <Field at={root.at("description")} label="Description" isLong />
      <Field at={root.at("autoActivate")} label="Activate in new sessions" />
    </>
  );
}

function Variables({ variables }: { variables: Cursor }) {
  const [name, setName] = useState("");
  const lock =
    name.trim() === "" ? "Type a name first." : variables.keys.includes(name.trim()) && "That name is taken.";
  const add = () => {
    variables.at(name.trim()).set("");
    setName("");
  };
  return (
    <>
      <h3>Variables</h3>
      {variables.keys.map((key) => (
        <div key={key} class="variable">
          <Field at={variables.at(key)} label={`{{${visible(key)}}}`} isRequired />
          <Button kind="quiet" label={`Remove ${visible(key)}`} onClick={() => variables.at(key).set(undefined)}>
            ×
          </Button>
        </div>
      ))}
      <div class="buttons">
        <input
          aria-label="New variable"
          placeholder="name"
          value={name}
          onInput={({ currentTarget }) => setName(currentTarget.value)}
          onKeyDown={({ key }) => key === "Enter" && !lock && add()}
        />
        <Button lock={lock} onClick={add}>
          Add variable
        </Button>
      </div>
    </>
  );
}

export function SettingsForm({ root }: { root: Cursor }) {
  return (
    <>
      <div class="fields">
        <Field at={root.at("name")} label="Name" />
        <Field at={root.at("mode")} label="Mode" fallback="replace" />
        <Field at={root.at("defaults", "unresolvedMacroPolicy")} label="Unknown macros" fallback="warn" />
        <AboutFields root={root} />
        <Field at={root.at("defaults", "syntheticMessagesVisible")} label="Display custom messages" />
        <Field at={root.at("context", "allowDuplicateChatHistory")} label="Expand every history slot" />
      </div>
      <Variables variables={root.at("variables")} />
    </>
  );
}

export function PolicyForm({ root }: { root: Cursor }) {
  return ["tools", "skills"].map((name) => (
    <>
      <h3>{name}</h3>
      <p class="faint">{root.at(name).shape.description} A * stands for any text.</p>
      <div class="fields">
        <Field at={root.at(name, "allow")} label={`Allowed ${name}`} />
        <Field at={root.at(name, "deny")} label={`Denied ${name}`} />
      </div>
    </>
  ));
}

export function RegexForm({ root }: { root: Cursor }) {
  return (
    <>
      <p class="faint">Rules rewrite the text that is sent, in this order.</p>
      <OrderedList
        list={root.at("regex", "rules")}
        label="Rules"
        additions={{ rule: { stage: "compiled", pattern: "", flags: "g", replace: "" } }}
        badgeOf={(rule) => rule.at("stage").text}
        summaryOf={(rule) => `/${rule.at("pattern").text}/${rule.at("flags").text}`}
      >
        {(rule) => (
          <>
            <Field at={rule.at("pattern")} label="Pattern" isRequired isCode />
            <Field at={rule.at("replace")} label="Replacement" isCode />
            <Field at={rule.at("flags")} label="Flags" isCode />
            <Field at={rule.at("stage")} label="Stage" isRequired />
            <Field at={rule.at("effect")} label="Effect" choices={["outgoing", "finalize"]} fallback="outgoing" />
            <Field at={rule.at("id")} label="Rule ID" isRequired />
            <details>
              <summary>Limits{LIMITS.some((name) => rule.keys.includes(name)) && " (some are set)"}</summary>
              <div class="fields">
                <Field at={rule.at("targets")} label="Targets" fallback="system and messages" />
                <Field at={rule.at("roles")} label="Roles" fallback="all" />
                <Field at={rule.at("trimStrings")} label="Cut from matches" />
                <Field at={rule.at("minDepth")} label="Least depth" />
                <Field at={rule.at("maxDepth")} label="Greatest depth" />
                <Field at={rule.at("maxMessages")} label="Last messages" />
                <Field at={rule.at("maxChars")} label="Last characters" />
              </div>
            </details>
          </>
        )}
      </OrderedList>
    </>
  );
}
