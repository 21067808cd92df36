/** How the commands speak: colour, tables, progress and exit codes. */
import { stripVTControlCharacters, styleText } from 'node:util';

export const ExitCode = { failure: 1, usage: 2 } as const;

/** The command line, or a module that it names, is wrong. */
export class UsageError extends Error {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Plain text where the stream is no terminal, or NO_COLOR is set. */
export const paint = (
  style: 'red' | 'green' | 'yellow' | 'bold' | 'dim',
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string => (stream.isTTY && stream.hasColors() ? styleText(style, text) : text);

export const indent = (text: string, spaces: number): string => text.replace(/^/gm, ' '.repeat(spaces));

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, undefined, 2));

export function table(rows: readonly (readonly string[])[]): string {
  const visible = (cell: string) => stripVTControlCharacters(cell).length;
  const widths: number[] = [];
  for (const row of rows) for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, visible(cell));
  const line = (row: readonly string[]) => row.map((cell, i) => cell + ' '.repeat(widths[i]! - visible(cell)));
  return rows.map((row) => line(row).join('  ').trimEnd()).join('\n');
}

/** Rewrites one line of a terminal's standard error. An empty text clears it. */
export function showProgress(text: string): void {
  const { stderr } = process;
  if (!stderr.isTTY) return;
  stderr.cursorTo(0);
  stderr.write(text.slice(0, (stderr.columns || 80) - 1));
  stderr.clearLine(1);
}
