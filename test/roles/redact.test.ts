import { expect, test } from "vitest";
import { redactedJson } from "../../bindings/roles/redact.ts";

const redacted = (payload, known) => JSON.parse(redactedJson(payload, known));
const FILLER = "x1".repeat(12);

test("fields that hold secrets go, and settings and tool schemas stay", () => {
  const kept = { max_tokens: 5, prompt_cache_key: "k", properties: { token: { type: "string" } } };
  expect(redacted({ ...kept, apiKey: "a", password: 1234, headers: { Authorization: "b", "x-api-key": "c" } })).toEqual(
    {
      ...kept,
      apiKey: "[redacted]",
      password: "[redacted]",
      headers: { Authorization: "[redacted]", "x-api-key": "[redacted]" },
    },
  );
});

test.each([
  [`use sk-${FILLER} here`, "use [redacted] here"],
  [`ghp_${FILLER}`, "[redacted]"],
  [`Bearer ${FILLER}`, "Bearer [redacted]"],
  [`DB_PASSWORD=${FILLER}\nPORT=80`, "DB_PASSWORD=[redacted]\nPORT=80"],
  [`{"api_key": "${FILLER}"}`, '{"api_key": "[redacted]"}'],
  ["postgres://me:hunter2@db/x", "postgres://me:[redacted]@db/x"],
  [`-----BEGIN RSA PRIVATE KEY-----\n${FILLER}\n-----END RSA PRIVATE KEY-----!`, "[redacted]!"],
  [`data:image/png;base64,${"Ab".repeat(400)}`, "data:image/png;base64,[800 characters of base64]"],
  ["the provider's own plain-looking-key", "the provider's own [redacted]"],
  ['PASSWORD="correct \\"horse\\" battery" PORT="80"', 'PASSWORD="[redacted]" PORT="80"'],
  [JSON.stringify({ content: 'token = "two words"; x' }), JSON.stringify({ content: 'token = "[redacted]"; x' })],
  [JSON.stringify({ content: `a\nsk-${FILLER}` }), JSON.stringify({ content: "a\n[redacted]" })],
  ["'password' => 'abc'", "'password' => '[redacted]'"],
  ...["TOKEN   =   ", "SECRET_KEY_BASE=", "DB_PASS=", "STRIPE_KEY=", "passphrase: ", "mysql --password "].map(
    (lead) => [`${lead}ab12`, `${lead}[redacted]`],
  ),
  ...["Authorization: token ", "Cookie: ", "curl -u me:"].map((lead) => [lead + FILLER, `${lead}[redacted]`]),
  [`https://${FILLER}@host/x`, "https://[redacted]@host/x"],
  ["postgres://me:p@ss@db/x", "postgres://me:[redacted]@db/x"],
  ["<password>a b</password>", "<password>[redacted]</password>"],
  [`-----BEGIN PGP PRIVATE KEY BLOCK-----\n${FILLER}\n-----END PGP PRIVATE KEY BLOCK-----!`, "[redacted]!"],
  ['bypass: always, sort_key=name, token = ""', 'bypass: always, sort_key=name, token = ""'],
  ["a task-list of tokens", "a task-list of tokens"],
])("in text, case %#", (text, expected) => {
  expect(redacted([text], ["plain-looking-key"])).toEqual([expected]);
});

test("a large image does not exhaust the stack", () => {
  expect(redacted(["Ab".repeat(8e6)])).toEqual(["[16000000 characters of base64]"]);
});
