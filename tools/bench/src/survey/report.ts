import { median } from '@lockstep-gpu/benchmarks';
import { markdownTable } from '../table.ts';
import type { Measurement } from './trial.ts';

const WORST = 3;
const SMALL_BELOW = 10_000;

const gapOf = ({ milliseconds, floor }: Measurement) => milliseconds / floor;
const formatGap = (gap: number) => `${gap.toFixed(1)}×`;
const formatTime = (ms: number) =>
  ms < 1 ? `${Number((1000 * ms).toPrecision(3))} µs` : `${Number(ms.toPrecision(3))} ms`;

/** The measurements of each backend, the worst first. */
const byBackend = (all: readonly Measurement[]) =>
  [...new Set(all.map(({ backend }) => backend))].map((backend) => ({
    backend,
    own: all.filter((each) => each.backend === backend).sort((a, b) => gapOf(b) - gapOf(a)),
  }));

export function formatSummary(all: readonly Measurement[]): string {
  const lines = byBackend(all).flatMap(({ backend, own }) =>
    [true, false].map((isSmall) => {
      const rows = own.filter(({ length }) => length < SMALL_BELOW === isSmall);
      const worst = rows.slice(0, WORST).map((each) => `${each.row} ${formatGap(gapOf(each))}`);
      const near = rows.filter((each) => gapOf(each) <= 3).length;
      const size = Math.max(...rows.map(({ length }) => length)).toLocaleString('en');
      return [backend, size, formatGap(median(rows.map(gapOf))), `${near} of ${rows.length}`, worst.join(', ')];
    }),
  );
  return markdownTable(['Backend', 'Elements', 'Median gap', 'Within 3×', 'Widest gaps'], lines);
}

export function formatAll(all: readonly Measurement[]): string {
  const tables = byBackend(all).map(({ backend, own }) => {
    const lines = own.map((each) => [
      each.row,
      each.length.toLocaleString('en'),
      formatTime(each.milliseconds),
      `${formatTime(each.floor)}, ${each.bound}`,
      formatGap(gapOf(each)),
    ]);
    return `## ${backend}\n\n${markdownTable(['Operation', 'Elements', 'Time', 'Floor', 'Gap'], lines)}`;
  });
  return tables.join('\n\n');
}
