// Text helpers that built-in macros and slots share with trusted modules.
import type { Kernel } from "../../kernel/kernel.ts";
import { namesKept } from "../stack/name-filter.ts";
import type { SlotItem, Stack } from "../stack/schema.ts";
import type { Runtime, Skill } from "./context.ts";

const ENTITIES: Readonly<Record<string, string>> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos" };

function twoDigits(...numbers: number[]): string[] {
  return numbers.map((number) => String(number).padStart(2, "0"));
}

function plainContinuation(text: string, indent: string): string {
  return text.replace(/\r?\n/g, () => `\n${indent}`);
}

export function createHelpers(kernel: Kernel) {
  return {
    escapeXml: (text: string): string => text.replace(/[&<>"']/g, (char) => `&${ENTITIES[char]};`),
    formatDate: (date: Date): string => twoDigits(date.getFullYear(), date.getMonth() + 1, date.getDate()).join("-"),
    formatTime: (date: Date): string => twoDigits(date.getHours(), date.getMinutes(), date.getSeconds()).join(":"),
    normalizePath: (path: string): string => path.replaceAll("\\", "/"),
    selectedToolNames: ({ tools }: Stack, { options }: Runtime): string[] =>
      namesKept(kernel, tools, options.selectedTools ?? []),
    selectedSkills(stack: Stack, { options: { skills = [] } }: Runtime): Skill[] {
      const names = skills.map(({ name }) => name);
      const kept = new Set(namesKept(kernel, stack.skills, names));
      return skills.filter(({ name, disableModelInvocation }) => kept.has(name) && !disableModelInvocation);
    },
    slotTextFormat: ({ options }: SlotItem): "xml" | "plain" => (options?.format === "plain" ? "plain" : "xml"),
    plainBullet: (label: string, value: string): string => `- ${label}: ${plainContinuation(value, "  ")}`,
    plainContinuation,
    indentPlainBlock: (text: string, indent: string): string => indent + plainContinuation(text, indent),
  };
}

export type Helpers = ReturnType<typeof createHelpers>;
