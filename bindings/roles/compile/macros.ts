// The built-in macros.
import { formatModel } from "../profile/schema.ts";
import { isEnabled } from "../stack/schema.ts";
import type { MacroContext, Render } from "./context.ts";
import type { VariableScope, WritableScope } from "./variables.ts";

type Macro = Render<MacroContext>;

function nameAt(context: MacroContext, index: number): string {
  return context.expandArg(index).trim();
}

function getter(scope?: VariableScope): Macro {
  return (context) => context.variables.toMacroText(context.variables.get(nameAt(context, 0), scope));
}

/** Without a fixed scope, the first argument names one if `following` more come after it. */
function target(context: MacroContext, fixed: WritableScope | undefined, following: number) {
  const first = nameAt(context, 0);
  if (!fixed && context.rawArgs.length > following && (first === "session" || first === "turn"))
    return { scope: first, name: nameAt(context, 1), next: 2 } as const;
  return { scope: fixed ?? "turn", name: first, next: 1 };
}

function setter(fixed?: WritableScope): Macro {
  return (context) => {
    const { scope, name, next } = target(context, fixed, 2);
    if (!name) return undefined;
    context.variables.set(scope, name, context.expandJoinedArgs(next));
    return "";
  };
}

function clearer(fixed?: WritableScope): Macro {
  return (context) => {
    const { scope, name } = target(context, fixed, 1);
    if (!name) return undefined;
    context.variables.clear(scope, name);
    return "";
  };
}

function filter(change: (text: string) => string): Macro {
  return (context) => change(context.expandJoinedArgs(0));
}

/** `branches` is the index of the first argument after the condition's own. */
function conditional(holds: (name: string, context: MacroContext) => boolean, branches = 1): Macro {
  return (context) => context.expandArg(holds(nameAt(context, 0), context) ? branches : branches + 1);
}

const tools: Macro = ({ helpers, stack, runtime }) => helpers.selectedToolNames(stack, runtime).join(", ");

export const MACROS: Readonly<Record<string, Macro>> = {
  cwd: ({ runtime }) => runtime.options.cwd,
  date: ({ helpers, runtime }) => helpers.formatDate(runtime.now),
  time: ({ helpers, runtime }) => helpers.formatTime(runtime.now),
  activeModel: ({ runtime: { model } }) => (model ? formatModel(model) : ""),
  lastUserMessage: ({ runtime }) => runtime.latestUserMessage,
  tools,
  selectedTools: tools,
  var: getter(),
  getvar: getter(),
  getturnvar: getter("turn"),
  getsessionvar: getter("session"),
  setvar: setter(),
  setturnvar: setter("turn"),
  setsessionvar: setter("session"),
  clearvar: clearer(),
  clearturnvar: clearer("turn"),
  clearsessionvar: clearer("session"),
  trim: filter((text) => text.trim()),
  upper: filter((text) => text.toUpperCase()),
  lower: filter((text) => text.toLowerCase()),
  json: filter(JSON.stringify),
  xml: (context) => context.helpers.escapeXml(context.expandJoinedArgs(0)),
  ifvar: conditional((name, { variables }) => variables.get(name) !== undefined),
  ifeq: conditional((name, { variables, expandArg }) => {
    const value = variables.get(name);
    return value !== undefined && variables.toMacroText(value) === expandArg(1);
  }, 2),
  iftools: conditional((name, { helpers, stack, runtime }) => helpers.selectedToolNames(stack, runtime).includes(name)),
  ifslot: conditional((name, { stack }) =>
    stack.items.some((item) => item.kind === "slot" && item.slot === name && isEnabled(item)),
  ),
};
