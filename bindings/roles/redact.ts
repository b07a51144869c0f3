// A provider payload made fit to show: secrets and bulk data are taken out, and the prompt stays.

const REDACTED = "[redacted]";
const SECRET_NAME =
  "(?:api[-_]?key|access[-_]?key|private[-_]?key|secret(?:[-_]?key)?|token|passw(?:or)?d|credentials?)";
const SECRET_FIELD = new RegExp(`(?:${SECRET_NAME}|authorization|cookie)$`, "i");

/** The first group of each is kept. */
const SECRET_TEXTS = [
  /()-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----.*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/gs,
  /(\b(?:Bearer |Authorization: Basic ))[\w.~+/=-]{8,}/gi,
  /()\b(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AIza|AKIA|ASIA)[\w-]{16,}/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(:\/\/[^\s/:@]{0,256}:)[^\s/@]{1,256}(?=@)/g,
  new RegExp(`(${SECRET_NAME}\\\\?["']? ?[=:] ?\\\\?["']?)[^\\s"'\\\\]{6,}`, "gi"),
];
export const BULK = /(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{512}[A-Za-z0-9+/]*={0,2}/g;

function redactText(text: string, known: readonly string[]): string {
  const withoutKnown = known.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  return SECRET_TEXTS.reduce((rest, secret) => rest.replace(secret, `$1${REDACTED}`), withoutKnown).replace(
    BULK,
    (run) => `[${run.length} characters of base64]`,
  );
}

/** `known` holds secrets that may have no telling shape, such as the provider's own key. */
export function redactedJson(payload: unknown, known: readonly string[] = []): string {
  const secrets = known.filter(({ length }) => length >= 8);
  const replacer = (field: string, value: unknown): unknown => {
    // An object under such a name is most often a tool's parameter, and its own fields are looked at in turn.
    if (SECRET_FIELD.test(field) && (typeof value === "string" || Array.isArray(value))) return REDACTED;
    if (value instanceof Uint8Array) return `[${value.length} bytes]`;
    return typeof value === "string" ? redactText(value, secrets) : value;
  };
  return JSON.stringify(payload, replacer, 2) ?? "null";
}
