import type { Session } from "../session.ts";
import type { SubcommandOf } from "../subcommands.ts";

export type Subcommand = SubcommandOf<Session>;
