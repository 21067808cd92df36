import type { Span } from '../ir/types.ts';

/**
 * Why a construct is refused. It is not yet an Error: a kernel is read again whenever a variable's type widens, which
 * often cures it, and only the one that remains becomes a `KernelError`.
 */
export class Refusal {
  readonly cause: string;
  readonly fix: string;
  /** Filled in with the construct being read when it is caught. */
  span: Span | undefined;

  constructor(cause: string, fix: string, span?: Span) {
    this.cause = cause;
    this.fix = fix;
    this.span = span;
  }
}
