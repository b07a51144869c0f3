// Variables that matter by their name alone.

const oneOf = (names: string) => names.trim().split(/\s+/).join("|");

const STEERING = new RegExp(
  `^(?:${oneOf(`
    HOME USERPROFILE APPDATA PWD OLDPWD ENV IFS SHELL SHELLOPTS GLOBIGNORE EXECIGNORE PS[0-4] POSIXLY_CORRECT
    RANDOM SRANDOM SECONDS OPTIND LINENO HISTCMD HISTFILE MAILCHECK COMSPEC PATHEXT ZDOTDIR COMMAND_MODE
    TMP TEMP TMPDIR VISUAL BROWSER MAGIC MORE DESTDIR PREFIX INPUTRC TERMCAP HOSTALIASES CMD_ENV I_WANT_A_BROKEN_PS
    CC CXX CPP LD AR AS MAKE MAKEFILES RUSTC RUSTDOC GOROOT GOBIN GOENV GOWORK GOTOOLCHAIN GOTMPDIR VIRTUAL_ENV
  `)})$|^(?:${oneOf(`
    BASH LD_ DYLD_ _RLD GIT_ XDG_ SSH_ SUDO_ PI_ LESS GCONV_ GLIBC_ MALLOC_ TERMINFO OPENSSL_ SSL_ GNUPG PS_ _POSIX2_ TEXTDOMAIN
    NODE_(?!ENV$|NO_WARNINGS$) (?:npm|NPM|pnpm|PNPM)_ YARN_ BUN_ DENO_ COREPACK_ PYTHON(?!UNBUFFERED$|DONTWRITEBYTECODE$)
    PYTEST_ PIP_ UV_ PERL RUBY GEM_ BUNDLE_ CARGO_(?!TERM_) RUSTUP_ DOCKER_ KUBE TF_CLI_ DOTNET_STARTUP
  `)})|(?:${oneOf(`
    PATH PAGER EDITOR ASKPASS FLAGS OPTS OPTIONS PROXY _proxy CACHE CACHEPROG WRAPPER PRELOAD
    _HOME _ROOT _DIRS? _FILE _BIN _SHELL _COMMAND _CMD _PROGRAM _EXEC _RUNNER _RSH _ARGS _RC
  `)})$|CONFIG`,
);

const SECRET = new RegExp(
  `${oneOf("KEY TOKEN SECRET PASS CREDENTIAL AUTH(?!OR) PRIVATE COOKIE WEBHOOK BEARER SESSION SIGNATURE CONNECTION")}` +
    `|_(?:${oneOf("PWD PW PAT URL URI DSN PROXY CREDS? CERT SALT SK")})(?:_|$)|^(?:DSN|JWT)$|JWT`,
  "i",
);

/** bash sets these itself, so a call can change them without an assignment, and an assignment may not hold. */
const SET_BY_BASH = new RegExp(
  `^(?:${oneOf(`
    _ BASH\\w* REPLY OPTARG MAPFILE FUNCNAME DIRSTACK OLDPWD PWD COPROC\\w* PIPESTATUS EPOCH\\w+ GROUPS E?UID PPID SHLVL
    COLUMNS LINES COMP_\\w+
  `)})$`,
);

/** Whether assigning it can change which program runs, what that loads, or where it writes. */
export function steersPrograms(name: string): boolean {
  return STEERING.test(name);
}

export function looksSecret(name: string): boolean {
  return SECRET.test(name);
}

export function isSetByBash(name: string): boolean {
  return SET_BY_BASH.test(name);
}
