import { expect, test } from 'vitest';
import { run } from '../../test/opencl.ts';
import { importOpenCL } from '../index.ts';

test('threads may return before a barrier', async () => {
  const body = `local int tile[8];
    int t = get_local_id(0);
    if (t % 2 == 0) return;
    tile[t] = t;
    for (int i = 0; i < 3 * one; i++) {
      barrier(CLK_LOCAL_MEM_FENCE);
      int next = tile[(t + 2) % 8];
      barrier(CLK_LOCAL_MEM_FENCE);
      tile[t] = next;
    }
    out[t] = tile[t];`;
  expect(await run(body, { length: 8, threads: 8 })).toEqual([0, 7, 0, 1, 0, 3, 0, 5]);
});

test('a loop may end on a flag in shared memory', async () => {
  const body = `local int done;
    if (get_local_id(0) == 0) done = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (!done) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (++out[get_local_id(0)] == 5 && get_local_id(0) == 3) done = 1;
      barrier(CLK_LOCAL_MEM_FENCE);
    }`;
  expect(await run(body, { length: 4, threads: 4 })).toEqual([5, 5, 5, 5]);
});

test('a loop that no thread enters is not run', async () => {
  const body =
    'if (get_local_id(0) < in[0]) for (int i = 0; i < 9; i += in[0]) barrier(CLK_LOCAL_MEM_FENCE); out[get_local_id(0)] = 1;';
  expect(await run(body, { length: 2, threads: 2 })).toEqual([1, 1]);
});

test('barriers that are provably uniform cost nothing more', () => {
  const { k } = importOpenCL(`kernel void k(global int* out, global int* n) {
    for (int i = 0; i < *n; i++) { if (get_local_id(0) < i) out[i]++; barrier(CLK_GLOBAL_MEM_FENCE); }
    if (get_local_id(0) > 0) return;
  }`);
  const ir = k.translate({ groupSize: [4, 1, 1], subgroupSize: 4, occupancy: 0, box: {}, absent: [] });
  expect(JSON.stringify(ir.body).match(/"barrier"|"guard"/g)).toEqual(['"barrier"']);
});

/** Control flow that is both C and JavaScript. Each thread hashes its path into `h`. */
function randomProgram(seed) {
  const below = (n) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * n);
  };
  const condition = (counter) =>
    `(${['t', 'h', 'one', counter, counter][below(5)]} + ${below(4)}) % ${2 + below(3)} == 0`;
  const block = (depth, counter) => Array.from({ length: 1 + below(3) }, () => statement(depth, counter)).join(' ');
  const statement = (depth, counter) => {
    const choice = below(depth < 4 ? 9 : 5);
    const i = `i${depth}`;
    if (choice < 2) return `out[t] = h = (h * 31 + ${below(99)} + ${counter}) % 65521;`;
    if (choice < 4) return 'barrier(1);';
    if (choice < 5)
      return `if (${condition(counter)}) ${counter === 'one' ? 'return' : ['break', 'continue', 'return'][below(3)]};`;
    if (choice < 7)
      return `if (${condition(counter)}) { ${block(depth + 1, counter)} } else { ${block(depth + 1, counter)} }`;
    return `for (int ${i} = 0; ${i} < ${['t % 3', 'one + 2'][below(2)]}; ${i}++) { ${block(depth + 1, i)} }`;
  };
  return `int h = t; ${block(0, 'one')} ${block(0, 'one')} barrier(1); out[t] += 1;`;
}

test('whichever way threads part around barriers, each follows its own path', async () => {
  for (let seed = 1; seed <= 60; seed++) {
    const program = randomProgram(seed * 7919);
    const expected = Array(6).fill(0);
    const thread = new Function('out', 't', 'one', 'barrier', program.replaceAll('int ', 'let '));
    for (const t of expected.keys()) thread(expected, t, 1, () => {});
    expect(await run(`int t = get_local_id(0); ${program}`, { length: 6, threads: 6 }), program).toEqual(expected);
  }
});
