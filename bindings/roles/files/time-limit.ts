// Stops a regex rule that runs away. A script's timeout interrupts whatever it calls, a regular expression included.
import { createContext, Script } from "node:vm";
import type { TimeLimit } from "../compile/regex.ts";
import type { RegexRule } from "../stack/schema.ts";

const MILLISECONDS = 1000;

/** A rule that has run away once is not tried again until its file is read again. */
export function createTimeLimit(timeout = MILLISECONDS): TimeLimit {
  const script = new Script("work()");
  const runaways = new WeakSet<RegexRule>();
  let context: { work?: unknown } | undefined;
  return (rule, work) => {
    if (!runaways.has(rule)) {
      context ??= createContext({});
      context.work = work;
      try {
        return script.runInContext(context, { timeout });
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
        runaways.add(rule);
      } finally {
        context.work = undefined;
      }
    }
    throw new Error(`it ran for more than ${timeout} ms; simplify its pattern, or bound it with maxChars`);
  };
}
