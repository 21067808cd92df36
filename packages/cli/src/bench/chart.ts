import * as Plot from '@observablehq/plot';
import { document, element, headingRow, page } from '../page.ts';
import { printable } from '../terminal.ts';
import { aboutOf, figureOf, type Machine, type Measurement, sharesOf, sizeOf } from './results.ts';

type Rows = readonly (readonly Measurement[])[];

const COLOURS = ['#009e73', '#d55e00', '#0072b2', '#888888', '#cc79a7', '#e69f00'];
const LINE = 20;

function plot(machines: readonly Machine[], rows: Rows): Element {
  const bars = rows.flatMap((row) =>
    sharesOf(row).map((share, place) => ({ share, place, workload: row[0]!.workload, text: figureOf(row[place]!) })),
  );
  const names = machines.map(({ backend }) => printable(backend));
  const marginTop = LINE * (machines.length + 3);
  const heading = (line: number, text: string, style: Plot.TextOptions) =>
    Plot.text([text], {
      frameAnchor: 'top-left',
      facet: 'super',
      dy: LINE * (line + 0.7) - marginTop,
      dx: -185,
      ...style,
    });
  const svg = Plot.plot({
    document,
    width: 860,
    height: marginTop + LINE * (rows.length * (machines.length + 0.8) + 0.5),
    marginTop,
    marginLeft: 200,
    marginRight: 110,
    marginBottom: 10,
    style: { background: 'white', color: 'black', fontSize: '13px' },
    x: { axis: null, domain: [0, 1] },
    y: { label: null, tickSize: 0, tickFormat: (place: number) => names[place], type: 'band', padding: 0.15 },
    fy: { axis: null, domain: rows.map(([first]) => first!.workload), padding: 0.8 / (machines.length + 0.8) },
    color: { type: 'categorical', range: COLOURS },
    marks: [
      heading(0, 'Speed as a share of the fastest backend: longer is faster', { fontWeight: 'bold' }),
      machines.map(({ device }, i) => heading(i + 1, `${names[i]}: ${printable(device)}`, { fill: COLOURS[i] })),
      Plot.axisFy({ anchor: 'left', label: null, tickSize: 0, textAnchor: 'start', dx: -176, fontWeight: 'bold' }),
      Plot.barX(bars, { x: 'share', y: 'place', fy: 'workload', fill: 'place' }),
      Plot.ruleX([0]),
      Plot.text(bars, { x: 'share', y: 'place', fy: 'workload', text: 'text', textAnchor: 'start', dx: 6 }),
    ],
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  return svg;
}

export const formatSvg = (machines: readonly Machine[], rows: Rows): string => `${plot(machines, rows).outerHTML}\n`;

export function formatHtml(machines: readonly Machine[], rows: Rows): string {
  const cell = (each: Measurement) =>
    each.status === 'pass'
      ? element('td', {}, figureOf(each), element('br', {}), element('small', {}, sizeOf(each)))
      : element('td', { class: 'fail' }, each.reason);
  const line = (row: readonly Measurement[]) =>
    element(
      'tr',
      {},
      element('td', {}, row[0]!.workload, element('br', {}), element('small', {}, aboutOf(row))),
      row.map(cell),
    );
  return page('Lockstep benchmark', [
    plot(machines, rows),
    element('h2', {}, 'Figures and sizes'),
    element(
      'table',
      {},
      headingRow(['Workload', ...machines.map(({ backend }) => backend)]),
      element('tbody', {}, rows.map(line)),
    ),
    element('h2', {}, 'Drivers'),
    element(
      'ul',
      {},
      machines.map(({ backend, driver }) => element('li', {}, `${backend}: ${driver}`)),
    ),
  ]);
}
