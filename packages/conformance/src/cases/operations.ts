/** What the tables of integer, float and conversion operations share: their operands, constant and run-time. */
import type { ScalarName } from '@lockstep-gpu/compiler';
import type { Case } from '../case.ts';
import { isFloat, largestFinite, narrow, rangeOf, type Scalar, smallestNormal, ulpAt, widthOf } from '../numbers.ts';
import { type Constants, type Probe, probeCases } from '../probes.ts';
import type { Random } from '../random.ts';
import { edgesOf, randomScalar, times } from '../values.ts';

export interface Operation<T extends Scalar = number> extends Omit<Probe<T>, 'address' | 'constants'> {
  /** Each copy with a run-time operand is a large routine where the type is emulated, so it gets fewer. */
  readonly costly?: boolean;
}

/** The edges that compilers treat specially, the likeliest first. */
function constantEdges(type: ScalarName): Scalar[] {
  const edges = isFloat(type)
    ? [
        0,
        Number.NaN,
        -1,
        Number.POSITIVE_INFINITY,
        -0,
        2.5,
        -largestFinite(type),
        smallestNormal(type) * ulpAt(type, 1),
      ]
    : [0, -1, 7, rangeOf(type)[1] / 2n + 1n, 1, widthOf(type), rangeOf(type)[0], rangeOf(type)[1]];
  return edges.map((value) => narrow(type, value));
}

/** All operands constant, which the compiler folds; then one constant, which it and the driver simplify around. */
function constantsFor(type: ScalarName, { arity, costly }: Pick<Operation, 'arity' | 'costly'>): Constants[] {
  const edges = constantEdges(type);
  const edge = (index: number) => edges[index % edges.length]!;
  if (arity === 1) return edges.map((value) => [value]);
  const folded = [
    [6, 1],
    [2, 0],
    [7, 7],
    [1, 5],
    [0, 4],
    [5, 2],
  ].map(([a, b]) => [edge(a!), edge(b!), edge(a! + b!)]);
  const last = edges.slice(0, costly ? 3 : 6).map((value) => [...new Array(arity - 1).fill(undefined), value]);
  const first = edges.slice(0, costly ? 0 : 2).map((value) => [value]);
  return [...folded.map((row) => row.slice(0, arity)), ...last, ...first];
}

const RANDOM_ROWS = 300;

/** Every pair of edge values, then random ones. */
export function edgeRows(type: ScalarName, random: Random): Scalar[][] {
  const edges = edgesOf(type);
  const pairs = edges.flatMap((a) => edges.map((b) => [a, b, random.pick(edges)]));
  return [...pairs, ...times(RANDOM_ROWS, () => times(3, () => randomScalar(type, random)))];
}

/** The cases `ops/name/type`, in one kernel. */
export function operationCases<T extends Scalar>(
  batch: string,
  type: ScalarName,
  operations: Readonly<Record<string, Operation<T>>>,
  operands = (random: Random) => edgeRows(type, random),
): Case[] {
  return probeCases<T>({
    name: `${batch}/${type}`,
    type,
    operands: operands as (random: Random) => T[][],
    probes: Object.entries(operations).map(([name, operation]) => ({
      ...operation,
      address: `ops/${name}/${type}`,
      constants: constantsFor(type, operation),
    })),
  });
}

/** The six comparisons, one bit each. JavaScript's own operators are the reference. */
const compare = (a: Scalar, b: Scalar) =>
  (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a === b ? 16 : 0) | (a !== b ? 32 : 0);
const select = (a: Scalar, b: Scalar, c: Scalar) => (a < b ? c : b);
const truthy = (a: Scalar) => (a ? 1 : 0) | (!a ? 2 : 0);

export const COMMON_OPERATIONS: Readonly<Record<string, Operation<Scalar>>> = {
  compare: { arity: 2, result: 'i32', run: compare, expect: compare },
  select: { arity: 3, run: select, expect: select },
  truthy: { arity: 1, result: 'i32', run: truthy, expect: truthy },
};
