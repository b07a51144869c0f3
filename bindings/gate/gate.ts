// What follows a decision: grants, the cache, the classifier, the reviewer, a person, and the circuit breaker.
import type { Decision } from "../policy/decision.ts";
import type { Policy } from "../policy/policy.ts";
import { askPerson, type Person, type Question } from "./approval.ts";
import { Breaker } from "./breaker.ts";
import { Dialogs } from "./dialogs.ts";
import { NO_DECISION, needsPerson, type Outcome, type Request, type Ruling } from "./outcome.ts";
import { Grants } from "./remember/grants.ts";
import type { EditableConfig } from "./remember/saved-rules.ts";
import { targetsOf } from "./remember/targets.ts";
import { cacheKey, ReviewCache } from "./review/cache.ts";
import { Classifier } from "./review/classifier.ts";
import type { ModelChoice, Models } from "./review/models.ts";
import { type Reviewed, review } from "./review/reviewer.ts";
import { isRiskier } from "./review/verdict.ts";

/** What the gate needs of its host for one call. */
export interface Host {
  /** The policy in force now. It changes when a rule is saved. */
  readonly policy: Policy;
  readonly mayGrant: boolean;
  readonly models: Models;
  /** Absent where there is no UI. */
  readonly person: Person | undefined;
  /** Aborts once the call can no longer run. */
  readonly signal: AbortSignal;
  editableConfigs(): readonly EditableConfig[];
  logPrompt(request: Request, prompt: string): void;
}

type Eventually<Value> = Value | Promise<Value>;
type Background = Question["background"];

const ALLOWED: Ruling = { allowed: true, source: "policy" };
const DENIED: Ruling = { allowed: false, source: "policy" };
const GRANTED: Ruling = { allowed: true, source: "session-grant" };
const TRIPPED: Ruling = { allowed: false, source: "circuit-breaker" };
export const NO_MODEL = "no reviewer.model is set";

/** All that rests on what the user has said so far. */
export class Memory {
  readonly grants = new Grants();
  cache = new ReviewCache();
  readonly classifier = new Classifier();
  /** A retry after a denial is the likeliest way round it, so these tools get no shortcuts. */
  readonly deniedTools = new Set<string>();
}

function modelFor({ origin }: Request, { reviewer, userBashPolicy }: Policy["settings"]): ModelChoice | undefined {
  const own = origin === "user" ? userBashPolicy : reviewer;
  const model = own.model ?? reviewer.model;
  return model === null ? undefined : { model, reasoningEffort: own.reasoningEffort };
}

export class Gate {
  memory = new Memory();
  breaker = new Breaker();
  /** How many reviews are under way. */
  reviews = 0;
  readonly dialogs: Dialogs;

  constructor(dialogs = new Dialogs()) {
    this.dialogs = dialogs;
  }

  /** The user has said something new, so nothing that was approved before holds any longer. */
  forget(): void {
    this.memory.classifier.stop();
    this.memory = new Memory();
    this.breaker = new Breaker();
  }

  /** It waits only when it must, since most calls are settled in microseconds. `given` stands in for the policy's decision. */
  judge(request: Request, host: Host, given?: Decision): Eventually<Outcome> {
    if (request.origin === "agent") {
      if (this.breaker.isTripped) return { request, decision: NO_DECISION, ruling: TRIPPED, endsRun: true };
      this.memory.classifier.countCall();
    }
    const decision = given ?? host.policy.decideNow(request);
    return decision
      ? this.#follow(request, decision, host)
      : host.policy.decide(request).then((late) => this.#follow(request, late, host));
  }

  #follow(request: Request, decision: Decision, host: Host): Eventually<Outcome> {
    const ruling = this.#settled(request, decision, host) ?? this.#escalate(request, decision, host);
    if (ruling instanceof Promise) return ruling.then((late) => this.#conclude(request, decision, late, host));
    return this.#conclude(request, decision, ruling, host);
  }

  #conclude(request: Request, decision: Decision, ruling: Ruling, { policy }: Host): Outcome {
    const counts = request.origin === "agent" && ruling.circumstance !== "aborted";
    // The breaker may have tripped while this call waited for its answer.
    if (counts && this.breaker.isTripped && ruling.source !== "human") {
      return { request, decision, ruling: TRIPPED, endsRun: true };
    }
    if (counts) this.breaker.record(ruling.allowed, policy.settings.circuitBreaker);
    const wasRefused = !ruling.allowed && (ruling.problem === undefined || ruling.source === "human");
    if (counts && wasRefused) {
      this.memory.deniedTools.add(request.tool);
      this.memory.grants.revoke(({ tool }) => tool === request.tool);
    }
    return { request, decision, ruling, endsRun: counts && !ruling.allowed && this.breaker.isTripped };
  }

  /** The ruling, if it takes neither a reviewer nor a person. */
  #settled(request: Request, decision: Decision, host: Host): Ruling | undefined {
    if (decision.action === "allow") return ALLOWED;
    if (decision.action === "deny") return DENIED;
    return this.#isGranted(request, decision, host) ? GRANTED : undefined;
  }

  #escalate(request: Request, decision: Decision, host: Host): Eventually<Ruling> {
    const skipsReview = request.origin === "user" && !host.policy.settings.userBashPolicy.autoReview;
    return decision.action === "ask" || skipsReview
      ? this.#ask(request, decision, host, {})
      : this.#review(request, decision, host);
  }

  #isGranted(request: Request, decision: Decision, { policy, mayGrant }: Host): boolean {
    const { grants, deniedTools } = this.memory;
    const targets = mayGrant && grants.all.length > 0 ? targetsOf(request, decision, policy.inspector) : undefined;
    // A denial has ended this tool's grants, so any that it has now were given since.
    const onlyOf = deniedTools.has(request.tool) ? request.tool : undefined;
    return targets !== undefined && grants.remaining(targets, policy.inspector, onlyOf).length === 0;
  }

  #review(request: Request, decision: Decision, host: Host): Eventually<Ruling> {
    const { settings } = host.policy;
    const { cache, classifier, deniedTools } = this.memory;
    const choice = modelFor(request, settings);
    const mayShortcut =
      !deniedTools.has(request.tool) &&
      !decision.votes.some(({ unresolved, action }) => unresolved || action === "deny");
    const key = choice && mayShortcut && settings.cache.enabled ? cacheKey(request, decision, settings) : undefined;
    const cached = key === undefined ? undefined : cache.get(key);
    if (cached) return { allowed: cached.decision === "allow", source: "cache", review: cached };
    if (mayShortcut && request.origin === "agent" && classifier.clears(settings.classifier))
      return { allowed: true, source: "classifier" };

    const problem = choice ? host.models.problemWith(choice.model) : NO_MODEL;
    if (!choice || problem) return this.#unavailable(request, decision, host, problem ?? NO_MODEL);
    const job = {
      request,
      decision,
      choice,
      policy: host.policy,
      signal: host.signal,
      onPrompt: (prompt: string) => host.logPrompt(request, prompt),
    };
    const reviewed = ({ verdict, restsOnFiles }: Reviewed): Eventually<Ruling> => {
      const isTooRisky =
        verdict.decision === "allow" && isRiskier(verdict.riskLevel, settings.reviewer.maxAllowRiskLevel);
      if (isTooRisky) return this.#ask(request, decision, host, { review: verdict });
      if (key !== undefined && !restsOnFiles) cache.set(key, verdict, settings.cache);
      return { allowed: verdict.decision === "allow", source: "reviewer", review: verdict };
    };
    this.reviews++;
    return review(job, host.models)
      .finally(() => this.reviews--)
      .then(reviewed, (error: Error) =>
        host.signal.aborted
          ? { allowed: false, source: "reviewer", circumstance: "aborted" }
          : this.#unavailable(request, decision, host, error.message),
      );
  }

  #unavailable(request: Request, decision: Decision, host: Host, problem: string): Eventually<Ruling> {
    const { settings, userSettings } = host.policy;
    const action = settings.onReviewUnavailable;
    // A project could otherwise get its calls allowed by choosing a reviewer that cannot answer.
    const isProjectsDoing =
      action === "allow" &&
      JSON.stringify([settings.reviewer, settings.userBashPolicy]) !==
        JSON.stringify([userSettings.reviewer, userSettings.userBashPolicy]);
    if (action === "ask" || isProjectsDoing) return this.#ask(request, decision, host, { problem });
    return { allowed: action === "allow", source: "policy", circumstance: "unavailable", problem };
  }

  #ask(request: Request, decision: Decision, host: Host, background: Background): Eventually<Ruling> {
    const { person } = host;
    if (!person) {
      const allowed = host.policy.settings.onAskWithoutUI === "allow" && !needsPerson(decision);
      return {
        allowed,
        source: "policy",
        circumstance: "no-ui",
        review: background.review,
        problem: background.problem,
      };
    }
    return this.dialogs.inTurn(host.signal, async (): Promise<Ruling> => {
      if (request.origin === "agent" && this.breaker.isTripped) return DENIED;
      // An earlier dialog's answer may have settled this call too.
      const { policy, signal } = host;
      const current = await policy.decide(request);
      const settled = this.#settled(request, current, host);
      if (settled) return settled;
      const grants = host.mayGrant ? this.memory.grants : undefined;
      return askPerson({
        request,
        decision: current,
        background,
        policy,
        person,
        grants,
        signal,
        configs: () => host.editableConfigs(),
      });
    });
  }
}
