// A provider payload made fit to show: secrets and bulk data are taken out, and the prompt stays.

const REDACTED = "[redacted]";
const SECRET_NAME =
  "(?:(?:api|access|private|secret)[-_]?key(?:[-_]base)?|secret|token|credentials?|pass(?:wd|word|phrase)|(?<![a-z])pass|_pwd)";
const SECRET_FIELD = new RegExp(`(?:${SECRET_NAME}|authorization|cookie)$`, "i");
/** In lower case such a name is as often a cache's or a table's key. */
const KEY_VARIABLE = /[A-Z]_KEY$/;

/** Text may itself hold JSON, where a line starts after `\n` and a quote has a backslash. */
const START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]))`;
const QUOTE = String.raw`\\?["']`;
const ASSIGNS = String.raw`(?:${QUOTE})?[ \t]{0,40}(?:=>|:=|[=:])[ \t]{0,40}`;

/** A value runs to its closing quote, or else to the end of the word. */
function valuesAfter(lead: string, flags: string): RegExp[] {
  return [
    new RegExp(String.raw`(${lead}(${QUOTE}))(?:(?!\2)(?:\\.|.)){1,4096}`, flags),
    new RegExp(String.raw`(${lead})[^\s"'\\]{4,}`, flags),
  ];
}

/** The first group of each is kept. */
const SECRET_TEXTS = [
  /()-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----.*?(?:-----END [A-Z ]{0,40}-----|$)/gs,
  /(Bearer |Authorization: \w{1,20} )[\w.~+/=-]{8,}/gi,
  /(Cookie: )[^\r\n"'\\]+/gi,
  new RegExp(
    String.raw`()${START}(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AIza|AKIA|ASIA)[\w-]{16,}`,
    "g",
  ),
  new RegExp(String.raw`()${START}eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, "g"),
  /(:\/\/[^\s/:@]{0,256}:)[^\s/]{1,256}(?=@)/g,
  /(:\/\/)[\w-]{16,256}(?=@)/g,
  /( (?:-u|--user) ["']?[\w.@-]{1,256}:)[^\s"'\\]{6,}/g,
  new RegExp(`(<${SECRET_NAME}>)[^<]{1,4096}(?=</)`, "gi"),
  ...valuesAfter(`(?:${SECRET_NAME}${ASSIGNS}|--${SECRET_NAME} )`, "gi"),
  ...valuesAfter(`[A-Z]_KEY${ASSIGNS}`, "g"),
];
const BULK = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{512}[A-Za-z0-9+/]*={0,2}/g;

export function withoutBulk(text: string): string {
  return text.replace(BULK, (run) => `[${run.length} characters of base64]`);
}

function redactText(text: string, known: readonly string[]): string {
  const withoutKnown = known.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  return withoutBulk(SECRET_TEXTS.reduce((rest, secret) => rest.replace(secret, `$1${REDACTED}`), withoutKnown));
}

/** The values that their names mark as secret, among variables or headers. */
export function secretsAmong(named: Readonly<Record<string, unknown>> = {}): string[] {
  return Object.entries(named).flatMap(([name, value]) =>
    typeof value === "string" && (SECRET_FIELD.test(name) || KEY_VARIABLE.test(name)) ? value : [],
  );
}

/** `known` holds secrets that may have no telling shape, such as the provider's own key. */
export function redactedJson(payload: unknown, known: readonly string[] = []): string {
  const secrets = known
    .filter(({ length }) => length >= 8)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  const replacer = (field: string, value: unknown): unknown => {
    // An object under such a name is most often a tool's parameter, and its own fields are looked at in turn.
    const mayBeSecret = typeof value === "string" || typeof value === "number" || Array.isArray(value);
    if (mayBeSecret && SECRET_FIELD.test(field)) return REDACTED;
    if (value instanceof Uint8Array) return `[${value.length} bytes]`;
    return typeof value === "string" ? redactText(value, secrets) : value;
  };
  return JSON.stringify(payload, replacer, 2) ?? "null";
}
