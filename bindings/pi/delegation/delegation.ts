// The one way from a plan to a running child in a Pi session, and from a child back to the parent's conversation.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Child } from "../../delegation/child.ts";
import { describeLetter, type Letter } from "../../delegation/child-tools.ts";
import { Fieldnotes } from "../../delegation/fieldnotes.ts";
import { Herd } from "../../delegation/herd.ts";
import type { Installation } from "../../delegation/pi-process.ts";
import type { AgentPrompt, Plan } from "../../delegation/plan.ts";
import { ProfileConfig } from "../../delegation/profile-config.ts";
import { loadSettings, readProjectFile, readUserFile, type Settings } from "../../delegation/settings.ts";
import { describeDuration, type Question, type Task } from "../../delegation/task.ts";
import { retained } from "../../delegation/transcript.ts";
import type { Diagnostic } from "../../policy/config/source.ts";
import { type ForgeScope, globalForgeDir } from "../../scope/forge.ts";
import type { Content, Offer } from "../dialog/content.ts";
import { chooseRemotely } from "../dialog/remote.ts";
import { chooseInTerminal } from "../dialog/terminal.ts";
import { problemLines } from "../roles/command-parts.ts";
import { type Context, firstProblems, type Runtime, tell } from "../runtime.ts";
import type { Session } from "../session.ts";
import { ChildSession } from "./child-session.ts";

/** A compiled Pi is its own program. */
function installationOf({ agent }: Runtime): Installation {
  const script = join(agent.getPackageDir(), "dist/bundle/cli.js");
  return {
    command: existsSync(script) ? [process.execPath, script] : [process.execPath],
    extension: fileURLToPath(new URL("child.js", import.meta.url)),
    // A relative one would name another folder where the child starts.
    agentDir: resolve(agent.getAgentDir()),
  };
}

export class Delegation {
  readonly session: Session;
  readonly herd: Herd;
  readonly agentDir: string;
  /** For what happens outside any event. */
  readonly context: Context;
  /** The children that the parent's current run has started or set to work. They end if it is aborted. */
  readonly ofThisRun = new Set<Child>();
  /** As Pi gave them to the parent. */
  contextFiles: AgentPrompt["contextFiles"] = [];
  readonly #said = new Set<string>();

  constructor(session: Session, context: Context) {
    const { pi, agent } = session.runtime;
    this.session = session;
    this.context = context;
    this.agentDir = agent.getAgentDir();
    this.herd = new Herd({
      installation: installationOf(session.runtime),
      notes: this.#fieldnotes(),
      gateFor: (child) => new ChildSession(session, context, child),
      settingsIn: (directory) => this.settingsIn(directory),
      deliver: (child, letter) => this.#deliver(child, letter),
      remind: (child, task, question) => this.#remind(child, task, question),
    });
    pi.on("before_agent_start", ({ systemPromptOptions }) => {
      this.contextFiles = systemPromptOptions.contextFiles;
    });
    pi.on("agent_settled", ({ aborted }) => {
      const children = aborted ? [...this.ofThisRun] : [];
      this.ofThisRun.clear();
      return this.#stop(children, "The parent's run was aborted.");
    });
    pi.on("session_shutdown", () => this.#stop(this.herd.children, "The parent's session ended."));
  }

  settingsIn(directory: string): Settings {
    return loadSettings(this.agentDir, directory);
  }

  /** The project's files are read only once the user has agreed to them. */
  forgeScope(context: Context): ForgeScope {
    return { cwd: context.cwd, globalDir: globalForgeDir(), trusted: this.session.trust.decision(context) === true };
  }

  /** Says each thing once. */
  report(context: Context, diagnostics: readonly Diagnostic[]): void {
    const fresh = [...new Set(problemLines(context, diagnostics))].filter((line) => !this.#said.has(line));
    for (const line of fresh) this.#said.add(line);
    if (fresh.length > 0) tell(context, firstProblems(fresh).join("\n"), "warning");
  }

  reportSettings(context: Context): void {
    this.report(
      context,
      [readUserFile(this.agentDir), readProjectFile(context.cwd)].flatMap(({ source }) => source.diagnostics),
    );
  }

  /** Aborts with the caller's own signal, and when the session ends. */
  signalWith(signal: AbortSignal | undefined): AbortSignal {
    return AbortSignal.any([this.session.ended.signal, signal ?? []].flat());
  }

  /** Asks in its turn among the dialogs, and gives up with the run. */
  askTrust(context: Context, holds: string): Promise<boolean> {
    const { trust, gate } = this.session;
    const signal = this.signalWith(context.signal);
    return gate.dialogs.inTurn(signal, async () => !signal.aborted && trust.ask(context, holds, signal));
  }

  /** Call this in the dialog's turn. The whole of the content can be read. */
  choose<Value>(
    context: Context,
    signal: AbortSignal,
    { title, body }: Pick<Content, "title" | "body">,
    offers: readonly Offer<Value>[],
  ) {
    const content = { title, body, reasons: [], patterns: undefined, complaint: undefined };
    if (signal.aborted) return Promise.resolve(undefined);
    return context.mode === "tui"
      ? chooseInTerminal(this.session.runtime, context, signal, content, offers)
      : chooseRemotely(context, signal, content, offers, Infinity);
  }

  /** Starts a plan that has been approved. Throws while the gate has no policy. */
  async launch(context: Context, plan: Plan, signal: AbortSignal, label?: string): Promise<Child> {
    const { session } = this;
    if (!session.policy.current) await session.requirePolicy(context);
    const child = await this.herd.admit(plan, {
      cap: new ProfileConfig(this.forgeScope(context)).maxConcurrent,
      label,
      signal,
    });
    if (context.signal) this.ofThisRun.add(child);
    child.process.ended.then(() => this.ofThisRun.delete(child));
    return child;
  }

  /** Puts a message in the parent's conversation. The gate's reviewer takes it as written by an agent. */
  post(customType: string, text: string, details: object, options: Parameters<Runtime["pi"]["sendMessage"]>[1]): void {
    if (this.session.ended.signal.aborted) return;
    this.session.runtime.pi.sendMessage({ customType, content: retained(text), display: true, details }, options);
  }

  async #stop(children: readonly Child[], problem: string): Promise<void> {
    await Promise.all(children.map((child) => child.stop(problem)));
  }

  /** The setting is read once for each directory. Notes go in the parent's workspace, so that must have them on too. */
  #fieldnotes(): Fieldnotes {
    const { cwd, sessionManager } = this.context;
    const known = new Map([[cwd, this.settingsIn(cwd).fieldnotes]]);
    return new Fieldnotes({
      projectRoot: cwd,
      sessionId: sessionManager.getSessionId(),
      isOnIn: (directory) => {
        if (!known.has(directory)) known.set(directory, this.settingsIn(directory).fieldnotes);
        return Boolean(known.get(cwd) && known.get(directory));
      },
      warn: (message) => tell(this.context, retained(message), "warning"),
    });
  }

  /** A question holds up its task, so it does not wait for the parent's run to end. */
  #deliver(child: Child, letter: Letter): void {
    const { id, taskId, expectsReply = false, replyTo, delivery = "followUp" } = letter;
    const triggerTurn = expectsReply || replyTo !== undefined;
    const details = { messageId: id, agentId: child.id, taskId, replyTo, expectsReply };
    this.post("shepherd.message", describeLetter(child.id, letter), details, {
      triggerTurn,
      deliverAs: expectsReply ? "steer" : delivery,
    });
  }

  #remind(child: Child, task: Task, { id, text, askedBy, since }: Question): void {
    const [recipient, elapsedMs] = [askedBy === "child" ? "parent" : child.id, Date.now() - since];
    this.post(
      "shepherd.stale.wait",
      `${task.id} of ${child.id} has waited ${describeDuration(elapsedMs)} for ${recipient} to answer ${id}: ${text}`,
      { taskId: task.id, agentId: child.id, messageId: id, recipient, elapsedMs },
      { triggerTurn: false, deliverAs: "followUp" },
    );
  }
}
