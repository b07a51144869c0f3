// The JSON Schema of the config. A test keeps the committed copy, which editors read, equal to it.
import * as z from "zod/mini";
import { configSchema } from "./schema.ts";

export function jsonSchema(): string {
  const schema = z.toJSONSchema(configSchema, { io: "input", target: "draft-7", reused: "ref" });
  return `${JSON.stringify({ title: "Wicket policy", ...schema }, null, 2)}\n`;
}
