// History from values, each of which is one line.
import { History } from "../../bindings/history/history.ts";

export const asLines = (values) =>
  values.map((value) => `${typeof value === "string" ? value : JSON.stringify(value)}\n`).join("");

export const historyOf = (text) => new History([{ name: "past.jsonl", open: () => [Buffer.from(text)] }]);

export const times = (count, ...values) => Array.from({ length: count }, () => values).flat();
export const commands = (...texts) => texts.map((command) => ({ command }));
export const onPath = (tool, path) => ({ tool, input: { path } });
