import fc from "fast-check";
import { expect, test } from "vitest";
import { runs } from "../kernel/support.ts";
import { block, compile, history, newToolkit, said, slot } from "./support.ts";

const FIELDS = { variables: { a: "static", raw: "{{date}}" }, tools: { deny: ["edit"] } };

function expand(content, fields = {}, given = {}) {
  const items = [block(`[${content}]`), history(), { ...slot("cwd"), enabled: false }];
  const compilation = compile({ ...FIELDS, ...fields, items }, { session: { s: { n: 1 } }, ...given });
  const text = compilation.system("").slice(1, -1);
  return { text, findings: said(compilation.findings), session: compilation.sessionVariables };
}

test.each([
  ["{{cwd}} {{ date }} {{time}} {{activeModel}}", "/work 2030-01-02 03:04:05 acme/large"],
  ["{{lastUserMessage}}|{{tools}}|{{selectedTools}}", "the question|read, bash|read, bash"],
  ["{{a}} {{s}} {{raw}}", 'static {"n":1} {{date}}'],
  ["{{setsessionvar::a::session}}{{a}} {{setvar::a::turn}}{{a}} {{getsessionvar::a}}", "session turn session"],
  ["{{setvar::a::x}}{{clearvar::a}}{{var::a}}|{{getturnvar::a}}|{{getvar::missing}}", "static||"],
  ["{{setvar::v::x::y}}{{v}}", "x::y"],
  ["{{setvar::session::v::x}}{{getsessionvar::v}}{{clearvar::session::v}}{{getvar::v}}", "x"],
  ["{{setvar::session::x}}{{session}}", "x"],
  ["{{setvar::__proto__::x}}{{__proto__}}{{getvar::constructor}}", "x"],
  ["{{upper::{{trim:: {{a}} }}}}{{lower::A::B}}", "STATICa::b"],
  [`{{json::"a"}}{{xml::<&'">}}`, '"\\"a\\""&lt;&amp;&apos;&quot;&gt;'],
  ["{{ifvar::a::y::n}}{{ifvar::z::y::n}}{{ifvar::z::y}}", "yn"],
  ["{{ifeq::a::static::y::n}}{{ifeq::a::other::y::n}}{{ifeq::z::::y::n}}", "ynn"],
  ["{{iftools::bash:: y}}{{iftools::edit::y::n}}", " yn"],
  ["{{ifslot::chat-history::y::n}}{{ifslot::cwd::y::n}}", "yn"],
  ["{{ifvar::a::{{upper::x::y}}::{{setvar::a::lost}}{{unknown}}}}{{a}}", "X::Ystatic"],
  ["a::b }} {{ open {{a}}", "a::b }} {{ open static"],
])("%s", (content, text) => {
  expect(expand(content)).toMatchObject({ text, findings: [] });
});

test.each([
  [undefined, ["warning"]],
  ["keep", []],
  ["error", ["error"]],
])("under the policy %s an unresolved macro stays as written", (unresolvedMacroPolicy, severities) => {
  expect(expand("{{ Date::x }}", { defaults: { unresolvedMacroPolicy } })).toMatchObject({
    text: "{{ Date::x }}",
    findings: severities.map((severity) => expect.stringMatching(`^${severity}: .*Date::x.* is unresolved`)),
  });
});

test("the user's text is never expanded", () => {
  const latestUserMessage = "{{setsessionvar::x::1}} a::b $&";
  expect(expand("{{trim::{{lastUserMessage}}}}", {}, { latestUserMessage, session: {} })).toEqual({
    text: latestUserMessage,
    findings: [],
    session: {},
  });
});

test("turn variables span both passes, and the given session stays as it is", () => {
  const session = { n: "x" };
  const items = [block("{{t}}{{setsessionvar::n::{{n}}x}}", "user"), block("{{setvar::t::from system}}")];
  const compilation = compile({ items }, { session });
  compilation.system("");
  compilation.messages([]);
  expect(compilation.messages([])[0].content[0].text).toBe("from system");
  expect([session, compilation.sessionVariables]).toEqual([{ n: "x" }, { n: "xx" }]);
});

test.each([
  [() => JSON.parse("{"), "JSON"],
  [async () => "late", "must not be async"],
])("a macro that fails stays as written, with an error", (render, cause) => {
  const toolkit = newToolkit();
  toolkit.registry.macros.register({ name: "bad", render });
  expect(expand("{{bad}} {{a}}", {}, { toolkit })).toMatchObject({
    text: "{{bad}} static",
    findings: [expect.stringMatching(`^error: .*failed: .*${cause}`)],
  });
});

test("a variable that keeps doubling is stopped", () => {
  const { findings } = expand("{{setvar::a::{{a}}{{a}}}}".repeat(60));
  expect(findings[0]).toMatch(/^error: .*yield more than/);
});

test("deep nesting and many unclosed braces are plain text", () => {
  const unclosed = "{{ ".repeat(50_000);
  expect(expand(unclosed).text).toBe(unclosed);
  expect(expand(`${"{{trim::".repeat(20_000)}x${"}}".repeat(20_000)}`).text).toMatch(/^\{\{trim::.*x\}\}/);
});

test("text with no known macro comes through whole", () => {
  const pieces = fc.array(fc.constantFrom("{", "}", "{{", "}}", ":", "::", "x", " "), { maxLength: 30 });
  fc.assert(
    fc.property(pieces, (parts) => {
      expect(expand(parts.join("")).text).toBe(parts.join(""));
    }),
    runs(300),
  );
});
