/** Variables and objects, where a compiler that keeps them in registers could part ways with JavaScript. */
import type { Case } from '../case.ts';
import { probeCases } from '../probes.ts';
import { programCases, smallOperands } from './programs.ts';

const programs = programCases('language/variables', {
  'undefined-until-found'(a, b, c) {
    let best: number | undefined;
    for (let i = 0; i < b; i++) if (best === undefined || (i ^ c) > best) best = i ^ c;
    if (a === 7) best = undefined;
    return (best ?? -99) + (best === 0 ? 1000 : 0);
  },
  'undefined-is-passed-on'(a, b, c) {
    let found: number | undefined;
    if (a > 3) found = c;
    let copy: number | undefined = 1;
    if (b > 2) copy = found;
    const orSeven = (value = 7) => value;
    return orSeven(copy) + 100 * ((b & 1 ? found : 2) ?? 3);
  },
  'null-object'(a, b, c) {
    let hit: { at: number } | null | undefined = null;
    if (a > b) hit = { at: c };
    else if (a < 0) hit = undefined;
    return (hit ? hit.at : hit === null ? 100 : 200) + { at: 7, ...hit }.at;
  },
  'case-labels-in-order'(a) {
    let count = 0;
    switch (a) {
      case count++:
        return 10 + count;
      case ++count:
      case 2 * count++:
        return 20 + count;
    }
    return count;
  },
  'callbacks-see-assignments'(a, b, c) {
    const sums = [a, b, c];
    sums.forEach((value, i) => {
      if (i < 2) sums[i + 1]! += value;
    });
    [sums[1], sums[0]] = sums as [number, number];
    return sums.reduce((total, value) => 3 * total + value);
  },
  'negated-zero-is-an-integer'(a, b) {
    let bits = 0;
    for (const offset of [0, 1]) {
      let sum = -offset;
      sum += 20000001 + a;
      bits ^= sum + -offset * b;
    }
    return bits;
  },
  'product-of-u32'(a, _, c) {
    const [high, low] = [BigInt(c >>> 0), BigInt(a >>> 0)];
    return Number(((high * low) >> 40n) + (((high << 32n) | low) % 1009n)) | 0;
  },
});

const staged = probeCases({
  name: 'language/staged-variables',
  type: 'i32',
  operands: smallOperands,
  probes: [
    {
      address: 'language/variables/arrays-swap-when-unrolled',
      arity: 2,
      run(a, b, _, gpu) {
        let [from, to] = [gpu.local(gpu.i32, 1), gpu.local(gpu.i32, 1)];
        for (const step of gpu.unroll(3)) {
          to[0] = from[0]! * b + a + step;
          [from, to] = [to, from];
        }
        return from[0]!;
      },
      expect: (a, b) => (a * b + a + 1) * b + a + 2,
    },
    {
      address: 'language/variables/fractions-take-consumer-type',
      arity: 2,
      result: 'f64',
      run(a, b, _, gpu) {
        let scale = 0.1;
        for (let i = 0; i < b; i++) scale += 0.2;
        return gpu.f64(a) * scale;
      },
      expect: (a, b) => a * Array.from({ length: b }).reduce<number>((scale) => scale + 0.2, 0.1),
    },
  ],
});

export const variableCases: Case[] = [...programs, ...staged];
