// The JSON Schema of the config, or of another file. A test keeps the committed copy, which editors read, equal to it.
import * as z from "zod/mini";
import { configSchema } from "./schema.ts";

export function jsonSchema(title = "Wicket policy", source: z.ZodMiniType = configSchema): string {
  const schema = z.toJSONSchema(source, { io: "input", target: "draft-7", reused: "ref" });
  return `${JSON.stringify({ title, ...schema }, null, 2)}\n`;
}
