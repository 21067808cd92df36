import type { Box } from '../launch-box.ts';
import { changesFrom } from './space.ts';

/** What became of one box. */
export type Trial<B = unknown> = { readonly box: Box<B> } & (
  | { readonly status: 'timed'; readonly milliseconds: number }
  /** `skipped`: over a limit of the device, or refused by the compiler. `wrong`: it failed, or failed the check. */
  | { readonly status: 'skipped' | 'wrong'; readonly reason: string }
);

/** What `tune` reports after each box. */
export interface TuneProgress<B = unknown> {
  /** The number of boxes tried so far, and in all if the budget allows. The kernel's own box is the first. */
  readonly done: number;
  readonly total: number;
  readonly latest: Trial<B>;
  readonly best: Extract<Trial<B>, { status: 'timed' }>;
}

const CLEAR_LINE = '\r\x1b[K';

/** One line on standard error, if that is a terminal. Called with no progress, it clears the line. */
export function showProgress(kernel: string, standard: Box, progress?: TuneProgress): void {
  const terminal = globalThis.process?.stderr;
  if (!terminal?.isTTY) return;
  let line = '';
  if (progress) {
    const { done, total, best } = progress;
    const changes = Object.entries(changesFrom(standard, best.box)).map(([name, value]) => `${name} ${String(value)}`);
    const winner = `${best.milliseconds.toPrecision(3)} ms with ${changes.join(', ') || 'its own box'}`;
    line = `tuning ${JSON.stringify(kernel)}: ${done} of ${total}, best ${winner}`;
  }
  terminal.write(CLEAR_LINE + line.slice(0, (terminal.columns || 80) - 1));
}
