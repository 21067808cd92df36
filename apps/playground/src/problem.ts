import type { SourceLocation } from '@lockstep-gpu/core';

/** An error as plain data, since a message from a worker would drop an Error's other fields. */
export interface Problem {
  readonly name: string;
  readonly message: string;
  readonly location?: SourceLocation | undefined;
}

/** The visitor's code can throw anything. */
export function problemOf(thrown: unknown): Problem {
  const { name = 'Error', message = thrown, location } = Object(thrown);
  return { name: String(name), message: String(message), location: location?.line ? location : undefined };
}

export function throwProblem(thrown: unknown): never {
  throw problemOf(thrown);
}
