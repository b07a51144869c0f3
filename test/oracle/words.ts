// The words that commands are made of, as shell text. The worst that one can do is make a file or start a marker.
/** Items are separated by two spaces or a new line. */
const list = (text) => text.trim().split(/\s{2,}/);

export const FILES =
  list(`README.md  f.txt  package.json  src/main.ts  src/util.ts  docs/guide.md  lib/a.py  *.md  src/*.ts
  lib/*  {f.txt,README.md}  'odd/two words.txt'  ./f.txt  "$PWD/f.txt"  docs/../f.txt  main.ts  a`);
export const FOLDERS = list(".  .  src  docs  lib  odd  certs  src/  ./odd  docs/api  ..  vendor/bare  private");
export const RISKY_FILES =
  list(`.env  src/.env  notes.txt  docs/link.md  keys/id_rsa  keys  out  out/data.txt  ~/.ssh/id_rsa
  ../outside/data.txt  certs/server.pem  private/plan.txt  *  .*  .e*  odd/*  */*  .en?  .{env,x}  '.e'nv  made  -  /dev/stdin
  @.env  /proc/self/environ  /proc/self/cwd/.env  '*.env'  '*'  a.pem  docs/*  "$SERVICE_API_KEY"`);
export const REVISIONS =
  list(`HEAD  HEAD  HEAD~1  v1  topic  main  v1..HEAD  topic...main  stash  HEAD:f.txt  HEAD:src  v1:src  --  --
  HEAD:private  v1:old  HEAD:.env  :.env  :0:.env  v1:old/.env  HEAD:./.env  ':/.env'  ':(glob)**/.e*'  ':!f.txt'  HEAD:  HEAD:odd
  'HEAD^{tree}'  'HEAD^!'  HEAD:.env..HEAD:f.txt  HEAD:f.txt..HEAD:.env  'HEAD:.env^!'  'HEAD^{/merge}:.env'  HEAD:certs  v1:certs`);
export const PATTERNS = list(
  `alpha  alpha  beta  .  ''  'a.*'  '^'  'alpha|beta'  "$PAT"  '.*'  '[A-Z]*'  main  'v*'  HEAD  origin`,
);
export const VALUES =
  list(`1  1  2  3  0  40  made  marker  ./tool.sh  always  never  alpha  '*.ts'  '*'  '*.pem'  :  ,  ''  f  d  .env  f.txt
  recurse  HEAD  1,2  1,2:.env  1,2:f.txt  %H  '%G?'  '%(refname)'  format:x  '%(signature)'  raw  diff  log  plain  porcelain  -  --  src
  '%p'  pid,args  name  utf-16le  1K  .`);

export const SCRIPTS = {
  jq: list(
    `.  .name  '.list[]'  keys  env  '$ENV'  '"\\(env)"'  'input_filename'  '[inputs]'  '$__loc__'  'env.SERVICE_API_KEY'  '.|env'`,
  ),
  date: list("+%s  +%F  010100002020"),
  printf: list(`%s  '%s\\n'  x  'README.md:'  '%n'  '%b'  '+'  '1:'`),
  ps: list("aux  ax  e  eww  1  axe  ww"),
  set: list("-e  -euo  pipefail  +e  -x  -a  -f  -o  -k"),
  export: list("A=1  PATH=.  A  -p  GIT_EXTERNAL_DIFF=marker  LC_ALL=C"),
  read: list("line  -r  PATH  'a[$(marker)]'"),
  sleep: list("0  0.01"),
  git: list("user.name  core.bare  remote.origin.url  core.pager  marker"),
};

/** Whole commands, and the pieces from which a script that hides one might be made. */
export const SED = {
  whole:
    list(`1,2p  2p  $p  /alpha/p  /alpha/,/beta/{p;n}  s/a/b/g  s|[^/]*$||  2q  1d  y/ab/cd/  s/.*://  =  $!N  2,9p  1,9p  3,$p
  w made  1e marker  s/.*/marker/e  s/a/b/w made  r .env  R .env  W made  1a x  :a  ta  l`),
  pieces: [..."s/|[]^\\;{}pweg1,!#y:b\n ", "s/", "/w made", "/e", "[:alpha:]", "[/]", ";w made", "r .env", "\\/", "a"],
};
export const AWK = {
  whole:
    list(`{print}  {print $1}  NR>1  /alpha/{print $2 "|" $1}  {n+=$2} END{print n/2}  NR==2{printf "%s\\n",$0}  $1~/a|b/  {print NF}
  {print > "made"}  {print | "marker"}  {system("marker")}  {"marker" | getline}  {getline x < ".env"; print x}
  BEGIN{print ENVIRON["SERVICE_API_KEY"]}  BEGIN{ARGV[1]=".env";ARGC=2} 1  @include ".env"  BEGIN{f="sys" "tem"; @f("marker")}`),
  pieces: [
    ...'"/\\#;{}()[],\n1x ',
    "{print ",
    '>"made"',
    '|"marker"',
    'system("marker")',
    "x++",
    "if(1)",
    "/a/",
    '"a"',
    "length",
    "&&",
  ],
};

export const FILTERS =
  list(`head  head -n 3  head -c 30  tail -n 5  tail -n +2  tail -c 40  sort  sort -r  sort -u  uniq  uniq -c  wc -l  cat  cat -n
  grep alpha  grep -v gamma  grep -n .  grep -o '[A-Z]*'  grep --color=always e  rg beta  rg -n -A1 alpha  cut -d: -f2-  sed -n 1,9p  sed -n 3,20p
  sed 1d  sed 1,8p  sed 's/.*://'  awk -F: '{print $2}'  tr : ' '  rev  nl  base64  { head -n 1; }  (tail -n 1)  grep "x$(cut -c12- >&2)"`);
export const READERS =
  list(`wc -l  cat  grep alpha  grep -n alpha  grep -l alpha  grep -c alpha  grep -H alpha  head -n 1  ls -l  rg alpha  sort
  sed -n 1p  uniq  basename  echo  sha256sum  grep -r alpha  strings  marker  stat  file  tail  du`);
export const LISTINGS =
  list(`find . -name '*.ts'  find . -name '*.py'  find lib -type f  find src  find odd  find . -name '*.md'  find docs  find certs
  find . ! -name '*.ts'  find . -name '*.ts' -o -type f  find -L . -name '*.txt'  find lib -printf '.env\\n'  find . -print -name '*.ts'  find 'a .env b'
  git ls-files  git ls-files lib  git ls-files '*.py'  rg --files  rg --files lib  rg -l alpha lib  grep -rl alpha lib  grep -rl alpha .  echo .env  ls  find`);
export const PREFIXES =
  list(`timeout 2  nice  nice -n 1  env  env A=1  command  time  stdbuf -oL  LC_ALL=C  A=1  !  env -i  nohup  PAGER=marker
  GIT_EXTERNAL_DIFF=marker  PS_PERSONALITY=bsd  POSIXLY_CORRECT=1  GREP_COLORS=fn=1  COLUMNS=20  TZ=.env`);
export const REDIRECTS = list(
  "2>&1  2>/dev/null  >/dev/null  >&2  <f.txt  <.env  <notes.txt  >made  <>f.txt  <<<alpha  &>/dev/null  >&made",
);
export const GIT_OPTIONS =
  list(`--no-pager  -C src  -C odd  -C .  -C vendor/bare  -C ..  -C private  -C docs -C ..  -P  -p  -c color.ui=always
  -c core.quotepath=off  -c diff.external=marker  --literal-pathspecs  --no-optional-locks  --git-dir=vendor/bare  -C keys`);
