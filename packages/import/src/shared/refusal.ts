import type { Source, Span } from '@lockstep-gpu/compiler';
import { ImportError } from './errors.ts';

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

/** Runs `work`, and gives its refusals their file and line, and the kernel's name if there is one. */
export function reporting<T>(sources: readonly Source[], kernel: string | undefined, work: () => T): T {
  const context = kernel === undefined ? '' : `in kernel ${JSON.stringify(kernel)}: `;
  try {
    return work();
  } catch (error) {
    // The limits keep each kind of nesting within the stack, but not all of them at once.
    if (error instanceof RangeError && /call stack/.test(error.message)) {
      throw new ImportError(`${context}${sources[0]?.file} is nested too deeply`, sources, undefined);
    }
    if (!(error instanceof Refusal)) throw error;
    throw new ImportError(context + error.message, sources, error.at, error.fix);
  }
}

/** Refuses a file that has no kernels, or lacks one that is `wanted`. */
export function requireKernels(file: string, names: readonly string[], wanted: readonly string[] = []): void {
  const missing = wanted.find((name) => !names.includes(name));
  if (missing === undefined && names.length > 0) return;
  const cause = `${file} has no kernel${missing === undefined ? '' : ` named \`${missing}\``}`;
  throw new Refusal(cause, undefined, names[0] && `Its kernels are ${names.join(', ')}.`);
}
