/** Runs the visitor's module. */
import { nameSource } from '@lockstep-gpu/core';
import { type Picture, pictureOf } from '../picture.ts';
import { problemOf } from '../problem.ts';

export const FILE = 'kernel.ts';

export interface Script {
  readonly text: string;
  /** `text` with spaces for its types, comments and imports. */
  readonly code: string;
  /** Imports that a browser can follow. They are hoisted, so they go last and move nothing. */
  readonly imports: string;
}

let named: { dispose(): void } | undefined;

export async function evaluate({ text, code, imports }: Script): Promise<Picture> {
  named?.dispose();
  named = nameSource({ file: FILE, code, text });
  const url = URL.createObjectURL(new Blob([code, '\n;', imports], { type: 'text/javascript' }));
  try {
    return pictureOf(await import(url));
  } catch (thrown) {
    const frame = String(Object(thrown).stack).split(url)[1];
    const [, line, column] = /^:(\d+):(\d+)/.exec(frame ?? '') ?? [];
    const problem = problemOf(thrown);
    throw line
      ? { ...problem, location: { file: FILE, line: Number(line), column: Number(column), length: 0 } }
      : problem;
  } finally {
    URL.revokeObjectURL(url);
  }
}
