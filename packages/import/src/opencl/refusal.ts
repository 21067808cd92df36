import type { Span } from '@lockstep-gpu/compiler';

/** Why source text cannot be imported. The entry points, which know the files, turn it into an `ImportError`. */
export class Refusal extends Error {
  readonly at: Span | undefined;
  readonly fix: string | undefined;

  constructor(cause: string, at: Span | undefined, fix?: string) {
    super(cause);
    this.at = at;
    this.fix = fix;
  }
}

/** docs/importing.md states these. */
export const LIMITS = {
  /** Of the source and its includes together. */
  characters: 2 ** 23,
  includeDepth: 64,
  /** Read from files, counting a file each time it is included. */
  fileTokens: 2 ** 22,
  /** Made by macros. */
  macroTokens: 2 ** 20,
  /** Of brackets, statements, declarators, macro arguments, and blocks once helpers are inlined. */
  nesting: 200,
  /** Of operators, as in a long sum. */
  expressionDepth: 1000,
  /** Of one kernel once its helpers are inlined. */
  operations: 2 ** 19,
  typeBytes: 2 ** 26,
  /** In a struct that is copied whole. */
  copiedScalars: 4096,
} as const;

export const pastLimit = (what: string, limit: number, at: Span | undefined): Refusal =>
  new Refusal(`${what} is past the limit of ${limit}`, at);
