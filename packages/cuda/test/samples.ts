/** Hand-built kernels that between them use everything the PTX printer prints, with the results they must give. */
import {
  bitWidth,
  coerceLiteral,
  constant,
  foldOp,
  INTEGER_RANGE,
  isFloat,
  isInteger,
  OPS,
  reinterpret,
} from '@lockstep-gpu/compiler';
import { at, buffer, buildKernel, bytesOf, i32, reverseKernel, u32 } from '../../native/test/kernels.ts';
import { NATIVE_OPS } from '../src/ptx/ops.ts';

const FLOATS = [0, -0, 1, -2.5, 0.5, 3.5, 65520, 1e-6, 2 ** 31, -(2 ** 40) - 2 ** 20, 2 ** 64 + 2 ** 30, 1e30];
const edgesOf = (type) => {
  if (type === 'bool') return [false, true];
  if (isFloat(type)) return [...FLOATS, Infinity, -Infinity, Number.NaN].map((x) => coerceLiteral(type, x));
  return [0n, 1n, -1n, 7n, 0x3c01n, -1234567890123456n, ...INTEGER_RANGE[type]].map((x) => coerceLiteral(type, x));
};
const combinations = ([type, ...rest]) =>
  type ? edgesOf(type).flatMap((x) => combinations(rest).map((others) => [x, ...others])) : [[]];

/** Whether lowering lets these operands reach a backend. */
function allowed(op, type, resultType, [a, b]) {
  if (isInteger(type) && (op === 'div' || op === 'rem')) return Number(b) !== 0 && Number(b) !== -1;
  if (op === 'shl' || op === 'shr') return b < bitWidth(type);
  if (op !== 'convert' || !isFloat(type) || isFloat(resultType)) return true;
  return a >= INTEGER_RANGE[resultType][0] && a <= INTEGER_RANGE[resultType][1];
}

const bitsType = (type) => (bitWidth(type) === 32 ? 'u32' : 'u64');
const toBits = (type, x) => BigInt(type === 'bool' ? x : reinterpret(x, type, bitsType(type)));
const fromBits = (type, bits) => reinterpret(coerceLiteral(bitsType(type), bits), bitsType(type), type);

/** Every operation on every type, each a function of one row of 64-bit slots. */
export const OPERATIONS = Object.entries(OPS).flatMap(([op, info]) =>
  info.types
    .filter((type) => !info.optional || NATIVE_OPS.includes(`${op}.${type}`))
    .flatMap((type) =>
      [info.result === 'T' ? type : info.result]
        .flat()
        .filter((resultType) => op !== 'bitcast' || bitWidth(resultType) === bitWidth(type))
        .map((resultType) => {
          const params = info.params.map((param) => (param === 'T' ? type : param));
          return { op, type, resultType, params, name: `${op} ${type} to ${resultType}` };
        }),
    ),
);

/** `operands` is `memory`, or `constants` to have the assembler see one row as immediates. */
export function operationKernel(operations, operands = 'memory') {
  return buildKernel([buffer(0), buffer(1, false)], (b, thread) => {
    for (const [n, { op, resultType, params }] of operations.entries()) {
      const row = b.op('add', b.op('mul', thread, i32(operations.length)), i32(n));
      const args = params.map((type, i) => {
        if (operands === 'constants') return constant(type, edgesOf(type)[3] ?? true);
        const [value] = b.load(at(1, row, 24, 8 * i), type === 'bool' ? 'u32' : type);
        return type === 'bool' ? b.op('ne', value, u32(0)) : value;
      });
      const result = b.register(resultType);
      b.emit({ kind: 'op', op, result, args });
      const stored = resultType === 'bool' ? b.toWords(result)[0] : result;
      b.store(at(0, row, 8), stored.type, [stored]);
    }
  });
}

/** Edge operands for `operationKernel(operations)`, and a check of its output against the table's own folding. */
export function operationData(operations) {
  const rows = operations.map(({ op, type, resultType, params }) =>
    combinations(params).filter((args) => allowed(op, type, resultType, args)),
  );
  const threads = Math.ceil(Math.max(...rows.map(({ length }) => length)) / 64) * 64;
  const slots = Array.from({ length: threads }, (_, thread) =>
    operations.map((operation, n) => ({ ...operation, args: rows[n][thread % rows[n].length] })),
  ).flat();
  const input = new BigUint64Array(3 * slots.length);
  for (const [i, { params, args }] of slots.entries()) {
    input.set(
      params.map((type, k) => toBits(type, args[k])),
      3 * i,
    );
  }
  const mismatches = (output: BigUint64Array) => [
    ...new Set(
      slots.flatMap(({ op, type, resultType, args, name }, i) => {
        const expected = foldOp(op, args, type, resultType);
        const actual = resultType === 'bool' ? (output[i] & 1n) === 1n : fromBits(resultType, output[i]);
        return expected === undefined || Object.is(actual, expected) ? [] : [`${name}(${args}) gave ${actual}`];
      }),
    ),
  ];
  return { groups: threads / 64, input: bytesOf(input), outputBytes: 8 * slots.length, mismatches };
}

const THREADS = 48;
const eachThread = (f) => Array.from({ length: THREADS }, (_, thread) => f(thread)).flat();
const scratch = (id, space, length) => ({ id, name: space, space, elementSize: 4, length });
const atomic = (b, address, op, args, more = {}) => {
  const type = args[0]?.type ?? 'u32';
  const result = op === 'store' ? undefined : b.register(type);
  b.emit({ kind: 'atomic', address, type, op, args, result, ...more });
  return result;
};

/** One group of THREADS runs on a buffer that starts as `start`, or as zeros. */
const sample = (memories, build, expected, start = expected.map(() => 0)) => ({
  kernel: buildKernel([buffer(0), ...memories], build, { groupSize: [THREADS, 1, 1], occupancy: 2 }),
  start: Int32Array.from(start),
  expected: Int32Array.from(expected),
});

export const SAMPLES = {
  'guarded wide accesses': sample(
    [],
    (b, thread) => {
      const lanes = b.load(at(0, thread, 16), 'i32', 4, b.op('lt', thread, i32(10)));
      b.store(at(0, thread, 16), 'i32', [lanes[3], lanes[2], lanes[1], i32(-7)], b.op('lt', thread, i32(20)));
      b.store(at(0, thread, 16), 'u64', [constant('u64', 0), constant('u64', 0)], constant('bool', false));
    },
    eachThread((t) => (t < 10 ? [4, 3, 2, -7] : t < 20 ? [0, 0, 0, -7] : [1, 2, 3, 4])),
    eachThread(() => [1, 2, 3, 4]),
  ),
  'narrow accesses': sample(
    [],
    (b, thread) => {
      const values = ['i8', 'u8', 'i16', 'u16'].map((type) => b.load(at(0, thread, 20), type)[0]);
      for (const [i, value] of values.entries()) b.store(at(0, thread, 20, 4 * i + 4), 'i32', [value]);
      b.store(at(0, thread, 20, 1), 'u8', [i32(0x1ab)]);
      b.store(at(0, thread, 20, 2), 'i16', [thread]);
    },
    eachThread((t) => [(t << 16) | 0xabfe, -2, 254, -2, 65534]),
    eachThread(() => [-2, 0, 0, 0, 0]),
  ),
  'tables, local arrays and far offsets': sample(
    [{ ...scratch(1, 'constant', 4), words: [10, 20, 30, 0xffffffff] }, scratch(2, 'local', 4)],
    (b, thread) => {
      b.store(at(2, i32(0)), 'i32', b.load(at(1, i32(0)), 'i32', 4));
      const slot = b.op('and', thread, i32(3));
      const sum = b.op('add', b.load(at(2, slot), 'i32')[0], b.load(at(1, b.op('neg', slot), 4, 12), 'i32')[0]);
      b.store(at(0, b.op('sub', thread, i32(2 ** 30)), 4, 2 ** 32), 'i32', [sum]);
    },
    eachThread((t) => [9, 50, 50, 9][t % 4]),
  ),
  'nested loops and exits': sample(
    [],
    (b, thread) => {
      const add = (amount) => b.store(at(0, thread), 'i32', [b.op('add', b.load(at(0, thread), 'i32')[0], amount)]);
      const i = b.declare(i32(0));
      const odd = b.declare(constant('bool', false));
      b.if(b.op('eq', thread, i32(5)), () => b.emit({ kind: 'return', values: [] }));
      b.if(b.op('eq', thread, i32(6)), () => add(i32(1000)));
      b.labelled('loop', (loop) => {
        b.if(
          b.op('lt', b.get(i), thread),
          () => {},
          () => b.break(loop),
        );
        b.labelled('block', (next) => {
          b.if(b.op('eq', b.get(i), i32(2)), () => b.break(next));
          b.if(
            b.get(odd),
            () => add(i32(100)),
            () => add(i32(1)),
          );
        });
        b.set(odd, b.op('not', b.get(odd)));
        b.set(i, b.op('add', b.get(i), i32(1)));
      });
      add(i32(10));
    },
    eachThread((t) => (t === 5 ? 0 : (t === 6 ? 1010 : 10) + 100 * (t >> 1) + ((t + 1) >> 1) - Number(t > 2))),
  ),
  'division by constants': sample(
    [],
    (b, thread) => {
      const x = b.op('mul', b.op('sub', thread, i32(24)), i32(89478485));
      const unsigned = b.convert(x, 'u32');
      const results = [
        b.op('div', x, i32(7)),
        b.op('rem', x, i32(-8)),
        b.convert(b.op('div', unsigned, u32(7)), 'i32'),
      ];
      const wide = b.op('rem', b.convert(x, 'i64'), constant('i64', 1000));
      b.store(at(0, thread, 16), 'i32', [...results, b.convert(wide, 'i32')]);
    },
    eachThread((t) => [(t - 24) * 89478485].flatMap((x) => [x / 7, x % -8, (x >>> 0) / 7, x % 1000])),
  ),
  atomics: sample(
    [scratch(1, 'shared', 1)],
    (b, thread) => {
      const slot = (index) => at(0, i32(index));
      const signed = b.op('sub', thread, i32(5));
      const first = { guard: b.op('eq', thread, i32(0)) };
      atomic(b, at(1, i32(0)), 'store', [i32(0)]);
      b.emit({ kind: 'barrier', scope: 'shared' });
      atomic(b, slot(0), 'add', [atomic(b, at(1, i32(0)), 'add', [i32(1)])]);
      atomic(b, slot(1), 'min', [signed]);
      atomic(b, slot(2), 'max', [b.convert(signed, 'u32')]);
      for (const [i, op] of ['and', 'or', 'xor'].entries()) atomic(b, slot(3 + i), op, [b.op('add', thread, i32(1))]);
      atomic(b, slot(6), 'add', [constant('f32', 0.5)]);
      const old = atomic(b, slot(7), 'exchange', [constant('f32', 2)], first);
      atomic(b, slot(8), 'compareExchange', [old, constant('f32', 4)], first);
      b.emit({ kind: 'barrier', scope: 'all' });
      atomic(b, slot(9), 'store', [b.op('add', atomic(b, slot(0), 'load', []), atomic(b, at(1, i32(0)), 'load', []))]);
    },
    [1128, -5, -1, 0, 63, 48, ...new Int32Array(Float32Array.of(24, 2, 4).buffer), 1176],
  ),
  'subgroups, the last partly empty': sample(
    [],
    (b, thread) => {
      const [shuffled, votes] = [b.register('u32'), b.register('u32')];
      const lane = b.op('and', b.op('xor', thread, i32(3)), i32(31));
      b.emit({ kind: 'shuffle', result: shuffled, value: b.convert(thread, 'u32'), lane });
      b.emit({ kind: 'ballot', result: votes, condition: b.op('lt', i32(7), thread) });
      b.store(at(0, thread, 8), 'u32', [shuffled, votes]);
    },
    eachThread((t) => [t ^ 3, t < 32 ? 0xffffff00 : 0xffff]),
  ),
};

export const LARGE_SHARED = reverseKernel(16 * 1024);
