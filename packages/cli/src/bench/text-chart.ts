import bars from 'cli-progress';
import { table } from '../table.ts';
import { indent, paint, printable } from '../terminal.ts';
import { aboutOf, figureOf, type Measurement, sharesOf, sizeOf } from './results.ts';

const BAR_WIDTH = 30;
const FIGURE_WIDTH = '1.00 TFLOP/s'.length;
const BAR = { barsize: BAR_WIDTH, barCompleteString: '█'.repeat(BAR_WIDTH), barIncompleteString: '', barGlue: '' };

/** One workload, with a bar for each backend. */
export function drawRow(row: readonly Measurement[]): string {
  const shares = sharesOf(row);
  const lines = row.map((measurement, i) => [
    printable(measurement.backend),
    paint('cyan', shares[i] ? bars.Format.BarFormat(shares[i], BAR).trimEnd() || '▏' : ''),
    measurement.status === 'pass' ? figureOf(measurement) : paint('red', 'failed'),
    paint('dim', sizeOf(measurement)),
  ]);
  const widths = [Math.max(...row.map(({ backend }) => backend.length)), BAR_WIDTH, FIGURE_WIDTH];
  const reasons = row.flatMap((each) => (each.status === 'fail' ? printable(`${each.backend}: ${each.reason}`) : []));
  const body = [table(lines, widths), ...reasons].join('\n');
  return `${paint('bold', row[0]!.workload)}: ${aboutOf(row)}\n${indent(body, 2)}`;
}
