// Generates bash scripts. They name no real program, and hold no slash or dot, so they stay in their directory.
import fc from "fast-check";

const pick = fc.constantFrom;

/** A template whose slots are drawn. */
export function text(strings, ...slots) {
  return fc.tuple(...slots).map((drawn) => String.raw({ raw: strings }, ...drawn));
}

const inBackticks = (script) => `\`${script.replace(/[\\`]/g, "\\$&")}\``;

const gap = pick(" ", " ", " ", " ", "  ", "\t", " \\\n");
const end = pick("; ", "; ", ";", "\n", " # m9 ) ' \n", "\n\n", " & ");
const program = pick("m1", "m2", "m4", "no", "'m5'", "m\\6");
// biome-ignore format: a list of short words
const plainWord = pick(
  "a", "b", "-x", "2", "'a b'", '"a;b"', "a\\ b", "a#b", "')'", '"\'"', "$'\\''", "{a,b}", "x=1", "done", "}", "fi",
  "esac", "$v", '"$v"', "${v}", "$((1+2))", "'$(m9)'", '"\\$(m9)"', "é😀", "''",
);
const redirect = pick(">o", ">> o", "2>&1", "2>p", "&>q", "<<<a", ">&2", "<&-", ">|o", "<>p");

export const { script } = fc.letrec((tie) => {
  const depth = { depthIdentifier: "script", maxDepth: 3, depthSize: "medium" };
  const [list, word, command, simple] = ["list", "word", "command", "simple"].map(tie);
  const body = text`${list}${end}`;
  const heredoc = text`${simple} <<${pick("E", "'E'", "-E", "\\E", ' "E"')}${pick("", " | m7", " && m7", " >o")}
${fc.oneof(pick("a", "m9 'x", "E ", " E", "\tE x", "a\\", ")", "\\$(m9)", "`m8`"), text`a ${word}`)}
E
m8`;
  return {
    word: fc.oneof(
      depth,
      { arbitrary: plainWord, weight: 14 },
      text`$(${pick("", " ")}${list}${pick("", " ", "\n")})`,
      text`"a $( ${list})"`,
      list.map(inBackticks),
      text`<(${list})`,
      text`\${v${pick(":-", "-", "#", ":+")}${word}}`,
      text`"\${v:-${word}}"`,
    ),
    simple: fc
      .tuple(pick("", "", "", "", "", "y=1 ", ">o "), program, fc.array(fc.tuple(gap, word), { maxLength: 2 }))
      .map((parts) => parts.flat(2).join("")),
    command: fc.oneof(
      depth,
      { arbitrary: simple, weight: 8 },
      { arbitrary: pick("cd a", "cd b", "cd missing", "pushd a", "cd", "command cd a"), weight: 3 },
      { arbitrary: text`${simple} ${redirect}`, weight: 2 },
      text`${pick("y=", "y+=", "export y=")}${word}`,
      text`y=(${word}${pick(" ", "\n")}${word})`,
      text`( ${list})${pick("", " >o")}`,
      text`{ ${body}}${pick("", " 2>&1", " <missing")}`,
      text`if ${body}then ${body}${fc.oneof(pick(""), text`else ${body}`, text`elif ${body}then ${body}`)}fi`,
      text`for i in ${word} b${pick("; ", "\n")}do ${body}done`,
      text`${pick("while", "until")} ${body}do ${body}break; done`,
      text`case ${word} in ${pick("a", "(a|b)", "*", "'a b'")}) ${list}${pick(";;", "\n;;\n", ";&", " ;;&")} *) ${body}esac`,
      text`${pick("f()", "function f", "f ( )", "function f()")} { ${body}}`,
      text`[[ ${word} ${pick("==", "!=", "=~", "<", "&&")} ${word} ]]`,
      heredoc,
    ),
    list: fc
      .tuple(
        pick("", "", "", "", "", "", "! ", "time "),
        command,
        fc.array(fc.tuple(fc.oneof(end, pick(" && ", " || ", " | ", "&&\n", "|", " |& ")), command), { maxLength: 2 }),
      )
      .map((parts) => parts.flat(2).join("")),
    script: list,
  };
});

// biome-ignore format: a list of short words
export const PUNCTUATION = [
  ..."\\'\"`$(){}[]<>|&;#!=*~-, \t\n\r\v\f\u00a0", "\\\n", "$(", "${", "$((", "))", "((", "<<", "<<E", "\nE\n", ";;", "[[ ",
  " ]]", "$'", "$[", " m9 ", ";m9;", "$(m9)", " in ", " do ", " then ", " esac", "time ", "coproc ", "y=(",
];

const edits = fc.array(fc.tuple(fc.nat(), pick(0, 0, 1, 1, 2), pick("", ...PUNCTUATION)), {
  minLength: 1,
  maxLength: 3,
});

export const mutatedScript = fc.tuple(script, edits).map(([original, drawn]) =>
  drawn.reduce((current, [position, removed, inserted]) => {
    const points = Array.from(current);
    return points.toSpliced(position % (points.length + 1), removed, inserted).join("");
  }, original),
);
