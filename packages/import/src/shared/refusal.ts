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

export const pastLimit = (what: string, limit: number, at: Span | undefined): Refusal =>
  new Refusal(`${what} is past the limit of ${limit}`, at);
