import { f32, i32, openDevice } from '@lockstep-gpu/core';
import { sanitizer } from '@lockstep-gpu/cpu';
import { afterAll } from 'vitest';
import { importOpenCL } from '../src/index.ts';

export const device = await openDevice(sanitizer);
afterAll(() => device.close());

/**
 * Runs `body` in one group and gives `out`. It sees `in`, which holds 0, 1, 2, …, and the run-time values `one` and
 * `half_`, so that not everything folds.
 */
export async function run(body, { before = '', length = 1, threads = 1, type = i32, ...options } = {}) {
  const params = `global ${type === f32 ? 'float' : 'int'}* out, global const int* in, int one, float half_`;
  const { main } = importOpenCL(`${before}\nkernel void main(${params}) {\n${body}\n}`, options);
  const out = device.alloc(type, length);
  const numbers = device.upload(Int32Array.from({ length: 256 }, (_, i) => i));
  device.launch(main, { out, in: numbers, one: 1, half_: 0.5 }, { groups: 1, groupSize: threads });
  return [...(await out.read())];
}

/** The values of some expressions, after `setup`. */
export const evaluate = (expressions, { setup = '', ...options } = {}) =>
  run(`${setup}\n${expressions.map((e, i) => `out[${i}] = (${e});`).join('\n')}`, {
    length: expressions.length,
    ...options,
  });
