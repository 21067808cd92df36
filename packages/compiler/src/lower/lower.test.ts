import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Builder } from '../ir/builder.ts';
import { foldOp, operandType } from '../ir/ops.ts';
import { constant, sizeOf } from '../ir/scalars.ts';
import { validate } from '../ir/validate.ts';
import { visit } from '../ir/walk.ts';
import { addBoundsChecks } from './bounds.ts';
import { countedLoop, int, uint, wordAt } from './emit.ts';
import { genericSpecialization, lower, specializableWords } from './index.ts';
import { guardIntegers } from './integer-guards.ts';
import { ensureUniformity } from './uniformity.ts';

const [OUT, IN, TILE] = [0, 1, 2];
const PARAMETER = 10;
const FEATURES = {
  f64: true,
  i64: true,
  narrowStorage: true,
  floatAtomicAdd: true,
  subgroupSize: 32,
  ieeeF32: true,
  zeroedSharedMemory: true,
  calls: true,
  nativeOps: ['mulHi.u32', 'mulHi.i32'],
};

function kernelOf(build, { elementSize = 4, ...more } = {}) {
  const b = new Builder(3);
  const body = b.collect(() => build(b, b.builtin('localId', 0)));
  const memories = [
    { id: OUT, name: 'out', space: 'buffer', elementSize, writable: true, align: 16, lengthWord: 8 },
    { id: IN, name: 'in', space: 'buffer', elementSize, writable: false, align: 16, lengthWord: 9 },
    { id: TILE, name: 'tile', space: 'shared', elementSize: 4, length: 64 },
  ];
  const fixed = { name: 'k', groupSize: [64, 1, 1], subgroupSize: 32, occupancy: 0, argumentWords: 12, sources: [] };
  return { ...fixed, checked: true, functions: [], memories, body, nextId: b.nextId, ...more };
}

function lowered(kernel, specialization = {}, features = {}) {
  const result = lower(kernel, { ...FEATURES, ...features }, { ...genericSpecialization(kernel), ...specialization });
  validate(result.kernel);
  ensureUniformity(result.kernel);
  return result;
}

function all(kernel, test) {
  const found = [];
  visit(kernel.body, (s) => test(s) && found.push(s));
  return found;
}

/** Runs the arithmetic of straight-line code, and gives the means to read its registers. */
function evaluate(kernel, words) {
  const registers = new Map();
  const read = (value) => (value.kind === 'constant' ? value.value : registers.get(value.id));
  for (const s of kernel.body) {
    if (s.kind === 'argument') registers.set(s.result.id, words[s.word]);
    if (s.kind !== 'op') continue;
    registers.set(s.result.id, foldOp(s.op, s.args.map(read), operandType(s.op, s.args), s.result.type));
  }
  return read;
}

const read = (b, memory, index) => b.load(wordAt(memory, index), 'i32')[0];
const write = (b, index, value) => b.store(wordAt(OUT, index), 'i32', [value]);
const barrier = (b) => b.emit({ kind: 'barrier', scope: 'all' });
const positive = (b, value) => b.op('lt', int(0), value);
const parameter = (b) => b.argument(PARAMETER, 'i32');

describe('bounds checks', () => {
  test('hold exactly when every byte is in range', () => {
    const near = (...centres) => fc.tuple(fc.constantFrom(...centres), fc.integer({ min: 0, max: 24 }));
    const access = fc.record({
      type: fc.constantFrom('u8', 'u16', 'f32', 'f64'),
      lanes: fc.constantFrom(1, 2, 4),
      elementSize: fc.constantFrom(1, 2, 4, 8, 12),
      stride: fc.nat(6),
      offset: fc.oneof(fc.integer({ min: -9, max: 9 }), fc.constantFrom(2 ** 26, -(2 ** 26), 2 ** 33)),
      index: near(-12, -(2 ** 31), 2 ** 31 - 25, 2 ** 26 - 12, 2 ** 30 - 12).map(([a, b]) => a + b),
      length: near(0, 2 ** 31 - 25).map(([a, b]) => a + b),
    });
    fc.assert(
      fc.property(access, ({ type, lanes, elementSize, stride, offset, index, length }) => {
        const size = sizeOf(type);
        const address = (b) => ({ memory: IN, index: parameter(b), stride: stride * size, offset: offset * size });
        const kernel = addBoundsChecks(kernelOf((b) => b.load(address(b), type, lanes), { elementSize }));
        const value = evaluate(kernel, { 9: length, [PARAMETER]: index });
        const first = (index * stride + offset) * size;
        const expected = first >= 0 && first + lanes * size <= length * elementSize;
        expect([value(kernel.body.at(-2).condition), value(kernel.body.at(-1).guard)]).toEqual([expected, expected]);
      }),
      { seed: 1, numRuns: 8000 },
    );
  });

  const outline = ({ kernel }) =>
    kernel.body
      .flatMap((s) => (['if', 'load', 'store'].includes(s.kind) ? s.kind + (s.guard ? '?' : '') : []))
      .join(' ');

  test('of straight-line code take one branch, ahead of unguarded accesses', () => {
    const stencil = kernelOf((b, i) => {
      let sum = int(0);
      for (const step of [-7, -1, 1, 7]) sum = b.op('add', sum, read(b, IN, b.op('add', i, int(step))));
      write(b, i, sum);
    });
    expect(outline(lowered(stencil))).toBe('if load load load load store');
  });

  test('that wait for a load leave the loads together', () => {
    const gather = kernelOf((b, i) => {
      const [x, y] = [i, b.op('add', i, parameter(b))].map((index) => read(b, IN, read(b, IN, index)));
      write(b, i, b.op('add', x, y));
    });
    expect(outline(lowered(gather))).toBe('if load load? load? load? store? if');
  });

  test('in short branches join the others', () => {
    const edges = kernelOf((b, i) => {
      const sum = b.declare(read(b, IN, i));
      b.if(positive(b, i), () => b.set(sum, b.op('add', b.get(sum), read(b, IN, b.op('sub', i, parameter(b))))));
      write(b, i, b.get(sum));
    });
    expect(all(lowered(edges).kernel, (s) => s.kind === 'atomic')).toHaveLength(1);
  });

  test('keep their guards, and end no thread, where there is a barrier', () => {
    const { kernel, reports } = lowered(
      kernelOf((b, i) => {
        write(b, i, read(b, IN, i));
        barrier(b);
      }),
    );
    expect(outline({ kernel })).toBe('if load? store?');
    expect(all(kernel, (s) => s.kind === 'return')).toEqual([]);
    expect(reports).toMatchObject({ canFail: true, canLog: false });
    expect(kernel.memories.findLast((memory) => memory.space === 'buffer').name).toBe('reports');
  });

  test('are absent from an unchecked kernel', () => {
    expect(lowered(kernelOf((b, i) => write(b, i, i), { checked: false })).reports).toBeUndefined();
  });
});

describe('uniformity', () => {
  const exit = (b) => b.emit({ kind: 'return', values: [] });
  const under = (b, value) => b.if(positive(b, value), () => barrier(b));
  const leaveIf = (b, value, label) => b.if(positive(b, value), () => b.break(label));
  const then = (b, ...steps) => steps.forEach((step) => void step(b));

  test.each([
    ['an argument', (b) => under(b, parameter(b))],
    ['the group id', (b) => under(b, b.builtin('groupId', 0))],
    ['an id along an axis one thread long', (b) => under(b, b.builtin('localId', 1))],
    ['an input at a uniform index', (b) => under(b, read(b, IN, parameter(b)))],
    ['a uniform early return', (b) => then(b, () => b.if(positive(b, parameter(b)), () => exit(b)), barrier)],
    ['the end of a divergent loop', (b, i) => then(b, () => countedLoop(b, i, 99, 64, (j) => write(b, j, j)), barrier)],
    [
      'a loop with a divergent continue',
      (b, i) =>
        countedLoop(b, int(0), 9, 1, () => then(b, barrier, () => b.labelled('block', (l) => leaveIf(b, i, l)))),
    ],
    [
      'a variable that was overwritten',
      (b, i) => {
        const x = b.declare(i);
        b.set(x, parameter(b));
        under(b, b.get(x));
      },
    ],
  ])('accepts %s', (_, build) => void lowered(kernelOf(build)));

  test.each([
    ["the thread's id", (b, i) => under(b, i)],
    ["the thread's id", (b, i) => under(b, read(b, IN, i))],
    ['a read of the writable buffer "out"', (b) => under(b, read(b, OUT, int(0)))],
    ['a read of the shared array "tile"', (b) => under(b, read(b, TILE, int(0)))],
    ['leave early', (b, i) => then(b, () => b.if(positive(b, i), () => exit(b)), barrier)],
    ['leave early', (b, i) => b.labelled('loop', (l) => then(b, barrier, () => leaveIf(b, i, l)))],
    ['leave early', (b, i) => b.labelled('block', (l) => then(b, () => leaveIf(b, i, l), barrier))],
    [
      "the thread's id",
      (b, i) => {
        const x = b.declare(int(0));
        b.if(positive(b, i), () => b.set(x, int(1)));
        under(b, b.get(x));
      },
    ],
    [
      "the thread's id",
      (b, i) => {
        const x = b.declare(int(0));
        countedLoop(b, int(0), 9, 1, () =>
          then(
            b,
            () => under(b, b.get(x)),
            () => b.set(x, i),
          ),
        );
      },
    ],
    [
      "the thread's id",
      (b, i) => {
        const x = b.declare(int(0));
        b.labelled('block', (l) =>
          then(
            b,
            () => leaveIf(b, parameter(b), l),
            () => b.set(x, i),
            () => leaveIf(b, parameter(b), l),
            () => b.set(x, int(1)),
          ),
        );
        under(b, b.get(x));
      },
    ],
  ])('refusal %# mentions %s', (cause, build) => {
    expect(() => lowered(kernelOf(build))).toThrow(cause);
  });

  test('an input that shares its allocation with an output is broadcast', () => {
    const kernel = kernelOf((b) => under(b, read(b, IN, int(0))), { checked: false });
    const uniformLoads = (aliasGroup) =>
      all(lowered(kernel, { buffers: [0, 1].map(() => ({ align: 4, aliasGroup })) }).kernel, (s) => s.uniform);
    expect([uniformLoads(undefined).length, uniformLoads(0).length]).toEqual([0, 1]);
  });
});

describe('wide accesses', () => {
  const copy = (type, offset) =>
    kernelOf(
      (b, i) => {
        const index = b.op('mul', i, parameter(b));
        const address = (memory) => ({ memory, index, stride: sizeOf(type), offset: offset * sizeOf(type) });
        b.store(address(OUT), type, b.load(address(IN), type, 4));
      },
      { checked: false, elementSize: sizeOf(type) },
    );

  test.each([
    ['f32', 0, 16, [PARAMETER], [4]],
    ['f32', 0, 16, [], [1, 1, 1, 1]],
    ['f32', 0, 8, [PARAMETER], [2, 2]],
    ['f32', 1, 16, [PARAMETER], [1, 2, 1]],
    ['f64', 0, 16, [PARAMETER], [2, 2]],
    ['u8', 0, 16, [PARAMETER], [1]],
    ['u8', 2, 16, [PARAMETER], [1, 1, 1, 1]],
    ['i16', 0, 16, [PARAMETER], [2]],
  ])('%s at +%i, aligned to %i, with multiples of four %j', (type, offset, align, multiplesOfFour, lanes) => {
    const { kernel } = lowered(copy(type, offset), { buffers: [{ align }, { align }], multiplesOfFour });
    expect(all(kernel, (s) => s.kind === 'load').map((s) => s.results.length)).toEqual(lanes);
    expect(all(kernel, (s) => s.kind === 'store').map((s) => s.values.length)).toEqual(lanes);
  });

  test('only the words behind their indices are specializable', () => {
    expect(specializableWords(copy('f32', 0))).toEqual([PARAMETER]);
    expect(specializableWords(kernelOf((b) => read(b, IN, parameter(b))))).toEqual([]);
  });

  test.each([
    ['could not align', (b) => b.op('add', parameter(b), int(1))],
    ['need not align', (b) => b.op('mul', parameter(b), int(16))],
  ])('a word that %s its part of an index is not specializable', (_, part) => {
    const load = (b) => b.load(wordAt(IN, b.op('mul', part(b), b.argument(11, 'i32'))), 'u32', 4);
    expect(specializableWords(kernelOf(load))).not.toContain(PARAMETER);
  });
});

test('an unchecked memory is neither checked nor cleared', () => {
  const kernel = kernelOf((b, i) => b.store(wordAt(OUT, i), 'u32', b.load(wordAt(TILE, parameter(b)), 'u32')));
  const memories = kernel.memories.map((memory) => ({ ...memory, unchecked: true }));
  const result = lowered({ ...kernel, memories }, {}, { zeroedSharedMemory: false });
  expect(result.reports).toBeUndefined();
  expect(all(result.kernel, (s) => s.kind === 'barrier')).toEqual([]);
});

describe('integer guards', () => {
  test.each(['i32', 'u32'].flatMap((type) => ['div', 'rem', 'shl', 'shr'].map((op) => [op, type])))(
    '%s of %s keeps its result, and never sees an operand that devices disagree on',
    (op, type) => {
      const isShift = op.startsWith('sh');
      const second = isShift ? 'u32' : type;
      const kernel = guardIntegers(kernelOf((b) => b.op(op, b.argument(10, type), b.argument(11, second))));
      const guarded = kernel.body.at(-1);
      const edges = (as) => [0, 1, -1, 7, 32, 33, 2 ** 31, 2 ** 31 - 1].map((n) => constant(as, n).value);
      for (const [x, y] of edges(type).flatMap((x) => edges(second).map((y) => [x, y]))) {
        const value = evaluate(kernel, { 10: x, 11: y });
        const seen = value(guarded.args[1]);
        expect(isShift ? seen < 32 : seen !== 0 && !(x === -(2 ** 31) && seen === -1)).toBe(true);
        expect(value(guarded.result)).toBe(foldOp(op, [x, y], type, type));
      }
    },
  );

  test('are left out where the operand is known to be safe', () => {
    const kernel = kernelOf((b, i) => {
      b.op('div', parameter(b), int(7));
      b.op('div', parameter(b), b.op('add', i, int(1)));
      b.op('shl', parameter(b), b.op('and', b.argument(11, 'u32'), uint(15)));
    });
    expect(guardIntegers(kernel).body.length).toBe(kernel.body.length);
  });
});
