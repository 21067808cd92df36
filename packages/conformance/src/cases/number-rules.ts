/** How numbers get their types, and the arithmetic faults that users of other GPU libraries report. */
import type { ScalarName } from '@lockstep-gpu/compiler';
import type { Case } from '../case.ts';
import { anything, withinUlps } from '../expect.ts';
import { type Probe, probeCases } from '../probes.ts';

type Rule = Pick<Probe, 'run' | 'result'> & {
  /** Run-time operands, and the right result for them. */
  readonly given: readonly number[];
  readonly gives: unknown;
};

/** Each rule is judged on its own operands only. */
function ruleCases(type: ScalarName, rules: Readonly<Record<string, Rule>>): Case[] {
  const probes = Object.entries(rules).map(([address, { given, gives, ...probe }]) => ({
    ...probe,
    address,
    arity: given.length,
    expect: (...operands: unknown[]) => (given.every((value, i) => Object.is(value, operands[i])) ? gives : anything),
  }));
  return probeCases({
    name: `rules/${type}`,
    type,
    operands: () => Object.values(rules).map(({ given }) => given),
    probes,
  });
}

const onI32 = ruleCases('i32', {
  'faults/exact-product': { run: (a, b) => a * b, given: [20000001, 3], gives: 60000003 },
  'faults/exact-bits': { run: (a, b) => a | b, given: [2 ** 28, 1], gives: 268435457 },
  'faults/remainder-at-multiples': {
    run(a, _b, _c, gpu) {
      let digits = 9;
      for (const i of gpu.unroll(5)) digits = digits * 10 + (i % a);
      return digits;
    },
    given: [3],
    gives: 901201,
  },
  'faults/shift-by-u32': { run: (a, b, _, gpu) => a << gpu.u32(b), given: [3, 4], gives: 48 },
  'faults/long-loop': {
    run(a, b) {
      // The step depends on the count, so that no driver can replace the loop with a formula.
      let count = 0;
      for (let i = 0; i < Math.min(a, 200000); i++) count += (i ^ count) === b ? 1 : 2;
      return count;
    },
    given: [200000, 0],
    gives: 200000,
  },
  'numbers/signed-ids': { run: (a, _b, _c, gpu) => (gpu.globalId.y - a < 0 ? 1 : 0), given: [1], gives: 1 },
  'numbers/constants-fold-as-doubles': { run: (a) => a + ((2 ** 40 + 6) / 2 - 2 ** 39), given: [1], gives: 4 },
  'numbers/wrapping-variable': {
    run(a, b) {
      let sum = a;
      sum += b;
      return sum < 0 ? sum : 0;
    },
    given: [2 ** 31 - 1, 2],
    gives: 1 - 2 ** 31,
  },
  'numbers/fraction-of-integer': { run: (a) => a * 0.5, result: 'f32', given: [7], gives: 3.5 },
  'numbers/fraction-takes-consumer-type': {
    run: (a) => a * 0.1,
    result: 'f64',
    given: [16777217],
    gives: 16777217 * 0.1,
  },
  'numbers/root-takes-consumer-type': { run: (a) => Math.sqrt(a), result: 'f64', given: [2], gives: Math.SQRT2 },
  'numbers/pow-of-integers': {
    // biome-ignore lint/style/useExponentiationOperator: unlike `**`, it gives a float for two integers
    run: (a, b) => Math.pow(a, b),
    result: 'f32',
    given: [2, -3],
    gives: withinUlps('f32', 0.125, 4),
  },
  'numbers/widest-assigned-type': {
    run(a, _b, _c, gpu) {
      let sum = 0;
      for (let i = 0; i < 2; i++) sum += i ? gpu.f64(a) : gpu.f32(0.5);
      return sum;
    },
    result: 'f64',
    given: [2 ** 30 + 1],
    gives: 2 ** 30 + 1.5,
  },
  'numbers/mixed-signs-compare-by-value': {
    run: (a, _b, _c, gpu) => (a < gpu.u32(a) ? 1 : 0) + (a === gpu.u32(a) ? 2 : 0) + (gpu.u32(a) > -1 ? 4 : 0),
    given: [-1],
    gives: 5,
  },
  'numbers/mixed-signs-under-conversion': { run: (a, b, _, gpu) => gpu.i32(a + gpu.u32(b)), given: [-5, 3], gives: -2 },
  'numbers/mixed-signs-under-or': { run: (a, b, _, gpu) => (a * gpu.u32(b)) | 0, given: [-5, 3], gives: -15 },
});

const onU32 = ruleCases('u32', {
  'faults/exact-quotient': { run: (a, b) => Math.floor(a / b), given: [4000000007, 2], gives: 2000000003 },
  'faults/unsigned-shift': { run: (a, b) => a >>> b, given: [0xf0000000, 28], gives: 15 },
  'numbers/bitwise-gives-i32': {
    run: (a) => ((a | 0) < 0 ? 1 : 0) + ((a & a) < 0 ? 2 : 0),
    given: [2 ** 31],
    gives: 3,
  },
  'numbers/unsigned-shift-gives-u32': { run: (a) => ((a | 0) >>> 0 > 0 ? 1 : 0), given: [2 ** 31], gives: 1 },
  'numbers/mask-spelling': { run: (a) => (0xffffffff & a) >>> 0, given: [0xfedcba98], gives: 0xfedcba98 },
  'numbers/large-constant': {
    run: (a) => a * 2654435761 + 0x9e3779b9,
    given: [3],
    gives: (3 * 2654435761 + 0x9e3779b9) >>> 0,
  },
});

const onF32 = ruleCases('f32', {
  'faults/literal-spelling': {
    run(a, b) {
      let s = 0;
      for (let i = 0; i < 4; i++) s += i % 2 ? b : a;
      return s;
    },
    given: [0.5, 0.25],
    gives: 1.5,
  },
  'faults/constant-quotient': { run: (a) => a * (3 / 4), given: [1], gives: 0.75 },
  'faults/tanh-overflow': { run: (a, b) => 4 * Math.tanh(a) + Math.tanh(b), given: [200, -200], gives: 3 },
  'faults/negative-base': { run: (a) => a ** 2, given: [-3], gives: 9 },
  'faults/negative-base-run-time': { run: (a, b) => a ** b, given: [-3, 2], gives: withinUlps('f32', 9, 4) },
  'faults/nan-test': {
    run: (a, b) => (Number.isNaN(a) ? 1 : 0) + (Number.isNaN(b) ? 2 : 0),
    given: [2, Number.NaN],
    gives: 2,
  },
  'numbers/constant-takes-f32': { run: (a) => (a === 0.1 ? 1 : 0), given: [Math.fround(0.1)], gives: 1 },
  'numbers/f32-widens': {
    run: (a, b, _, gpu) => a + gpu.f64(b),
    result: 'f64',
    given: [2 ** 30, 1],
    gives: 2 ** 30 + 1,
  },
  'numbers/integer-widens': { run: (a, b, _, gpu) => a + gpu.i32(b), given: [0.25, 3.75], gives: 3.25 },
  'numbers/rounded-float-as-index': {
    run(a, _b, _c, gpu) {
      const cells = gpu.local(gpu.f32, 8);
      if (a >= 0 && a < 7) cells[Math.floor(a)] = a;
      return cells[2]!;
    },
    given: [2.75],
    gives: 2.75,
  },
  'numbers/named-constants': {
    run: (a) => (a < Infinity && a > -Infinity ? a * Math.PI : NaN),
    given: [4],
    gives: 4 * Math.fround(Math.PI),
  },
});

export const numberRuleCases: Case[] = [...onI32, ...onU32, ...onF32];
