/** The instructions on two halves or four bytes of a word, behind `__vadd4` and its kin. */
import type { Value } from '@lockstep-gpu/compiler';
import { int } from '@lockstep-gpu/compiler/passes';
import { RELATIONS } from './comparisons.ts';
import { clamped } from './conversions.ts';
import type { Lift, Lifts, Site } from './site.ts';
import { extend, pack, unpack, WORDS } from './types.ts';

type Operation = (i: Site) => (x: Value, y: Value) => Value;

const plain =
  (op: 'add' | 'sub' | 'min' | 'max'): Operation =>
  ({ b }) =>
  (x, y) =>
    b.op(op, x, y);

const OPERATIONS: Readonly<Record<string, Operation>> = {
  vadd: plain('add'),
  vsub: plain('sub'),
  vmin: plain('min'),
  vmax: plain('max'),
  vabsdiff:
    ({ b }) =>
    (x, y) =>
      b.op('abs', b.op('sub', x, y)),
  /** Halves round away from zero. */
  vavrg:
    ({ b, k }) =>
    (x, y) => {
      const sum = b.op('add', x, y);
      return k('shr', b.op('select', k('lt', sum, 0), sum, k('add', sum, 1)), 1);
    },
  vset(i) {
    const [op, isSwapped] = RELATIONS[i.required(...Object.keys(RELATIONS))]!;
    return (x, y) => i.b.op('select', isSwapped ? i.b.op(op, y, x) : i.b.op(op, x, y), int(1), int(0));
  },
};

const inLanes =
  (operation: Operation, count: number): Lift =>
  (i) => {
    const { b } = i;
    const bits = 32 / count;
    const type = i.opcode.startsWith('vset') ? 'u32' : i.required(...WORDS);
    const [xs, ys] = [1, 2].map((n) => {
      const isSigned = i.required(...WORDS) === 's32';
      return unpack(b, i.read(n, 'b32'), count, bits).map((lane) => extend(b, b.convert(lane, 'i32'), bits, isSigned));
    });
    const apply = operation(i);
    const results = xs!.map((x, lane) => apply(x, ys![lane]!));
    const third = i.read(3, 's32');
    if (i.option('add'))
      return i.write(
        results.reduce((total, each) => b.op('add', total, each), third),
        type,
      );
    i.write(pack(b, i.option('sat') ? results.map((x) => clamped(i, x, 's32', type[0]! + bits)) : results, bits), type);
  };

export const VIDEO_LIFTS: Lifts = Object.fromEntries(
  Object.entries(OPERATIONS).flatMap(([name, operation]) =>
    [2, 4].map((count) => [name + count, inLanes(operation, count)]),
  ),
);
