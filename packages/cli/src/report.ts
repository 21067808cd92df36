/** The results of `lockstep conform`, for people. */
import type { Result } from '@lockstep-gpu/conformance';
import { indent, paint, table } from './terminal.ts';

/** One backend's results; or, if it did not open, the one result that says why. */
export interface Column {
  readonly results: readonly Result[];
  readonly opened: boolean;
}

const COLOURS = { pass: 'green', fail: 'red', skip: 'yellow' } as const;
const STATUSES = ['fail', 'skip', 'pass'] as const;
/** Up to this many cases get a row each. */
const FULL_TABLE_ROWS = 60;

function tally(results: readonly Result[]): string {
  const counts = STATUSES.map((status) => [status, results.filter((r) => r.status === status).length] as const);
  return counts
    .filter(([, count]) => count > 0)
    .map(([status, count]) => paint(COLOURS[status], results.length === 1 ? status : `${count} ${status}`))
    .join(', ');
}

/** `ops/add/i32` belongs with `ops/*` of its type, since there are many operations; other cases with their siblings. */
function familyOf(address: string): string {
  const [first, second, third] = address.split('/');
  if (third === undefined) return `${first}/*`;
  return first === 'ops' ? `ops/*/${third}` : `${first}/${second}/*`;
}

function grid(columns: readonly Column[], verbose: boolean): string {
  const { results: cases } = columns[0]!;
  const rows = new Map<string, number[]>();
  for (const [index, result] of cases.entries()) {
    const label = verbose || cases.length <= FULL_TABLE_ROWS ? result.case : familyOf(result.case);
    rows.set(label, [...(rows.get(label) ?? []), index]);
  }
  return table([
    ['case', ...columns.map(({ results }) => results[0]!.backend)].map((heading) => paint('bold', heading)),
    ...[...rows].map(([label, indices]) => [
      label,
      ...columns.map(({ results }) => tally(indices.map((index) => results[index]!))),
    ]),
  ]);
}

export function formatReport(columns: readonly Column[], verbose: boolean): string {
  const opened = columns.filter((column) => column.opened);
  const details = opened
    .flatMap(({ results }) => results.filter(({ status }) => status !== 'pass'))
    .map((r) => `${paint(COLOURS[r.status], r.status)} ${r.case} on ${r.backend}\n${indent(r.reason, 2)}`);
  const missing = columns
    .filter((column) => !column.opened)
    .map(({ results: [r] }) => `${r!.backend} is ${paint(COLOURS[r!.status], 'not available')}: ${r!.reason}`);
  const totals = table(opened.map(({ results }) => [results[0]!.backend, results[0]!.device, tally(results)]));
  const sections = [opened.length > 0 && grid(opened, verbose), details.join('\n'), missing.join('\n'), totals];
  return sections.filter(Boolean).join('\n\n');
}
