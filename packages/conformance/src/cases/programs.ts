import type { Case } from '../case.ts';
import { probeCases } from '../probes.ts';
import type { Random } from '../random.ts';
import { times } from '../values.ts';

/** Every `a` from -4 to 19 with every `b` from 0 to 9, and a `c` from -50 to 50. */
export const smallOperands = (random: Random) =>
  times(240, (row) => [(row % 24) - 4, Math.floor(row / 24), random.integer(-50, 50)]);

type Program = (a: number, b: number, c: number) => number;

/** A kernel does what it reads as, so the reference for each program is the JavaScript engine running it. */
export const programCases = (prefix: string, programs: Readonly<Record<string, Program>>): Case[] =>
  probeCases({
    name: prefix,
    type: 'i32',
    operands: smallOperands,
    probes: Object.entries(programs).map(([name, run]) => ({
      address: `${prefix}/${name}`,
      arity: 3,
      run,
      expect: (a, b, c) => run(a, b, c) | 0,
      constants: [[5, 3, -7]],
    })),
  });
