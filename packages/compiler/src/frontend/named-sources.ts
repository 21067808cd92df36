/** Gives a file and a line to functions whose code was evaluated at run time, where no plugin can annotate them. */
import { LockstepError } from '../errors.ts';
import type { Source } from '../ir/types.ts';

/** Code that is evaluated at run time, with a name for errors to give. */
export interface NamedSource {
  /** What errors call it. */
  readonly file: string;
  /** The JavaScript that is evaluated. */
  readonly code: string;
  /** What errors quote, if not `code`: the TypeScript, with every character where `code` has it. */
  readonly text?: string | undefined;
}

const named = new Set<Record<keyof NamedSource, string>>();

/** Until the result is disposed, errors in a function that is part of `code` point at its place there. */
export function nameSource({ file, code, text = code }: NamedSource): Disposable & {
  /** Forgets the name. */
  dispose(): void;
} {
  if (![file, code, text].every((value) => typeof value === 'string')) {
    throw new LockstepError('nameSource() takes { file, code, text? }, which are strings');
  }
  if (text.length !== code.length) {
    const fix = 'Replace types with spaces, so that every character stays in its place.';
    throw new LockstepError(
      `nameSource(): \`text\` has ${text.length} characters, and \`code\` ${code.length}. ${fix}`,
    );
  }
  const source = { file, code, text };
  named.add(source);
  const dispose = () => void named.delete(source);
  return { dispose, [Symbol.dispose]: dispose };
}

/** The source of a function that has no origin. The latest name wins. */
export function sourceOf(functionCode: string): Source {
  const found = [...named].findLast(({ code }) => code.includes(functionCode));
  if (!found) return { text: functionCode };
  const start = found.code.indexOf(functionCode);
  const before = found.code.slice(0, start).split(/\r\n?|\n/);
  const text = found.text.slice(start, start + functionCode.length);
  return { text, file: found.file, line: before.length, column: before.at(-1)!.length };
}
