/** The members of `gpu` that concern threads and memory. */

import { threadsIn } from '../../features.ts';
import { LaunchHeader } from '../../ir/arguments.ts';
import { constant } from '../../ir/scalars.ts';
import type { AtomicOp, Axis, Value } from '../../ir/types.ts';
import { leavesOf, type ScalarType } from '../../language/data-types.ts';
import { fromCondition } from '../comparisons.ts';
import { toCondition, toCount, toInt32, toStored } from '../conversions.ts';
import { frozenAggregate } from '../copies.ts';
import { listItems } from '../members.ts';
import { addressOf, elementOf, loadScalars, requireWritable, storeScalars, toElement } from '../memory.ts';
import { toMessage } from '../messages.ts';
import { materialize, unexpected } from '../numbers.ts';
import type { Reading } from '../reading.ts';
import { type Element, known, type MemoryArray, scalar, type Term, UNDEFINED } from '../terms.ts';
import { makeArray } from '../variables.ts';
import { builtin, type Member, type Members, rounding } from './namespace.ts';
import { mapWords, toType } from './values.ts';

export function threads(cx: Reading) {
  if (cx.options.threads) return cx.options.threads;
  throw cx.refuse('is not available in a library routine', 'Routines are pure functions of their arguments.');
}

const perAxis = (read: (cx: Reading, axis: Axis, size: number) => Term): Member => ({
  get(cx) {
    const { groupSize } = threads(cx);
    return frozenAggregate(
      cx,
      'loaded',
      false,
      ([0, 1, 2] as const).map((axis) => ['xyz'[axis]!, read(cx, axis, groupSize[axis])]),
    );
  },
});

const localId = (cx: Reading, axis: Axis) => cx.builder.builtin('localId', axis);
const localIndex = (cx: Reading) => cx.builder.localIndex(threads(cx).groupSize);
const laneMask = (cx: Reading) => constant('i32', threads(cx).subgroupSize - 1);
const truth = (cx: Reading, term: Term) => materialize(cx, fromCondition(toCondition(cx, term)));

function allocate(cx: Reading, space: 'shared' | 'local', typeArgument: Term, lengthArgument: Term): MemoryArray {
  threads(cx);
  const type = toType(cx, typeArgument);
  const length = toCount(cx, lengthArgument, 'a length');
  if (length < 1 || length >= 2 ** 31)
    throw cx.refuse(`has the length ${length}`, 'An array holds 1 to 2147483647 elements.');
  const memory = { id: cx.builder.id(), name: cx.declaring ?? space, space, elementSize: type.size, length };
  cx.memories.push(memory);
  return { kind: 'array', memory, type };
}

/** Longer arrays are cleared by a loop. Shorter ones keep constant indices, so that they can become registers. */
const LONGEST_UNROLLED_CLEAR = 256;

function clear(cx: Reading, array: MemoryArray, length: number): void {
  const { builder } = cx;
  const clearAt = (index: Value) => {
    for (const { offset, type } of leavesOf(array.type))
      storeScalars(cx, elementOf(array, index), offset, type, [known(0)]);
  };
  if (length <= LONGEST_UNROLLED_CLEAR) {
    for (let i = 0; i < length; i++) clearAt(constant('i32', i));
    return;
  }
  const counter = builder.declare(constant('i32', 0));
  builder.labelled('loop', (label) => {
    const index = builder.get(counter);
    builder.if(builder.op('not', builder.op('lt', index, constant('i32', length))), () => builder.break(label));
    clearAt(index);
    builder.set(counter, builder.op('add', index, constant('i32', 1)));
  });
}

function scalarElement(cx: Reading, array: Term, index: Term): Element & { type: ScalarType } {
  if (array.kind !== 'array' || array.type.kind !== 'scalar')
    throw unexpected(cx, array, 'a buffer, shared or local array of scalars');
  return { ...toElement(cx, array, index), type: array.type };
}

const loadRun = (lanes: number) =>
  builtin(2, (cx, array, index) => {
    const element = scalarElement(cx, array, index);
    return makeArray(cx, loadRun, loadScalars(cx, addressOf(element), element.type, lanes).map(scalar));
  });

const storeRun = (lanes: number) =>
  builtin(3, (cx, array, index, values) => {
    const element = scalarElement(cx, array, index);
    const items = listItems(cx, values);
    if (items.length !== lanes) throw unexpected(cx, values, `an array of ${lanes}`);
    storeScalars(cx, element, 0, element.type, items);
    return UNDEFINED;
  });

const atomic = (op: AtomicOp | 'sub', operands: number) =>
  rounding(2 + operands, (cx, array, index, ...rest) => {
    const { builder } = cx;
    const element = scalarElement(cx, array, index);
    const { memory } = element.array;
    const type = element.type.name;
    const onBits = op === 'and' || op === 'or' || op === 'xor';
    if (type !== 'i32' && type !== 'u32' && (type !== 'f32' || onBits)) {
      throw cx.refuse(`works on an array of ${type}`, `Use an array of ${onBits ? 'i32 or u32' : 'i32, u32 or f32'}.`);
    }
    if (memory.space === 'local')
      throw cx.refuse('works on a local array', 'No other thread sees it: use plain assignment.');
    requireWritable(cx, element.array);
    const values = rest.slice(0, operands).map((term) => toStored(cx, term, type, `${type} array "${memory.name}"`));
    const args = op === 'sub' ? [builder.op('neg', values[0]!)] : values;
    const result = op === 'store' ? undefined : builder.register(type);
    builder.emit({ kind: 'atomic', op: op === 'sub' ? 'add' : op, address: addressOf(element), type, args, result });
    return result ? scalar(result) : UNDEFINED;
  });

export const THREAD_MEMBERS: Members = {
  localId: perAxis((cx, axis) => scalar(localId(cx, axis))),
  groupId: perAxis((cx, axis) => scalar(cx.builder.builtin('groupId', axis))),
  groupSize: perAxis((_cx, _axis, size) => known(size)),
  groupCount: perAxis((cx, axis) => scalar(cx.builder.count(LaunchHeader.groupCount + axis))),
  globalId: perAxis((cx, axis, size) => {
    const { builder } = cx;
    const group = builder.builtin('groupId', axis);
    return scalar(
      size === 1 ? group : builder.op('add', builder.op('mul', group, constant('i32', size)), localId(cx, axis)),
    );
  }),
  localIndex: {
    get(cx) {
      // A run-time value even in a group of one, so that a kernel is accepted or refused alike at every size.
      return scalar(threadsIn(threads(cx).groupSize) === 1 ? localId(cx, 0) : localIndex(cx));
    },
  },

  shared: builtin(2, (cx, type, length) => allocate(cx, 'shared', type, length)),
  local: builtin(2, (cx, type, length) => {
    const array = allocate(cx, 'local', type, length);
    clear(cx, array, toCount(cx, length, 'a length'));
    return array;
  }),
  unchecked: builtin(1, (cx, array) => {
    if (array.kind !== 'array') throw unexpected(cx, array, 'a buffer, shared or local array');
    const place = cx.memories.findIndex(({ id }) => id === array.memory.id);
    cx.memories[place] = { ...array.memory, unchecked: true };
    return array;
  }),
  barrier: builtin(0, (cx) => {
    cx.builder.emit({ kind: 'barrier', scope: 'all' });
    return UNDEFINED;
  }),
  uniform: builtin(1, (cx, term) =>
    mapWords(cx, term, (value) => {
      const result = cx.builder.register('u32');
      cx.builder.emit({ kind: 'broadcast', value, result });
      return result;
    }),
  ),

  load2: loadRun(2),
  load4: loadRun(4),
  store2: storeRun(2),
  store4: storeRun(4),

  atomicAdd: atomic('add', 1),
  atomicSub: atomic('sub', 1),
  atomicMin: atomic('min', 1),
  atomicMax: atomic('max', 1),
  atomicAnd: atomic('and', 1),
  atomicOr: atomic('or', 1),
  atomicXor: atomic('xor', 1),
  atomicExchange: atomic('exchange', 1),
  atomicCompareExchange: atomic('compareExchange', 2),
  atomicLoad: atomic('load', 0),
  atomicStore: atomic('store', 1),

  subgroupSize: { get: (cx) => known(threads(cx).subgroupSize) },
  subgroupCount: { get: (cx) => known(threadsIn(threads(cx).groupSize) / threads(cx).subgroupSize) },
  subgroupId: {
    get: (cx) => scalar(cx.builder.op('shr', localIndex(cx), constant('u32', Math.log2(threads(cx).subgroupSize)))),
  },
  lane: { get: (cx) => scalar(cx.builder.op('and', localIndex(cx), laneMask(cx))) },
  subgroupShuffle: builtin(2, (cx, term, source) => {
    const lane = cx.builder.op('and', toInt32(cx, source), laneMask(cx));
    return mapWords(cx, term, (value) => {
      const result = cx.builder.register('u32');
      cx.builder.emit({ kind: 'shuffle', value, lane, result });
      return result;
    });
  }),
  subgroupBallot: builtin(1, (cx, condition) => {
    const result = cx.builder.register('u32');
    cx.builder.emit({ kind: 'ballot', condition: truth(cx, condition), result });
    return scalar(result);
  }),

  log: builtin(0, (cx, ...values) => {
    cx.builder.emit({ kind: 'log', message: toMessage(cx, values, ' ') });
    return UNDEFINED;
  }),
  assert: builtin(1, (cx, condition, ...values) => {
    const message = toMessage(cx, values.length > 0 ? values : [known(cx.text())], ' ');
    cx.builder.emit({ kind: 'check', reason: 'assertion', condition: truth(cx, condition), message });
    return UNDEFINED;
  }),
};
