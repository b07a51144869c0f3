// How the command ends.

export enum Exit {
  Success,
  /** The command worked, and the answer is no. */
  Negative,
  WrongCall,
}

export class UsageError extends Error {}
