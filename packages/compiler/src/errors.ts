import type { Source, Span } from './ir/types.ts';

/** The base of every error that Lockstep throws. */
export class LockstepError extends Error {
  override name = 'LockstepError';
}

/** A kernel was refused. The message holds the cause, the source line and the fix. */
export class KernelError extends LockstepError {
  override name = 'KernelError';

  constructor(kernel: string, cause: string, details: { excerpt?: string; fix?: string } = {}) {
    const lines = [`in kernel ${JSON.stringify(kernel)}: ${cause}`, details.excerpt, details.fix && `  ${details.fix}`];
    super(lines.filter(Boolean).join('\n'));
  }
}

const EXCERPT_WIDTH = 120;

/** Every check gets an excerpt, so counting lines afresh for each would take quadratic time. */
const lineStarts = new WeakMap<Source, number[]>();

function lineAt(source: Source, position: number): { row: number; start: number } {
  const starts = lineStarts.get(source) ?? [
    0,
    ...Array.from(source.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
  ];
  lineStarts.set(source, starts);
  let row = 0;
  for (let step = 2 ** (31 - Math.clz32(starts.length)); step >= 1; step /= 2) {
    if (starts[row + step]! <= position) row += step;
  }
  return { row, start: starts[row]! };
}

/** The source line of a span, numbered, with carets under the span; and its file, where that is known. */
export function excerpt(sources: readonly Source[], span: Span | undefined): string | undefined {
  const source = span && sources[span.source];
  if (!span || !source) return undefined;
  const { row, start } = lineAt(source, span.start);
  const lead = source.text.slice(start, span.start);
  const [rest = ''] = source.text.slice(span.start, span.start + EXCERPT_WIDTH + 1).split(/[\r\n]/, 1);
  const line = String(row + (source.line ?? 1));
  const column = lead.length + (row === 0 ? (source.column ?? 0) : 0) + 1;

  // A minified kernel is one long line, so only the part around the span is shown.
  const shownLead = (lead.length > EXCERPT_WIDTH ? `…${lead.slice(-EXCERPT_WIDTH / 2)}` : lead).replaceAll('\t', '  ');
  const shownRest = rest.length > EXCERPT_WIDTH ? `${rest.slice(0, EXCERPT_WIDTH)}…` : rest;
  const carets = '^'.repeat(Math.max(1, Math.min(span.end - span.start, shownRest.length)));
  return [
    ...(source.file ? [`  at ${source.file}:${line}:${column}`] : []),
    `  ${line} | ${shownLead}${shownRest.replaceAll('\t', ' ')}`,
    `  ${' '.repeat(line.length)} | ${' '.repeat(shownLead.length)}${carets}`,
  ].join('\n');
}
