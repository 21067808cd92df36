const zeros = () => ({
  kernels: 0,
  /** Calls to the backend's compiler, for any reason. */
  compilations: 0,
  /** Kernels whose launch had to fail, on an index or an assertion. */
  faults: 0,
  logLines: 0,
  /** Values that kernels wrote: integers, then floats by the width of their intervals. */
  integers: 0,
  exact: 0,
  tight: 0,
  loose: 0,
  any: 0,
  /** Milliseconds, summed over the workers. */
  generating: 0,
  compiling: 0,
  inDriver: 0,
  running: 0,
});

export interface Statistics {
  readonly counts: ReturnType<typeof zeros>;
  /** The parts of the IR that were met. */
  readonly parts: Set<string>;
}

export const noStatistics = (): Statistics => ({ counts: zeros(), parts: new Set() });

export function addStatistics(total: Statistics, { counts, parts }: Statistics): void {
  for (const [name, count] of Object.entries(counts)) total.counts[name as keyof typeof counts] += count;
  for (const part of parts) total.parts.add(part);
}
