// A stack's regex rules, applied to text and to messages.
import { isEnabled, type RegexRule, type Stack } from "../stack/schema.ts";
import type { Finding } from "./context.ts";
import { type Message, withText } from "./messages.ts";

/** Runs a rule's work, and throws if it takes too long. Only a host can interrupt a regular expression. */
export type TimeLimit = <Value>(rule: RegexRule, work: () => Value) => Value;

type Rewrite = (text: string) => string;
type Insert = (match: RegExpExecArray) => string;

const REFERENCE = /(\$(?:[$&`']|\d\d?|<[^>]*>))/;

/** What a `$…` of the replacement stands for, as in `String.replace`. */
function insertFor(reference: string, trim: Rewrite): Insert {
  const name = reference.slice(1);
  if (name === "$") return () => "$";
  if (name === "&" || name === "0") return (match) => trim(match[0]);
  if (name === "`") return ({ input, index }) => input.slice(0, index);
  if (name === "'") return (match) => match.input.slice(match.index + match[0].length);
  if (name.startsWith("<")) return ({ groups }) => (groups ? trim(groups[name.slice(1, -1)] ?? "") : reference);
  return (match) => {
    const digits = Number(name) < match.length ? name : name.slice(0, 1);
    const group = Number(digits);
    return group > 0 && group < match.length ? trim(match[group] ?? "") + name.slice(digits.length) : reference;
  };
}

function replacerOf({ pattern, flags = "", replace = "", trimStrings = [] }: RegexRule): Rewrite {
  const regex = new RegExp(pattern, flags);
  const tokens = replace.split(REFERENCE);
  if (trimStrings.length === 0) {
    const native = tokens.map((token) => (token === "$0" ? "$&" : token)).join("");
    return (text) => text.replace(regex, native);
  }
  const trim: Rewrite = (text) => trimStrings.reduce((rest, cut) => rest.replaceAll(cut, ""), text);
  const inserts = tokens.map((token, index): Insert => (index % 2 ? insertFor(token, trim) : () => token));
  return (text) => {
    let result = "";
    let end = 0;
    for (const match of regex.global ? text.matchAll(regex) : [regex.exec(text)]) {
      if (!match) break;
      result += text.slice(end, match.index) + inserts.map((insert) => insert(match)).join("");
      end = match.index + match[0].length;
    }
    return result + text.slice(end);
  };
}

function rewriteOf(rule: RegexRule): Rewrite {
  const replace = replacerOf(rule);
  const { maxChars } = rule;
  return maxChars ? (text) => text.slice(0, -maxChars) + replace(text.slice(-maxChars)) : replace;
}

function rewriteMessages<Given extends Message>(messages: readonly Given[], rule: RegexRule): Given[] {
  const { roles = [], minDepth = 0, maxDepth = Infinity, maxMessages = Infinity } = rule;
  const rewrite = rewriteOf(rule);
  const result = [...messages];
  let touched = 0;
  for (let depth = minDepth; depth <= maxDepth && depth < messages.length && touched < maxMessages; depth++) {
    const index = messages.length - 1 - depth;
    const message = messages[index] as Given;
    if (roles.length > 0 && !roles.includes(message.role)) continue;
    result[index] = withText(message, rewrite);
    touched++;
  }
  return result;
}

export class RegexRules {
  readonly #rules: readonly RegexRule[];
  readonly #limit: TimeLimit;
  readonly #findings: Finding[];

  constructor({ regex }: Stack, limit: TimeLimit, findings: Finding[]) {
    this.#rules = regex?.rules?.filter(isEnabled) ?? [];
    this.#limit = limit;
    this.#findings = findings;
  }

  #select(effect: RegexRule["effect"], stage: RegexRule["stage"], target?: "system" | "messages"): RegexRule[] {
    return this.#rules.filter(
      ({ targets = [], ...rule }) =>
        (rule.effect ?? "outgoing") === effect &&
        rule.stage === stage &&
        (!target || targets.length === 0 || targets.includes(target)),
    );
  }

  /** A rule that fails changes nothing, and the others still run. */
  #apply<Value>(rules: readonly RegexRule[], given: Value, rewrite: (value: Value, rule: RegexRule) => Value): Value {
    return rules.reduce((value, rule) => {
      try {
        return this.#limit(rule, () => rewrite(value, rule));
      } catch (error) {
        const message = `The regex rule "${rule.id}" is skipped: ${(error as Error).message}.`;
        this.#findings.push({ severity: "error", message });
        return value;
      }
    }, given);
  }

  onSystem(prompt: string): string {
    return this.#apply(this.#select("outgoing", "compiled", "system"), prompt, (text, rule) => rewriteOf(rule)(text));
  }

  onHistory(messages: readonly Message[]): readonly Message[] {
    return this.#apply(this.#select("outgoing", "history"), messages, rewriteMessages);
  }

  onMessages(messages: readonly Message[]): readonly Message[] {
    return this.#apply(this.#select("outgoing", "compiled", "messages"), messages, rewriteMessages);
  }

  onReply<Given extends Message>(reply: Given): Given {
    return this.#apply(this.#select("finalize", "compiled", "messages"), [reply], rewriteMessages)[0] as Given;
  }
}
