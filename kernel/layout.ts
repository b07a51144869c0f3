// The boundary between the kernel and its host. Both AssemblyScript and TypeScript compile this file.

/** Capacities. Text is counted in UTF-16 code units, so offsets agree with JavaScript's and tree-sitter's. */
export enum Limit {
  Input = 0x800000,
  Words = 0x100000,
  Records = 0x20000,
  Spans = 0x8000,
  Heredocs = 64,
  Nesting = 64,
  Lanes = 32,
  BraceWords = 1024,
}

/** Which limit a text is past. `split` returns it in place of a count. */
export enum Overflow {
  None = 0,
  Records = -1,
  Words = -2,
  Nesting = -3,
  Heredocs = -4,
}

/** Where each part of the text area starts, in code units. */
export enum Area {
  Input = 0,
  Draft = Limit.Input,
  Braces = Area.Draft + Limit.Words,
  Values = Area.Braces + Limit.Words,
  End = Area.Values + Limit.Words,
}

/** The 32-bit fields of a record. `Kind` says what the others hold. */
export enum Field {
  Kind,
  Start,
  End,
  Detail,
  ValueStart,
  ValueEnd,
  Count,
}

/** Byte addresses. Untouched pages cost nothing, so the regions are fixed and a call never allocates. */
export enum Address {
  Lanes = 0x10000,
  Heredocs = Address.Lanes + Limit.Lanes * 4,
  Spans = Address.Heredocs + Limit.Heredocs * 16,
  Records = Address.Spans + Limit.Spans * 8,
  Text = Address.Records + Limit.Records * Field.Count * 4,
  Tables = Address.Text + Area.End * 2 + 16,
}

/** Unicode noncharacters. A command that holds one is doubted, so they are free to mark things in a word's value. */
export enum Mark {
  /** An expansion is `Split` or `Whole`, then the variable's name (none if the value is computed), then `End`. */
  Split = 0xfdd0,
  Whole,
  End,
  /** Stands for text that is not known before the command runs. */
  Hole,
  Quote,
  Tilde,
  Open,
  Comma,
  Close,
  Sequence,
  UnitStart,
  UnitEnd,
  Flags,
  Last = Mark.Flags,
}

export enum Kind {
  /** Detail: `WordFlag`s. */
  Word,
  /** Detail: a `Redirection`. Its target is the words that start at `End`. */
  Redirect,
  /** The text between the delimiters. Detail: a `Substitution`. */
  Substitution,
  /** A variable's name. Detail: 1 if the expansion may assign it. */
  Variable,
  /** A compound command that the host pointed out. */
  Compound,
  /** Closes a command. Detail: the `Operator` after it. ValueStart: 1 if `!` came before it. */
  Command,
  /** Closes the body of the oldest open heredoc. */
  Body,
  /** Detail: a `Doubt`. */
  Doubt,
}

export enum WordFlag {
  Quoted = 1,
  /** Its value would be read differently without quotes. */
  NeedsQuotes = 2,
  Glob = 4,
  Expands = 8,
  /** `NAME=value` in front of the program. */
  Assignment = 16,
  /** A process substitution and nothing else. */
  Pipe = 32,
}

export enum Redirection {
  Read,
  Write,
  ReadWrite,
  Descriptor,
  Heredoc,
  HereString,
}

export enum Substitution {
  Parentheses,
  Backticks,
  QuotedBackticks,
}

export enum Operator {
  Sequence,
  And,
  Or,
  Pipe,
  Background,
}

export enum Doubt {
  /** A keyword or parenthesis that no span accounts for. */
  Structure,
  /** A substitution that no span accounts for. */
  Guess,
  Syntax,
  Reevaluation,
  Expansion,
  /** bash 3.2 counts parentheses to end a substitution, and would end this one early. */
  OldBash,
}

/** How a range of the input is read. */
export enum Mode {
  Script,
  /** Commands that a keyword follows, so the last one must be terminated. */
  Clause,
  /** The inside of `[[ ]]`. */
  Test,
  /** Text with expansions but no words, such as arithmetic. */
  Text,
}

export enum Fold {
  None = 0,
  Case = 1,
  Slashes = 2,
}

/** What a profile makes of an operand or of an option's value. */
export enum Role {
  None,
  Text,
  Path,
  Script,
  /** A git revision, pathspec or `revision:path`. */
  Revision,
  /** A pattern that selects files by name. */
  Filter,
  /** May be a file, but is not expected to be one. */
  Mention,
  Forbidden,
}

/** An option's entry: these flags, the `Role` of its value, and traits that only the host reads. */
export enum Option {
  RoleMask = 7,
  Unsafe = 8,
  Safe = 16,
  /** Takes a value, attached or as the next word. */
  Value = 32,
  /** Takes a value only when it is attached. */
  Attached = 64,
  /** Takes a name and then a value. */
  Pair = 128,
  /** Supplies what the first operand would otherwise be. */
  FillsFirst = 256,
  /** Also stands for longer options that start the same way. */
  Prefix = 512,
  Declared = 1024,
  TraitShift = 12,
}

export enum Syntax {
  /** GNU programs take options after operands, while their BSD namesakes take those words for files. */
  Getopt,
  Permuted,
  /** Options end at the first operand. */
  Leading,
  /** Every option is a whole word, as for `find`. */
  Words,
  /** No argument can do harm, as for `echo`. */
  Inert,
}

export enum ArgumentFlag {
  /** May become any number of words. */
  Splits = 1,
  /** The call itself chooses part of its value. */
  Computed = 2,
  /** One result of a glob. */
  Globbed = 4,
}

/** The 32-bit fields of an argument, which take the place of a record while a profile is checked. */
export enum Argument {
  Start,
  End,
  Flags,
  Role,
  ValueStart,
}

/** What a profile check leaves in the lanes. */
export enum Outcome {
  Cancel,
  CancelArgument,
  CancelStart,
  CancelEnd,
  Traits,
}

export enum Cancel {
  None,
  UnsafeOption,
  OptionNotAllowed,
  UnexpectedArgument,
  OptionPathValue,
  DynamicArgument,
}

/** Ordered from the loosest. */
export enum Rank {
  Allow,
  Review,
  Ask,
  Deny,
}

/** A vote is a `Rank` with these flags. */
export enum Ballot {
  RankMask = 3,
  Command = 4,
  Unresolved = 8,
}

/** The outcome of a count is a `Rank` with these flags. */
export enum Count {
  Mixed = 4,
  DeniedButUnresolved = 8,
  Yolo = 16,
}
