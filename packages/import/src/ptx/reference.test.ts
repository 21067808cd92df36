/** The reference kernels are other people's files, kept beside the repository. */
import { existsSync, readFileSync } from 'node:fs';
import { f32, f64 } from '@lockstep-gpu/core';
import { cpu, sanitizer } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';
import { describe, expect, test } from 'vitest';
import { deviceOrSkip } from '../../test/native-device.ts';
import { importPtx } from './import.ts';

const folder = new URL('../../../../../shared/reference-kernels/', import.meta.url);
const load = (file: string, params) => importPtx(readFileSync(new URL(file, folder), 'utf8'), { file, params });
const numbers = (length: number, seed: number) => Array.from({ length }, (_, i) => 9 * Math.sin(seed + i * i));

for (const [name, backend] of Object.entries({ cpu, sanitizer, opencl, webgpu, cuda })) {
  const device = existsSync(folder) ? await deviceOrSkip(backend) : undefined;
  describe.skipIf(!device)(`../shared/reference-kernels on ${name}`, () => {
    test.each([20, 30, 35, 50, 52, 53])('mul for sm_%i', async (sm) => {
      const { mul } = load(`mul_sm${sm}.ptx`, { mul: ['dst', 'a', 'b', 'n'] });
      const [a, b] = [1, 2].map((seed) => Float32Array.from(numbers(333, seed)));
      const dst = device.alloc(f32, 333);
      device.launch(mul, { dst, a: device.upload(a), b: device.upload(b), n: 333 }, { groups: [3, 2], groupSize: 64 });
      expect(await dst.read()).toEqual(a.map((x, i) => x * b[i]));
    });

    test('crop', async () => {
      const { crop } = load('crop_sm50.ptx', { crop: 'dst dx dy dz src sx sy sz ox oy oz'.split(' ') });
      const src = Float32Array.from(numbers(9 * 7 * 5, 3));
      const dst = device.alloc(f32, 5 * 3 * 2);
      const box = { dx: 5, dy: 3, dz: 2, sx: 9, sy: 7, sz: 5, ox: 3, oy: 2, oz: 1 };
      device.launch(crop, { dst, src: device.upload(src), ...box }, { groups: [2, 1, 2], groupSize: [4, 4, 1] });
      const cell = (i: number) => src[((Math.floor(i / 15) + 1) * 7 + (Math.floor(i / 5) % 3) + 2) * 9 + (i % 5) + 3];
      expect(await dst.read()).toEqual(Float32Array.from({ length: 30 }, (_, i) => cell(i)));
    });

    test('matrixMulTrans, bit for bit', async () => {
      const names = ['c', 'a', 'b', 'k', 'groupX', 'groupY', 'n', 'cells'];
      const { matrixMulTrans } = load('matrixMulTrans_sm30.ptx', { matrixMulTrans: names });
      const [m, n, k] = [11, 13, 37];
      const [a, b] = [Float64Array.from(numbers(m * k, 4)), Float64Array.from(numbers(n * k, 5))];
      const c = device.alloc(f64, m * n);
      const args = { c, a: device.upload(a), b: device.upload(b), k, groupX: 8, groupY: 4, n, cells: m * n };
      device.launch(matrixMulTrans, args, { groups: [2, 3], groupSize: [8, 4] });
      const row = (matrix: Float64Array, i: number) => matrix.subarray(i * k, (i + 1) * k);
      const dot = (i: number) => row(a, Math.floor(i / n)).reduce((sum, x, j) => sum + x * row(b, i % n)[j], 0);
      expect(await c.read()).toEqual(Float64Array.from({ length: m * n }, (_, i) => dot(i)));
    });
  });
}
