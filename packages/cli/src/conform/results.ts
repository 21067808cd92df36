import type { Result } from '@lockstep-gpu/conformance';

/** What one backend has reported. */
export interface Column {
  /** By address, in the order of their arrival. */
  readonly results: Map<string, Result>;
  /** If it did not open, the one result that says why. */
  missing?: Result;
}

/** The worst first. */
export const STATUSES = ['fail', 'skip', 'pass'] as const;

export const countOf = (results: readonly Result[], wanted: Result['status']): number =>
  results.filter(({ status }) => status === wanted).length;

/** One finished backend's results, in the suite's order. */
export const resultsOf = ({ results, missing }: Column, addresses: readonly string[]): Result[] =>
  missing ? [missing] : addresses.map((address) => results.get(address)!);
