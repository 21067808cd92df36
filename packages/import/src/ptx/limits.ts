/** docs/limits.md states these. */
export const PTX_LIMITS = {
  characters: 2 ** 26,
  /** Of braces, brackets, calls, loops and branches. */
  nesting: 200,
  /** Of one kernel once its calls are inlined. */
  instructions: 2 ** 18,
  blocks: 2 ** 15,
  variableBytes: 2 ** 31 - 1,
  /** Of an initialised variable that becomes a table in the kernel. */
  tableBytes: 2 ** 22,
  parameterBytes: 2 ** 15,
} as const;
