/** The results of `lockstep conform`, for a terminal or a log. */
import type { Result } from '@lockstep-gpu/conformance';
import { whyMissing } from '../diagnosis.ts';
import { table } from '../table.ts';
import { indent, paint, printable } from '../terminal.ts';
import { type Column, countOf, resultsOf, STATUSES } from './results.ts';

const COLOURS = { pass: 'green', fail: 'red', skip: 'yellow' } as const;
/** Up to this many cases get a row each. */
const FULL_TABLE_ROWS = 60;

/** `ops/add/i32` belongs with `ops/*` of its type, since there are many operations; other cases with their siblings. */
function familyOf(address: string): string {
  const [first, second, third] = address.split('/');
  if (third === undefined) return `${first}/*`;
  return first === 'ops' ? `ops/*/${third}` : `${first}/${second}/*`;
}

function cellOf(results: readonly Result[]): string {
  const status = STATUSES.find((each) => countOf(results, each) > 0)!;
  const count = countOf(results, status);
  const share = count < results.length ? `${count}/${results.length} ` : count > 1 ? `${count} ` : '';
  return paint(COLOURS[status], share + status);
}

/** Gives a function to call after each result. It prints the rows that every backend has finished, in order. */
export function streamTable(
  addresses: readonly string[],
  columns: readonly Column[],
  isVerbose: boolean,
  print: (text: string) => void,
): () => void {
  const families = new Map<string, string[]>();
  for (const address of addresses) {
    const label = printable(isVerbose || addresses.length <= FULL_TABLE_ROWS ? address : familyOf(address));
    if (!families.has(label)) families.set(label, []);
    families.get(label)!.push(address);
  }
  const rows = [...families];
  const most = Math.max(...rows.map(([, members]) => members.length));
  const widestCell = (most > 1 ? `${most}/${most} fail` : 'fail').length;
  const widestLabel = Math.max(...rows.map(([label]) => label.length));
  let widths: number[] | undefined;

  return () => {
    const opened = columns.filter(({ missing }) => !missing).map(({ results }) => results);
    if (opened.length === 0 || opened.some(({ size }) => size === 0)) return;
    const lines: string[][] = [];
    if (!widths) {
      const names = opened.map(([first]) => printable(first![1].backend));
      widths = [Math.max(widestLabel, 4), ...names.map(({ length }) => Math.max(length, widestCell))];
      lines.push(['case', ...names].map((heading) => paint('bold', heading)));
    }
    while (rows[0]?.[1].every((address) => opened.every((results) => results.has(address)))) {
      const [label, members] = rows.shift()!;
      lines.push([label, ...opened.map((results) => cellOf(members.map((address) => results.get(address)!)))]);
    }
    if (lines.length > 0) print(table(lines, widths));
  };
}

const tally = (results: readonly Result[]) =>
  STATUSES.filter((status) => countOf(results, status) > 0)
    .map((status) => paint(COLOURS[status], `${countOf(results, status)} ${status}`))
    .join(', ');

/** What follows the table. Failures come after skips, where a terminal still shows them. */
export function formatSummary(addresses: readonly string[], columns: readonly Column[]): string {
  const opened = columns.filter(({ missing }) => !missing).map((column) => resultsOf(column, addresses));
  const details = (['skip', 'fail'] as const).flatMap((status) =>
    opened
      .flat()
      .filter((result) => result.status === status)
      .map(
        (r) => `${paint(COLOURS[status], status)} ${printable(`${r.case} on ${r.backend}\n${indent(r.reason, 2)}`)}`,
      ),
  );
  const absent = columns
    .flatMap(({ missing }) => missing ?? [])
    .map(
      (r) =>
        `${r.backend} is ${paint(COLOURS[r.status], 'not available')}: ${printable(whyMissing(r.backend, r.reason))}`,
    );
  const totals = table(opened.map((all) => [printable(all[0]!.backend), printable(all[0]!.device), tally(all)]));
  const summary = [details.join('\n'), absent.join('\n'), totals].filter(Boolean).join('\n\n');
  return opened.length > 0 ? `\n${summary}` : summary;
}
