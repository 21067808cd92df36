/** Helpers, lambdas, generics, captured constants and arrays of the thread's own. */
import { gpu, helper } from '@lockstep-gpu/compiler';
import type { Case } from '../case.ts';
import { type Probe, probeCases } from '../probes.ts';
import { sumOf, times } from '../values.ts';
import { programCases, smallOperands } from './programs.ts';

const square = (x: number) => x * x;
const sumOfSquares = helper({ uses: () => [square], body: (x: number, y: number) => square(x) + square(y) });
const ordered = (x: number, y: number): [number, number] => (x < y ? [x, y] : [y, x]);

function bounds(x: number, y: number) {
  if (x < y) return { low: x, high: y };
  return { low: y, high: x };
}

function fold(count: number, first: number, operator: (sum: number, index: number) => number) {
  let sum = first;
  for (let i = 0; i < count; i++) sum = operator(sum, i);
  return sum;
}

const SETTINGS = { scale: 3, offsets: [1, -2, 4], enabled: true, mode: 'add' };
const PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29];
const BYTES = Int8Array.of(-128, 127, -1, 0, 1, 5, -77, 64, 3, -3);
const WEIGHTS = Float32Array.of(0.5, -0.25, 1.75, 3, 0.125, 8, -2, 0, 1, 4.5);

const programs = programCases('language/functions', {
  helpers: helper({
    uses: () => [sumOfSquares],
    body: (a: number, b: number, c: number) => sumOfSquares(a, sumOfSquares(b, c)),
  }),
  'tuples-and-records': helper({
    uses: () => [ordered, bounds],
    body(a: number, b: number, c: number) {
      const [least, most] = ordered(a, b);
      const { low, high } = bounds(most, c);
      return least + 10 * low + 1000 * high;
    },
  }),
  operators: helper({
    uses: () => [fold],
    body: (a: number, b: number, c: number) => fold(a, c, (sum, i) => sum + i * b) + fold(b, c, Math.max),
  }),
  closures(a, b, c) {
    let total = c;
    const adder = (step: number) => (count: number) => {
      total += step * count;
    };
    const add = adder(a);
    for (let i = 0; i < b; i++) add(i);
    return total;
  },
  parameters(a, b, c) {
    function bump(value: number, by = 5) {
      value += by;
      return value;
    }
    const area = ({ width, height }: { width: number; height: number }) => width * height;
    return bump(a) + bump(a, b) + a + area({ width: b, height: c });
  },
  'captured-constants': helper({
    uses: () => [SETTINGS],
    body(a: number, b: number) {
      let sum = 0;
      for (const offset of SETTINGS.offsets) sum += (a + offset) * SETTINGS.scale;
      return SETTINGS.enabled && SETTINGS.mode === 'add' ? sum + b : 0;
    },
  }),
  'constant-tables': helper({
    uses: () => [PRIMES, BYTES, WEIGHTS],
    body: (a: number, b: number) => PRIMES[b]! * a + BYTES[9 - b]! + ((WEIGHTS[b]! * 8) | 0) + PRIMES.length,
  }),
});

const halve = helper({
  uses: () => [gpu],
  body: (x: number) => (gpu.typeOf(x) === gpu.i32 ? x >> 1 : x * 0.5),
});

const GPU_PROGRAMS: Record<string, Pick<Probe, 'run' | 'expect'>> = {
  unroll: {
    run(a, b, _, gpu) {
      let sum = 0;
      for (const i of gpu.unroll(4)) sum += a << i;
      for (const i of gpu.unroll(2, 11, 3)) {
        if (i === b) break;
        sum += i;
      }
      return sum;
    },
    expect: (a, b) => 15 * a + ({ 2: 0, 5: 2, 8: 7 }[b] ?? 15),
  },
  'expected-types': {
    run: (a, b, _, gpu) =>
      gpu.expectType(a < b, ['boolean'], 'Compare.') ? gpu.expectType(a, ['number'], 'Count.') : b,
    expect: (a, b) => Math.min(a, b),
  },
  'local-array': {
    run(a, b, c, gpu) {
      const counts = gpu.local(gpu.i32, 10);
      for (let i = 0; i < a; i++) counts[(i * 3) % counts.length]! += c;
      return counts[b]!;
    },
    expect: (a, b, c) => sumOf(times(Math.max(a, 0), (i) => ((i * 3) % 10 === b ? c : 0))),
  },
  'local-array-in-loop': {
    run(a, b, _, gpu) {
      let sum = 0;
      for (let i = 0; i < a; i++) {
        const zeroed = gpu.local(gpu.i32, 10);
        zeroed[i % 10]! += 1;
        sum += zeroed[b]!;
      }
      return sum;
    },
    expect: (a, b) => Number(a > b) + Number(a > b + 10),
  },
  'register-array': {
    run(a, b, _, gpu) {
      const powers = gpu.local(gpu.i32, 4);
      for (const i of gpu.unroll(1, 4)) powers[i] = powers[i - 1]! * a + b;
      return powers[3]!;
    },
    expect: (a, b) => (b * (a * a + a + 1)) | 0,
  },
  generics: {
    run: helper({
      uses: () => [halve, gpu],
      body: (a: number, _: number, c: number) => halve(a) + gpu.i32(4 * halve(gpu.cast(gpu.f32, c))),
    }),
    expect: (a, _, c) => (a >> 1) + 2 * c,
  },
};

export const functionCases: Case[] = [
  ...programs,
  ...probeCases({
    name: 'language/staging',
    type: 'i32',
    operands: smallOperands,
    probes: Object.entries(GPU_PROGRAMS).map(([name, probe]) => ({
      ...probe,
      address: `language/staging/${name}`,
      arity: 3,
    })),
  }),
];
