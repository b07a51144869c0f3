// As much of Pi's messages as the compiler needs to know.

export interface Part {
  readonly type: string;
  readonly text?: string;
  /** Of a tool call. */
  readonly id?: string;
  readonly name?: string;
}

export interface Message {
  readonly role: string;
  readonly content?: string | readonly Part[];
  readonly timestamp?: number;
  readonly toolCallId?: string;
  readonly summary?: string;
  readonly command?: string;
  readonly output?: string;
}

export function partsOf({ content }: Message): readonly Part[] {
  return typeof content === "object" ? content : [];
}

export function textOf(message: Message): string {
  const { content, summary, command, output } = message;
  if (content === undefined) return summary ?? `${command ?? ""}\n${output ?? ""}`;
  if (typeof content === "string") return content;
  let joined: string | undefined;
  for (const { type, text = "" } of content)
    if (type === "text") joined = joined === undefined ? text : `${joined}\n${text}`;
  return joined ?? "";
}

export function latestUserText(messages: readonly Message[]): string {
  const latest = messages.findLast(({ role }) => role === "user");
  return latest ? textOf(latest) : "";
}

/** The same message if no text changes. */
export function withText<Given extends Message>(message: Given, change: (text: string) => string): Given {
  const { content } = message;
  if (typeof content === "string") {
    const changed = change(content);
    return changed === content ? message : { ...message, content: changed };
  }
  let parts: Part[] | undefined;
  for (const [index, part] of partsOf(message).entries()) {
    const text = part.type === "text" ? change(part.text ?? "") : part.text;
    if (text === part.text) continue;
    parts ??= [...partsOf(message)];
    parts[index] = { ...part, text };
  }
  return parts ? { ...message, content: parts } : message;
}
