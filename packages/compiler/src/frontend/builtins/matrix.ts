/** `gpu.matrix`, and the asynchronous copies that feed it. */
import { MOST_PENDING_BATCHES, registerTypeOf, tileLayout } from '../../ir/matrix.ts';
import { constant, sizeOf } from '../../ir/scalars.ts';
import type { Value } from '../../ir/types.ts';
import { sameType } from '../../language/data-types.ts';
import { toCondition, toCount } from '../conversions.ts';
import { frozenAggregate } from '../copies.ts';
import { settle } from '../members.ts';
import { addressOf, toElement } from '../memory.ts';
import { unexpected } from '../numbers.ts';
import type { Reading } from '../reading.ts';
import { isNullish, known, scalar, type Term, UNDEFINED } from '../terms.ts';
import { makeArray } from '../variables.ts';
import { loadFragment, storeFragment } from './fragment-memory.ts';
import {
  coordinatesOf,
  type FragmentValue,
  fromFragment,
  nameOf,
  toFormat,
  toFragment,
  toFragmentType,
  toRegisters,
  valuesOf,
} from './fragments.ts';
import { builtin, type Members, namespace } from './namespace.ts';
import { threads } from './threads.ts';

/** The registers of the tile in a row and a column of tiles. */
function tileOf({ role, format, columns, registers }: FragmentValue, row: number, column: number): Value[] {
  const count = role === 'right' ? 2 : 4;
  const start = count * (row * (columns / tileLayout(role, format).columns) + column);
  return registers.slice(start, start + count);
}

function multiplyAdd(cx: Reading, left: FragmentValue, right: FragmentValue, sum: FragmentValue): FragmentValue {
  const { format } = left;
  const sumType = registerTypeOf('sum', format);
  const fits = left.rows === sum.rows && left.columns === right.rows && right.columns === sum.columns;
  if (!fits || right.format !== format || sum.format !== sumType) {
    throw cx.refuse(
      `multiplies a ${nameOf(left)} by a ${nameOf(right)} into a ${nameOf(sum)}`,
      'Multiply m x k by k x n of one format, into a sum of m x n: f64 for f64, else f32.',
    );
  }
  const tile = tileLayout('sum', format);
  const steps = left.columns / tileLayout('left', format).columns;
  const together = format === 'f64' && steps % 2 === 0 ? [0, 1] : [0];
  const registers = [...sum.registers];
  // Depth is outermost, so that a product seldom waits for the one before it.
  for (let step = 0; step < steps; step += together.length) {
    let start = 0;
    for (let row = 0; row < sum.rows / tile.rows; row++) {
      for (let column = 0; column < sum.columns / tile.columns; column++, start += tile.first.length) {
        const results = tile.first.map(() => cx.builder.register(sumType));
        cx.builder.emit({
          kind: 'mma',
          format,
          left: together.flatMap((i) => tileOf(left, row, step + i)),
          right: together.flatMap((i) => tileOf(right, step + i, column)),
          sum: registers.splice(start, results.length, ...results),
          results,
        });
      }
    }
  }
  return { ...sum, registers };
}

const MATRIX: Members = {
  isNative: builtin(1, (cx, format) =>
    known((threads(cx).features?.matrixFormats ?? []).includes(toFormat(cx, format))),
  ),
  create: builtin(1, (cx, typeArgument, element = UNDEFINED) => {
    const type = toFragmentType(cx, typeArgument);
    const numbers = coordinatesOf(cx, type).map((at, i) =>
      isNullish(element) ? known(0) : settle(cx, cx.call(element, [...at.map(scalar), known(i)])),
    );
    return fromFragment(cx, { ...type, registers: toRegisters(cx, type, numbers) });
  }),
  load: builtin(3, (cx, type, array, layout) =>
    fromFragment(cx, loadFragment(cx, toFragmentType(cx, type), array, layout)),
  ),
  store: builtin(3, (cx, fragment, array, layout) => {
    storeFragment(cx, toFragment(cx, fragment), array, layout);
    return UNDEFINED;
  }),
  multiplyAdd: builtin(3, (cx, left, right, sum) =>
    fromFragment(
      cx,
      multiplyAdd(cx, toFragment(cx, left, 'left'), toFragment(cx, right, 'right'), toFragment(cx, sum, 'sum')),
    ),
  ),
  add: builtin(2, (cx, first, second) => {
    const [a, b] = [toFragment(cx, first), toFragment(cx, second)];
    if (nameOf(a) !== nameOf(b)) throw cx.refuse(`adds a ${nameOf(b)} to a ${nameOf(a)}`, 'Give them one type.');
    const addends = valuesOf(cx, b);
    const numbers = valuesOf(cx, a).map((value, i) => scalar(cx.builder.op('add', value, addends[i]!)));
    return fromFragment(cx, { ...a, registers: toRegisters(cx, a, numbers) });
  }),
  map: builtin(2, (cx, term, change) => {
    const fragment = toFragment(cx, term);
    const values = valuesOf(cx, fragment);
    const numbers = coordinatesOf(cx, fragment).map((at, i) =>
      settle(cx, cx.call(change, [scalar(values[i]!), ...at.map(scalar), known(i)])),
    );
    return fromFragment(cx, { ...fragment, registers: toRegisters(cx, fragment, numbers) });
  }),
  elements: builtin(1, (cx, term) => {
    const fragment = toFragment(cx, term);
    const values = valuesOf(cx, fragment);
    const elements = coordinatesOf(cx, fragment).map(([row, column], i) => {
      const fields = Object.entries({ value: values[i]!, row, column });
      return frozenAggregate(
        cx,
        'loaded',
        false,
        fields.map(([key, value]) => [key, scalar(value)]),
      );
    });
    return makeArray(cx, 'elements', elements);
  }),
};

function copyAsync(cx: Reading, ...args: Term[]): Term {
  const [target, targetIndex, source, sourceIndex, count, condition] = args as [Term, Term, Term, Term, Term, Term?];
  if (target.kind !== 'array' || target.memory.space !== 'shared') {
    throw unexpected(cx, target, 'a shared array to copy to');
  }
  if (source.kind !== 'array' || source.memory.space !== 'buffer')
    throw unexpected(cx, source, 'a buffer to copy from');
  if (!sameType(source.type, target.type)) {
    throw cx.refuse(`copies ${source.type.name} into an array of ${target.type.name}`, 'Give both arrays one type.');
  }
  const bytes = toCount(cx, count, 'a count') * source.type.size;
  if (![4, 8, 16].includes(bytes)) throw cx.refuse(`copies ${bytes} bytes`, 'Copy 4, 8 or 16 bytes at a time.');

  const type = source.type.align >= 4 ? 'u32' : source.type.align === 2 ? 'u16' : 'u8';
  const reads = condition && !isNullish(condition) ? toCondition(cx, condition) : true;
  const guard = reads === true ? undefined : reads || constant('bool', false);
  const values = cx.builder.load(addressOf(toElement(cx, source, sourceIndex)), type, bytes / sizeOf(type), guard);
  cx.builder.emit({ kind: 'store', address: addressOf(toElement(cx, target, targetIndex)), type, values, async: true });
  return UNDEFINED;
}

export const MATRIX_MEMBERS: Members = {
  matrix: { get: (cx) => namespace(cx, 'gpu.matrix', MATRIX) },
  copyAsync: builtin(5, copyAsync),
  commitCopies: builtin(0, (cx) => {
    cx.builder.emit({ kind: 'commitCopies' });
    return UNDEFINED;
  }),
  waitCopies: builtin(0, (cx, count = UNDEFINED) => {
    const pending = isNullish(count) ? 0 : toCount(cx, count, 'a number of batches');
    if (pending < 0 || pending > MOST_PENDING_BATCHES) {
      throw cx.refuse(`leaves ${pending} batches pending`, `Give a number from 0 to ${MOST_PENDING_BATCHES}.`);
    }
    cx.builder.emit({ kind: 'waitCopies', pending });
    return UNDEFINED;
  }),
};
