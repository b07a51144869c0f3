// Failures as values, and the ways between them and exceptions.

/** What was asked for, or why it cannot be had. */
export type Result<Value> =
  { readonly value: Value; readonly problem?: undefined } | { readonly value?: undefined; readonly problem: string };

/** Gives a value, or throws the problem for the user to read. */
export function required<Value>(result: Result<Value>): Value {
  if (result.problem !== undefined) throw new Error(result.problem);
  return result.value;
}

/** A module may throw anything. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
