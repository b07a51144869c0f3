// A slow, obvious reading of bash that shares nothing with the kernel. It stops at whatever it cannot be sure of.

const UNSURE = /^(?:\$\{(?!\w+\})|\$\[|\$?\(\(|\[|=\(|[?*+@!]\(|`|<<|\\\n|case\b)/;
const QUOTED = /^(?:\\.|'[^']*'|\$\$|\$'(?:[^'\\]|\\.)*'|\$\{\w+\})/s;
const OPENS_COMMAND = /^(?:if|then|elif|else|while|until|do|!|\{)[ \t]/;

/** Each text from a place where bash expects a command. */
export function* commandStarts(given: string) {
  // Where NUL bytes reach bash at all, it drops them.
  let rest = given.replaceAll("\0", "");
  const open: string[] = [];
  let place: "command" | "gap" | "word" = "command";
  while (rest !== "" && !UNSURE.test(rest)) {
    const isInString = open.at(-1) === '"';
    const token = (isInString ? /^(?:\\.|\$[$(]|.)/s : /^(?:[$<>]\(|[<>][&|]|&>|.)/s).exec(rest)[0];
    if (place === "command") yield rest;
    const keyword = place === "command" && OPENS_COMMAND.exec(rest)?.[0];
    const quoted = !isInString && QUOTED.exec(rest)?.[0];
    let { length } = keyword || quoted || token;

    if (keyword) place = "command";
    else if (quoted) place = "word";
    else if (token === '"') {
      if (isInString) open.pop();
      else open.push(token);
      place = "word";
    } else if (token === "$(" || (!isInString && /^[<>]?\($/.test(token))) {
      if (token === "(" && place !== "command") return;
      open.push(token);
      place = "command";
    } else if (isInString) place = "word";
    else if (token === "'" || rest.startsWith("$'")) return;
    else if (token === ")") {
      if (open.length === 0) return;
      place = open.pop() === "(" ? "gap" : "word";
    } else if (token === "#" && place !== "word") length = /^[^\n]*/.exec(rest)[0].length;
    else if (/^[\n;&|]$/.test(token)) place = "command";
    else if (/^[ \t]$/.test(token)) place = place === "word" ? "gap" : place;
    else place = /[<>]/.test(token) ? "gap" : "word";
    rest = rest.slice(length);
  }
}
