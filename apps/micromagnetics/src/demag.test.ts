import { f32, openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { expect, onTestFinished, test } from 'vitest';
import { prepareDemag } from './demag.ts';
import { midpointTensor } from './midpoint.ts';
import { newellTensor } from './newell.ts';
import { cellSizeOf, MU0, Problem } from './problem.ts';

const cellsOf = ([nx, ny, nz]) =>
  Array.from({ length: nx * ny * nz }, (_, i) => [i % nx, Math.floor(i / nx) % ny, Math.floor(i / nx / ny)]);

/** Aharoni's closed form (1998) for the demagnetising factor along c of a prism with sides a, b and c. */
function prismFactor(a, b, c) {
  const [abc, ab, bc, ac] = [Math.hypot(a, b, c), Math.hypot(a, b), Math.hypot(b, c), Math.hypot(a, c)];
  const log = (root, side) => Math.log((root - side) / (root + side));
  const sum =
    ((b * b - c * c) / (2 * b * c)) * log(abc, a) +
    ((a * a - c * c) / (2 * a * c)) * log(abc, b) -
    (b / (2 * c)) * log(ab, a) -
    (a / (2 * c)) * log(ab, b) +
    (c / (2 * a)) * log(bc, b) +
    (c / (2 * b)) * log(ac, a) +
    2 * Math.atan((a * b) / (c * abc)) +
    (a ** 3 + b ** 3 - 2 * c ** 3 + (a * a + b * b - 2 * c * c) * abc) / (3 * a * b * c) +
    (c / (a * b)) * (ac + bc) -
    (ab ** 3 + bc ** 3 + ac ** 3) / (3 * a * b * c);
  return sum / Math.PI;
}

test.each([
  { cells: [1, 1, 1], sides: [1, 1, 1] },
  { cells: [5, 4, 3], sides: [1, 2, 3] },
  { cells: [128, 32, 1], sides: [500 / 128, 125 / 32, 3] },
])("the tensor over $cells cells sums to the prism's demagnetising factors", ({ cells, sides }) => {
  const tensorAt = newellTensor(sides);
  const factors = [0, 0, 0];
  for (const offset of cellsOf(cells)) {
    const share = offset.reduce((product, n, axis) => product * (n ? 2 : 1) * (1 - n / cells[axis]), 1);
    const tensor = tensorAt(...offset);
    for (const axis of [0, 1, 2]) factors[axis] += share * tensor[axis];
  }
  const [x, y, z] = cells.map((count, axis) => count * sides[axis]);
  expect(factors).toEqual(
    [prismFactor(y, z, x), prismFactor(z, x, y), prismFactor(x, y, z)].map((n) => expect.closeTo(n, 8)),
  );
});

test('near and far, the tensor is the mean field of point dipoles spread through the cells', () => {
  const sides = [4, 3, 1];
  const tensorAt = newellTensor(sides);
  // Simpson's rule for the triangular spread of the offset between two points.
  const spread = [1, 4, 2, 4, 2, 4, 2, 4, 2, 4, 2, 4, 1].map((weight, k) => [
    k / 6 - 1,
    (weight * (6 - Math.abs(k - 6))) / 108,
  ]);
  for (const scale of [2, 3, 5, 14, 17, 1000]) {
    const offset = [3 * scale, -4 * scale, 5 * scale];
    const expected = [0, 0, 0, 0, 0, 0];
    for (const nodes of cellsOf([13, 13, 13])) {
      const r = nodes.map((node, axis) => (offset[axis] + spread[node][0]) * sides[axis]);
      const weight = nodes.reduce((product, node) => product * spread[node][1], 12 / (4 * Math.PI));
      const length = Math.hypot(...r);
      for (const [k, [a, b]] of ['00', '11', '22', '01', '02', '12'].entries()) {
        expected[k] += (weight * ((a === b ? 1 : 0) - (3 * r[a] * r[b]) / length ** 2)) / length ** 3;
      }
    }
    const errors = [...tensorAt(...offset)].map((value, k) => value - expected[k]);
    expect(Math.hypot(...errors) / Math.hypot(...expected), `at ${offset}`).toBeLessThan(1e-6);
  }
});

test("mumax3's rule comes within a few percent of the closed form", () => {
  const [exact, midpoint] = [newellTensor, midpointTensor].map((make) => make([4, 3, 2]));
  for (const offset of [...cellsOf([3, 2, 2]), [7, -5, 3]]) {
    const expected = [...exact(...offset)];
    const errors = midpoint(...offset).map((value, k) => value - expected[k]);
    expect(Math.hypot(...errors) / Math.hypot(...expected), `at ${offset}`).toBeLessThan(0.02);
  }
});

test.each([[[11, 3, 1]], [[3, 2, 2]]])('the field of %j cells is the direct convolution', async (cells) => {
  const device = await openDevice(cpu);
  onTestFinished(() => device.close());
  const material = { saturation: 8e5, exchange: 0, damping: 0, initial: [1, 0, 0], duration: 1e-9 };
  const problem = Problem.parse({ cells, size: [20e-9, 9e-9, 4e-9], ...material });
  const places = cellsOf(cells);
  const m = Float32Array.from({ length: 3 * places.length }, (_, i) => Math.sin(i * i));
  const field = device.alloc(f32, m.length);
  prepareDemag(device, problem)(device.upload(m), field);

  const tensorAt = newellTensor(cellSizeOf(problem));
  const expected = ['034', '315', '452'].flatMap((row) =>
    places.map((target) => {
      let sum = 0;
      for (const [j, source] of places.entries()) {
        const tensor = tensorAt(...target.map((place, axis) => place - source[axis]));
        for (const c of [0, 1, 2]) sum += tensor[row[c]] * m[c * places.length + j];
      }
      return expect.closeTo(-MU0 * 8e5 * sum, 5);
    }),
  );
  expect([...(await field.read())]).toEqual(expected);
});
