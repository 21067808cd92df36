/** Every launch passes one array of 32-bit words: this header, then the kernel's parameters in their order. */
export const LaunchHeader = {
  /** Three words: the exact number of threads on each axis. */
  threadCount: 0,
  /** Three words: the number of groups on each axis, as the kernel sees it. */
  groupCount: 3,
  /** The number of groups in a row of a folded grid. */
  foldWidth: 6,
  /** Where in the report buffer this launch records a failure. */
  reportSlot: 7,
  words: 8,
} as const;

/** 768 bytes, which leaves room for 32 buffers in the 1024 that every OpenCL device accepts. */
export const MAX_ARGUMENT_WORDS = 192;
