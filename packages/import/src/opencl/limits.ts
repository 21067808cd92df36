/** docs/limits.md states these. */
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
