// The compiler's emulation routines need a device to run on, and this one can claim to have nothing.
import {
  Builder,
  bitWidth,
  coerceLiteral,
  constant,
  foldOp,
  genericSpecialization,
  isFloat,
  LaunchHeader,
  lower,
  OPS,
  operandType,
  reinterpret,
  validate,
  visit,
} from '@lockstep-gpu/compiler';
import { afterAll, describe, expect, test } from 'vitest';
import { cpu as backend } from './index.ts';

const CASES = 1024;
const GROUP = 64;
const [info] = await backend.devices();
const device = await backend.open(info);
afterAll(() => device.close());

let seed = 1;
function below(limit) {
  seed = (seed + 0x9e3779b9) | 0;
  const mixed = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
  const word = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return ((word ^ (word >>> 15)) >>> 0) % limit;
}
const oneOf = (...choices) => choices[below(choices.length)];

/** Long runs of ones and zeros find the carries and ties that uniform bits never do. */
function pattern(width) {
  const uniform = () => (BigInt(below(2 ** 32)) << 32n) | BigInt(below(2 ** 32));
  const bit = () => 1n << BigInt(below(width + 1));
  const ones = () => bit() - 1n;
  const patterns = [uniform, uniform, bit, ones, () => 0n, () => bit() | bit() | bit(), () => ones() ^ ones() ^ bit()];
  const bits = oneOf(
    ...patterns,
    () => uniform() & ones(),
    () => uniform() & ~ones(),
  )();
  return BigInt.asUintN(width, below(4) ? bits : ~bits);
}

const FORMATS = { f32: { fraction: 23, bias: 127, bits: 'u32' }, f64: { fraction: 52, bias: 1023, bits: 'u64' } };
const fromBits = (type, bits) => reinterpret(coerceLiteral(FORMATS[type].bits, bits), FORMATS[type].bits, type);
const toBits = (type, x) => BigInt(reinterpret(x, type, FORMATS[type].bits));

function sample(type) {
  if (type === 'bool') return below(2) === 1;
  if (!isFloat(type)) return coerceLiteral(type, pattern(bitWidth(type)));
  const { fraction, bias } = FORMATS[type];
  if (below(12) === 0) return oneOf(0, -0, Infinity, -Infinity, Number.NaN, 1, -1, 0.5, -0.5);
  const landmark = oneOf(0, 0, bias, bias, bias, 2 * bias + 1, bias >> 1, bias * 1.5, below(2 * bias));
  const limit = bias + oneOf(-149, -126, -24, -14, 15, 23, 31, 52, 63, 127);
  const field = Math.floor((below(4) ? landmark : limit) + oneOf(0, below(5) - 2, below(121) - 60));
  const top = BigInt(below(2) * (2 * bias + 2) + Math.min(Math.max(field, 0), 2 * bias + 1));
  return fromBits(type, (top << BigInt(fraction)) | pattern(fraction));
}

/** A value a few units away, of either sign, for cancellations and exact results. */
function near(type, x) {
  const step = BigInt(oneOf(0, below(5) - 2, 2 ** below(30)));
  return isFloat(type) ? oneOf(1, -1) * fromBits(type, toBits(type, x) + step) : coerceLiteral(type, BigInt(x) + step);
}

function operands(op, types, resultType) {
  const args = types.map(sample);
  const [type] = types;
  if (op === 'fma' && below(2)) args[2] = near(type, args[0] * args[1] * oneOf(1, 1, 2 ** (below(240) - 120)));
  else if (op === 'sqrt' && below(2)) args[0] = near(type, Math.fround(args[0]) ** 2);
  else if (op === 'div' && isFloat(type) && below(3) === 0) args[0] = near(type, args[0] * args[1]);
  else if (type === types[1] && type !== 'bool' && below(4) === 0) args[1] = near(type, args[0]);
  const mustFit = op === 'convert' && isFloat(type) && !isFloat(resultType);
  const fits = () =>
    Number(foldOp(op, args, type, resultType)) === Math.trunc(args[0]) && args[0] !== 2 ** 63 && args[0] !== 2 ** 64;
  return mustFit && !fits() ? operands(op, types, resultType) : args;
}

/** Every finite double is a whole number of these. */
const QUANTUM = 1074;
function quanta(x) {
  const bits = toBits('f64', Math.abs(x));
  const field = bits >> 52n;
  const magnitude = field ? (bits - ((field - 1n) << 52n)) << (field - 1n) : bits;
  return x < 0 ? -magnitude : magnitude;
}

function exactFma(type, a, b, c) {
  if (!Number.isFinite(a) || !Number.isFinite(b) || a === 0 || b === 0) return a * b + c;
  if (!Number.isFinite(c)) return c;
  const { fraction, bias } = FORMATS[type];
  const sum = quanta(a) * quanta(b) + (quanta(c) << BigInt(QUANTUM));
  const magnitude = sum < 0n ? -sum : sum;
  const dropped = Math.max(magnitude.toString(2).length - fraction - 1, 2 * QUANTUM + 1 - bias - fraction);
  const unit = 1n << BigInt(dropped);
  const [kept, twiceRest] = [magnitude / unit, 2n * (magnitude % unit)];
  const rounded = kept + BigInt(twiceRest > unit || (twiceRest === unit && kept % 2n === 1n));
  const power = dropped - 2 * QUANTUM;
  const scaled = Number(rounded) * Number(1n << BigInt(Math.max(power, 0))) * fromQuantumPower(Math.min(power, 0));
  return coerceLiteral(type, sum < 0n ? -scaled : scaled);
}
const fromQuantumPower = (power) =>
  fromBits('f64', power < -1022 ? 1n << BigInt(power + QUANTUM) : BigInt(power + 1023) << 52n);

const ARRAYS = {
  bool: Uint32Array,
  i32: Int32Array,
  u32: Uint32Array,
  f32: Float32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f64: Float64Array,
};
const stored = (type) => (type === 'bool' ? 'u32' : type);

/** Runs `build` once for each row, and gives its results. */
async function run(features, types, rows, build, lanes = 1) {
  const b = new Builder(types.length + 1);
  let resultType = '';
  const body = b.collect(() => {
    const index = b.op('add', b.op('mul', b.builtin('groupId', 0), constant('i32', GROUP)), b.builtin('localId', 0));
    const address = (memory, type) => ({ memory, index, stride: (lanes * bitWidth(type)) / 8, offset: 0 });
    const loaded = types.flatMap((type, i) => b.load(address(i, type), stored(type), lanes));
    const results = [build(b, ...loaded.map((x, i) => (types[i] === 'bool' ? b.fromWords([x], 'bool') : x)))].flat();
    resultType = results[0].type;
    const values = resultType === 'bool' ? b.toWords(results[0]) : results;
    b.store(address(types.length, resultType), stored(resultType), values);
  });
  const memories = [...types, resultType].map((type, id) => ({
    id,
    name: `buffer${id}`,
    space: 'buffer',
    elementSize: bitWidth(type) / 8,
    writable: id === types.length,
    lengthWord: LaunchHeader.words + id,
    align: 16,
  }));
  const argumentWords = LaunchHeader.words + memories.length;
  const source = {
    name: 'test',
    groupSize: [GROUP, 1, 1],
    subgroupSize: 1,
    occupancy: 0,
    checked: false,
    argumentWords,
    memories,
    functions: [],
    body,
    sources: [],
    nextId: b.nextId,
  };
  const buffers = memories.map(() => ({ align: 16 }));
  const { kernel } = lower(source, features, {
    ...genericSpecialization(source),
    exactThreads: false,
    grid: 'direct',
    buffers,
  });
  validate(kernel);
  expect(unclaimed(kernel, features)).toEqual([]);

  const out = new ARRAYS[resultType](rows.length);
  const arrays = [...types.map((type, i) => ARRAYS[type].from(rows, (row) => row[i])), out];
  const ranges = arrays.map(({ buffer, byteLength }) => {
    const range = { allocation: device.allocate(byteLength), byteOffset: 0, byteLength };
    device.write(range, new Uint8Array(buffer), 0);
    return range;
  });
  device.launch(device.compile(kernel), ranges, new Uint32Array(argumentWords), [rows.length / lanes / GROUP, 1, 1], 0);
  device.read(ranges.at(-1), new Uint8Array(out.buffer), 0);
  expect(await device.finish()).toEqual([]);
  for (const { allocation } of ranges) device.free(allocation);
  return Array.from(out, (x) => (resultType === 'bool' ? x === 1 : x));
}

const lacks = (features, type) => (type === 'f64' ? !features.f64 : type.endsWith('64') && !features.i64);
const isEmulated = (features, op, type, resultType) =>
  lacks(features, type) ||
  lacks(features, resultType) ||
  (OPS[op].optional && !features.nativeOps.includes(`${op}.${type}`));

function unclaimed(kernel, features) {
  const found = [];
  for (const { body } of [kernel, ...kernel.functions]) {
    visit(body, (s) => {
      if (s.kind === 'op' && isEmulated(features, s.op, operandType(s.op, s.args), s.result.type)) found.push(s);
      if (s.address && lacks(features, s.type)) found.push(s);
    });
  }
  return found;
}

function expectResults(rows, results, expected) {
  const wrong = rows
    .map((args, i) => ({ args, got: results[i], expected: expected(...args) }))
    .filter((row) => !Object.is(row.got, row.expected));
  expect(wrong.slice(0, 5)).toEqual([]);
}

const claiming = (claims) => ({ ...info.features, nativeOps: [], ...claims });
const DEVICES = {
  'no 64-bit types': claiming({ i64: false, f64: false }),
  'no f64': claiming({ f64: false }),
  'no optional operations': claiming({}),
};

const SIGNATURES = Object.entries(OPS)
  .filter(([, { ulp, approximate }]) => !ulp && !approximate)
  .flatMap(([op, { types, result }]) =>
    types.flatMap((type) => [result].flat().map((resultType) => [op, type, resultType === 'T' ? type : resultType])),
  )
  .filter(([op, type, resultType]) => (op !== 'convert' && op !== 'bitcast') || type !== resultType)
  .filter(([op, type, resultType]) => op !== 'bitcast' || (bitWidth(type) === bitWidth(resultType) && !isFloat(type)));

describe.each(Object.entries(DEVICES))('a device with %s', (_, features) => {
  test.each(SIGNATURES.filter((signature) => isEmulated(features, ...signature)))(
    '%s of %s gives the exact %s',
    async (op, type, resultType) => {
      const types = OPS[op].params.map((param) => (param === 'T' ? type : param));
      const rows = Array.from({ length: op === 'fma' ? 4 * CASES : CASES }, () => operands(op, types, resultType));
      const results = await run(features, types, rows, (b, ...args) => b.opAs(resultType, op, ...args));
      expectResults(rows, results, (...args) => {
        if (op === 'bitcast') return reinterpret(args[0], type, resultType);
        return op === 'fma' ? exactFma(type, ...args) : foldOp(op, args, type, resultType);
      });
    },
  );
});

describe('64-bit values as words', () => {
  const features = DEVICES['no 64-bit types'];
  const column = (type) => Array.from({ length: 4 * GROUP }, () => [sample(type)]);

  test.each(['i64', 'u64'])('shift by a constant in %s', async (type) => {
    for (const count of [0, 1, 31, 32, 33, 63, 64, 100]) {
      for (const op of ['shl', 'shr']) {
        const rows = column(type);
        const results = await run(features, [type], rows, (b, x) => b.op(op, x, constant('u32', count)));
        const n = BigInt(count % 64);
        expectResults(rows, results, (x) => coerceLiteral(type, op === 'shl' ? x << n : x >> n));
      }
    }
  });

  test.each([2, 4])('move in accesses of %i lanes', async (lanes) => {
    const rows = column('f64');
    const results = await run(features, ['f64'], rows, (b, ...xs) => xs.map((x) => b.op('neg', x)), lanes);
    expectResults(rows, results, (x) => -x);
  });
});
