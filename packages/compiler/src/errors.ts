import type { Source, Span } from './ir/types.ts';

/** A stretch of a user's file. Lines and columns count from 1; columns and the length are in UTF-16 code units. */
export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly length: number;
}

/** The base of every error that Lockstep throws. */
export class LockstepError extends Error {
  override name = 'LockstepError';
  /** The part of a kernel that was refused or failed, where its file is known. */
  declare readonly location?: SourceLocation;

  constructor(message?: string, options?: ErrorOptions & { location?: SourceLocation | undefined }) {
    super(message, options);
    if (options?.location) this.location = options.location;
  }
}

/** A kernel was refused. The message holds the cause, the source line and the fix. */
export class KernelError extends LockstepError {
  override name = 'KernelError';

  constructor(
    kernel: string,
    cause: string,
    details: { excerpt?: string; location?: SourceLocation; fix?: string } = {},
  ) {
    const lines = [`in kernel ${JSON.stringify(kernel)}: ${cause}`, details.excerpt, details.fix && `  ${details.fix}`];
    super(lines.filter(Boolean).join('\n'), { location: details.location });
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

/** Where a span stands in its file, if the file is known. */
export function locationOf(sources: readonly Source[], span: Span | undefined): SourceLocation | undefined {
  const source = span && sources[span.source];
  if (!span || !source?.file) return undefined;
  const { row, start } = lineAt(source, span.start);
  const column = span.start - start + (row === 0 ? (source.column ?? 0) : 0) + 1;
  return { file: source.file, line: row + (source.line ?? 1), column, length: span.end - span.start };
}

/** The source line of a span, numbered, with carets under the span; and its file, where that is known. */
export function excerpt(sources: readonly Source[], span: Span | undefined): string | undefined {
  const source = span && sources[span.source];
  if (!span || !source) return undefined;
  const { row, start } = lineAt(source, span.start);
  const lead = source.text.slice(start, span.start);
  const [rest = ''] = source.text.slice(span.start, span.start + EXCERPT_WIDTH + 1).split(/[\r\n]/, 1);
  const line = String(row + (source.line ?? 1));
  const location = locationOf(sources, span);

  // A minified kernel is one long line, so only the part around the span is shown.
  const shownLead = (lead.length > EXCERPT_WIDTH ? `…${lead.slice(-EXCERPT_WIDTH / 2)}` : lead).replaceAll('\t', '  ');
  const shownRest = rest.length > EXCERPT_WIDTH ? `${rest.slice(0, EXCERPT_WIDTH)}…` : rest;
  const carets = '^'.repeat(Math.max(1, Math.min(span.end - span.start, shownRest.length)));
  return [
    ...(location ? [`  at ${location.file}:${line}:${location.column}`] : []),
    `  ${line} | ${shownLead}${shownRest.replaceAll('\t', ' ')}`,
    `  ${' '.repeat(line.length)} | ${' '.repeat(shownLead.length)}${carets}`,
  ].join('\n');
}
