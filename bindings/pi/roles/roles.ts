// The stacks and profiles of one Pi session, and each way in which the selection changes.
import type { Kernel } from "../../kernel/kernel.ts";
import { describeDiagnostic, visible } from "../../policy/explain.ts";
import type { Finding } from "../../roles/compile/context.ts";
import { applySetup, setupOf } from "../../roles/profile/apply.ts";
import { preflight } from "../../roles/profile/preflight.ts";
import { provenanceOf } from "../../roles/profile/provenance.ts";
import type { Profile } from "../../roles/profile/schema.ts";
import { describeErrors, type Resource } from "../../roles/resource.ts";
import { required } from "../../roles/result.ts";
import { formatSelector } from "../../roles/selector.ts";
import { limitsOfProfile, limitsOfStack } from "../../roles/stack/limits.ts";
import { UNDECIDED_DEFAULT } from "../../roles/stack/read.ts";
import { type Context, type Runtime, tell } from "../runtime.ts";
import type { Session } from "../session.ts";
import { agentIn, capabilitiesIn } from "./agent.ts";
import { isBlank, PROVENANCE } from "./branch.ts";
import { Library, UNTRUSTED } from "./library.ts";
import { Selection } from "./selection.ts";
import type { Reason } from "./start.ts";
import { ActiveTools } from "./tools.ts";

export class Roles {
  readonly runtime: Runtime;
  readonly library: Library;
  readonly selection: Selection;
  readonly tools: ActiveTools;
  /** Of the last prompt that a stack was compiled for. */
  findings: readonly Finding[] = [];
  /** Pi's own prompt for that run. While it lasts, Pi reports the stack's in its place. */
  basePrompt: string | undefined;
  readonly #said = new Set<string>();

  constructor(session: Session, kernel: Kernel) {
    this.runtime = session.runtime;
    this.library = new Library(session, kernel);
    this.selection = new Selection(this.runtime, this.library);
    this.tools = new ActiveTools(this.runtime, kernel, this.selection);
  }

  /** Says each thing once, until the files are read again. */
  warn(context: Context, message: string): void {
    if (this.#said.has(message)) return;
    this.#said.add(message);
    tell(context, visible(message), "warning");
  }

  async open(context: Context, reason: Reason | undefined): Promise<void> {
    await this.library.read(context, { withModules: true });
    this.selection.restore(context);
    // A reload keeps the live tools, and those were handed back before it.
    if (reason !== "reload") this.tools.restore(context);
    const isFresh = () => reason === "new" || (reason === "startup" && isBlank(context));
    if (this.selection.selector === undefined && isFresh()) await this.#activateProfile(context);
    this.#warnOfFiles(context);
    this.#settle(context);
  }

  #warnOfFiles(context: Context): void {
    const { catalogs, modules } = this.library;
    const defaults = catalogs.stacks.all
      .flatMap(({ diagnostics }) => diagnostics)
      .filter(({ message }) => message.endsWith(UNDECIDED_DEFAULT));
    // Nobody can tell whether these ask to be activated.
    const unread = [...catalogs.stacks.all, ...catalogs.profiles.all].flatMap(({ text, diagnostics }) =>
      text === undefined ? diagnostics : [],
    );
    for (const diagnostic of [...modules.diagnostics, ...(isBlank(context) ? [...defaults, ...unread] : [])])
      this.warn(context, describeDiagnostic(diagnostic));
  }

  followBranch(context: Context): void {
    this.selection.restore(context);
    this.tools.restore(context);
    this.#settle(context);
  }

  /** It applies no profile. */
  async reload(context: Context, withModules: boolean): Promise<void> {
    await this.library.read(context, { withModules });
    this.#said.clear();
    this.selection.refresh();
    this.#settle(context);
  }

  select(context: Context, selector: string | null): void {
    this.selection.set(selector);
    this.selection.persist(context);
    this.#settle(context);
  }

  /** Returns the preflight's warnings. */
  async applyProfile(context: Context, profile: Resource<Profile>): Promise<string[]> {
    const { catalogs, isTrusted, toolkit } = this.library;
    if (!isTrusted) throw new Error(UNTRUSTED);
    const { ready, diagnostics } = preflight(
      profile,
      catalogs.stacks,
      capabilitiesIn(this.runtime, context, toolkit.kernel),
    );
    try {
      if (!ready) throw new Error(describeErrors(diagnostics).join(" "));
      const agent = agentIn(this.runtime, context, this.selection, (selector) => this.select(context, selector));
      await applySetup(agent, setupOf(ready));
    } catch (error) {
      throw new Error(`The profile ${formatSelector(profile.key)} was not applied: ${(error as Error).message}`);
    }
    PROVENANCE.write(this.runtime.pi, context, { provenance: provenanceOf(ready, new Date()) });
    return diagnostics.map(describeDiagnostic);
  }

  async #activateProfile(context: Context): Promise<void> {
    const { profiles, stacks } = this.library.catalogs;
    const candidate = profiles.autoActivation();
    if (!candidate) return;
    try {
      // Its warnings would be about MCP tools that have yet to connect.
      await this.applyProfile(context, required(candidate));
    } catch (error) {
      const held = profiles.candidates.flatMap((profile) => limitsOfProfile(profile, stacks));
      this.selection.set(null, held);
      this.selection.persist(context);
      this.warn(context, `No profile or stack was activated. ${(error as Error).message}${this.selection.heldNote}`);
    }
  }

  /** A profile that asks to be activated comes first, also where it is too late to apply it. */
  #activateStack(context: Context): void {
    const { selection } = this;
    const { catalogs, isTrusted } = this.library;
    const candidate = catalogs.stacks.autoActivation();
    if (!candidate || (isBlank(context) && catalogs.profiles.autoActivation())) selection.set(undefined);
    else if (candidate.value && isTrusted) selection.set(formatSelector(candidate.value.key));
    else {
      selection.set(undefined, catalogs.stacks.candidates.flatMap(limitsOfStack));
      this.warn(context, `No stack was activated. ${candidate.problem ?? UNTRUSTED}${selection.heldNote}`);
    }
  }

  /** Brings the tools and the status line into step with the selection. */
  #settle(context: Context): void {
    if (this.selection.selector === undefined) this.#activateStack(context);
    this.tools.narrow();
    const { selector, problem, heldNote } = this.selection;
    if (problem) this.warn(context, `The selected stack ${selector} is out of use. ${problem}${heldNote}`);
    if (context.hasUI) this.#showStatus(context);
  }

  #showStatus({ ui, mode }: Context): void {
    const { selector, active, limits } = this.selection;
    const idle = selector ? `${selector} (out of use)` : limits.length > 0 && "none, tools limited";
    const label = active ? this.library.catalogs.stacks.label(active.key) : idle;
    const text = label ? visible(`stack: ${label}`) : undefined;
    ui.setStatus("wicket-stack", text && mode === "tui" ? ui.theme.fg(active ? "dim" : "warning", text) : text);
  }
}
