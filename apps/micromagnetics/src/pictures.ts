/** The plot of ⟨m⟩ and the picture of the field, as SVG. */
import type { Device, Dim3 } from '@lockstep-gpu/core';
import { resize } from '@lockstep-gpu/kernels';
import * as Plot from '@observablehq/plot';
import { hsl } from 'd3-color';
import { parseHTML } from 'linkedom';
import { PNG } from 'pngjs';
import type { State } from './simulation.ts';

const WIDTH = 900;
const MARGIN = 50;

function svgOf(options: Plot.PlotOptions): string {
  const { document } = parseHTML('<html></html>');
  const style = { background: 'white', fontSize: '13px' };
  const svg = Plot.plot({ document, width: WIDTH, margin: MARGIN, style, ...options });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  return svg.outerHTML;
}

export const rowsOf = ({ problem, table }: State) =>
  Array.from({ length: table.length / 3 }, (_, row) => {
    const [mx, my, mz] = table.subarray(3 * row, 3 * row + 3) as unknown as Dim3;
    return { t: (problem.duration * row) / problem.samples, mx, my, mz };
  });

export function plotMeans(state: State): string {
  const points = rowsOf(state).flatMap(({ t, ...means }) =>
    Object.entries(means).map(([name, value]) => ({ ns: t * 1e9, name: `⟨${name}⟩`, value })),
  );
  const names = [...new Set(points.map(({ name }) => name))];
  return svgOf({
    height: 450,
    x: { label: 't (ns)', domain: [0, state.problem.duration * 1e9] },
    y: { label: '⟨m⟩', domain: [-1, 1], grid: true },
    color: { range: ['#d55e00', '#009e73', '#0072b2'] },
    marks: [
      Plot.line(points, { x: 'ns', y: 'value', z: 'name', stroke: 'name' }),
      names.map((name, k) =>
        Plot.text([name], { fill: () => name, frameAnchor: 'top-right', dx: 50 * (k - 2), dy: -25 }),
      ),
    ],
  });
}

/** The direction in the plane is the hue; up is white and down is black. */
function colourOf(x: number, y: number, z: number): number[] {
  const { r, g, b } = hsl((Math.atan2(y, x) * 180) / Math.PI, Math.min(Math.hypot(x, y), 1), (1 + z) / 2).rgb();
  return [r, g, b, 255];
}

/** In pixels. */
const ARROW_PITCH = 24;

/** The magnetisation from above, averaged through the thickness. */
export async function pictureField(device: Device, { problem: { cells, size }, m }: State): Promise<string> {
  const [right, top] = [size[0] * 1e9, size[1] * 1e9];
  const zoom = (WIDTH - 2 * MARGIN) / Math.max(right, top);
  /** The field on a grid no finer than `pitch` pixels, from the bottom row up. */
  const sample = async (pitch: number) => {
    const [width, height] = [right, top].map((side, axis) => Math.min(Math.ceil((side * zoom) / pitch), cells[axis]!));
    const [columns, rows] = [width!, height!];
    const values = await device.scope(() =>
      resize(device.upload(m), { shape: cells, size: [columns, rows, 1], components: 3 }).read(),
    );
    const vectors = Array.from({ length: columns * rows }, (_, i) => {
      const [x, y, z] = [0, 1, 2].map((c) => values[c * columns * rows + i]!) as unknown as Dim3;
      return { column: i % columns, row: Math.floor(i / columns), x, y, z };
    });
    return { columns, rows, vectors };
  };
  const [fine, coarse] = [await sample(1), await sample(ARROW_PITCH)];
  const png = new PNG({ width: fine.columns, height: fine.rows });
  for (const { column, row, x, y, z } of fine.vectors) {
    png.data.set(colourOf(x, y, z), 4 * ((fine.rows - 1 - row) * fine.columns + column));
  }
  const src = `data:image/png;base64,${PNG.sync.write(png).toString('base64')}`;
  const [width, height] = [right * zoom, top * zoom];
  return svgOf({
    width: width + 2 * MARGIN,
    height: height + 2 * MARGIN,
    x: { label: 'x (nm)', domain: [0, right] },
    y: { label: 'y (nm)', domain: [0, top] },
    length: { domain: [0, 1], range: [0, 0.75 * ARROW_PITCH] },
    marks: [
      Plot.image([[right / 2, top / 2]], { src, width, height, preserveAspectRatio: 'none' }),
      Plot.vector(coarse.vectors, {
        x: ({ column }) => ((column + 0.5) * right) / coarse.columns,
        y: ({ row }) => ((row + 0.5) * top) / coarse.rows,
        rotate: ({ x, y }) => (Math.atan2(x, y) * 180) / Math.PI,
        length: ({ x, y }) => Math.hypot(x, y),
        stroke: 'black',
      }),
    ],
  });
}
