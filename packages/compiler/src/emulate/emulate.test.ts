// What the routines compute is tested where there is a device to run them: in the cpu package.
import { expect, test, vi } from 'vitest';
import { Builder } from '../ir/builder.ts';
import { constant } from '../ir/scalars.ts';
import { validate } from '../ir/validate.ts';
import { contains } from '../ir/walk.ts';
import { eliminateDeadCode, inlineCalls, optimize } from '../optimize/index.ts';
import { emulate } from './index.ts';

vi.mock('../maths/index.ts', async () => {
  const { helper } = await import('../frontend/capture.ts');
  const table = Float32Array.from({ length: 256 }, (_, i) => i * i);
  const lookUp = helper({ uses: () => [table], body: (x) => table[x & 255] });
  return { MATHS_ROUTINES: { sin: lookUp, cos: lookUp } };
});

const BARE = { f64: false, i64: false, ieeeF32: false, calls: true, nativeOps: [] };

/** A kernel that loads a value of `type`, and stores what `build` makes of it. */
function kernelOf(type, build) {
  const b = new Builder(1);
  const body = b.collect(() => {
    const address = { memory: 0, index: b.builtin('localId', 0), stride: 16, offset: 0 };
    const results = [build(b, b.load(address, type)[0])].flat();
    b.store(address, results[0].type, results);
  });
  const memory = { id: 0, name: 'data', space: 'buffer', elementSize: 16, writable: true, lengthWord: 8, align: 16 };
  const shape = { groupSize: [64, 1, 1], subgroupSize: 1, occupancy: 0, checked: false, argumentWords: 9 };
  return { name: 'test', ...shape, memories: [memory], functions: [], body, sources: [], nextId: b.nextId };
}

const namesOf = (kernel) => kernel.functions.map(({ name }) => name);

test('a kernel that needs nothing is returned as it is', () => {
  const plain = kernelOf('f32', (b, x) => b.op('mul', x, x));
  expect(emulate(plain, BARE)).toBe(plain);
  const fused = kernelOf('f64', (b, x) => b.op('fma', x, x, x));
  expect(emulate(fused, { ...BARE, f64: true, i64: true, nativeOps: ['fma.f64'] })).toBe(fused);
});

test('a routine is added once, after the routines that it calls, unless they are native', () => {
  const kernel = kernelOf('u64', (b, x) => b.op('mul', x, b.op('mul', x, x)));
  validate(emulate(kernel, BARE));
  expect(namesOf(emulate(kernel, BARE))).toEqual(['mulHi_u32', 'mul_u64']);
  expect(namesOf(emulate(kernel, { ...BARE, nativeOps: ['mulHi.u32'] }))).toEqual(['mul_u64']);
});

test('routines that use one table share it', () => {
  const kernel = emulate(
    kernelOf('f32', (b, x) => b.op('add', b.op('sin', x), b.op('cos', x))),
    BARE,
  );
  validate(kernel);
  expect(kernel.memories.map(({ space }) => space)).toEqual(['buffer', 'constant']);
});

test('the fast operations fall back on the accurate ones', () => {
  expect(
    namesOf(
      emulate(
        kernelOf('f32', (b, x) => b.op('fastSin', x)),
        BARE,
      ),
    ),
  ).toContain('sin_f32');
});

test('an operation with no routine is refused', () => {
  expect(() =>
    emulate(
      kernelOf('f32', (b, x) => b.op('erf', x)),
      BARE,
    ),
  ).toThrow('in kernel "test": this device has no `erf` on f32');
});

test('moving the words of a 64-bit value takes no operations', () => {
  const kernel = kernelOf('f64', (b, x) => {
    const swapped = b.fromWords(b.toWords(x).reverse(), 'u64');
    return [swapped, b.op('shl', swapped, constant('u32', 32))];
  });
  const [, load, store, ...rest] = eliminateDeadCode(emulate(kernel, BARE)).body;
  const [low, high] = load.results;
  expect(store).toMatchObject({ type: 'u32', values: [high, low, constant('u32', 0), high] });
  expect(rest).toEqual([]);
});

test.each([
  ['add', 2],
  ['mul', 2],
  ['fma', 3],
])('f64 %s has no branch', (op, arity) => {
  const kernel = kernelOf('f64', (b, x) => b.op(op, x, ...Array(arity - 1).fill(b.op('floor', x))));
  const { body } = optimize(inlineCalls(emulate(kernel, BARE)));
  expect(contains(body, ({ kind }) => kind === 'if' || kind === 'loop')).toBe(false);
});
