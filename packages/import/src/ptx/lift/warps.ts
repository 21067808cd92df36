/** Barriers, and the instructions that span a warp of 32 lanes whatever the device's own subgroups are. */
import { constant, isConstant, type OpName, threadsIn, type Value } from '@lockstep-gpu/compiler';
import { countedLoop, int, uint } from '@lockstep-gpu/compiler/passes';
import type { KernelShape } from '@lockstep-gpu/core';
import { NO_ORDER_BETWEEN_GROUPS, SPLIT_THE_KERNEL } from '../../shared/fences.ts';
import type { Pointer } from '../../shared/pointers.ts';
import { WARP_SIZE } from './machine.ts';
import type { Lift, Lifts, Site } from './site.ts';

/** A subgroup must divide its group. Where a warp does not, lanes talk through shared memory instead. */
export const warpSizeFor = ({ groupSize, subgroupSize }: KernelShape): number =>
  threadsIn(groupSize) % WARP_SIZE === 0 ? WARP_SIZE : subgroupSize;
const hasWholeWarps = ({ m }: Site) => m.threads % WARP_SIZE === 0;
const warpCount = ({ m }: Site) => Math.ceil(m.threads / WARP_SIZE);

const barrier = ({ b }: Site, scope: 'shared' | 'all') => b.emit({ kind: 'barrier', scope });
const wordOf = (words: Pointer, index: Value): Pointer => ({ ...words, index, stride: 4 });

/** Combines a u32 from each thread that names the same word. */
function gather(i: Site, word: Pointer, op: 'add' | 'or', value: Value): Value {
  const { space } = i.m;
  space.atomic(word, 'store', 'u32', [uint(0)]);
  barrier(i, 'shared');
  space.atomic(word, op, 'u32', [value]);
  barrier(i, 'shared');
  const [total] = space.load(word, 'u32');
  barrier(i, 'shared');
  return total!;
}

function shuffle(i: Site, value: Value, lane: Value): Value {
  const { b, k, m } = i;
  if (hasWholeWarps(i)) {
    const result = b.register('u32');
    b.emit({ kind: 'shuffle', result, value, lane });
    return result;
  }
  const words = m.scratch('lanes', warpCount(i) * WARP_SIZE);
  m.space.store(wordOf(words, m.threadIndex()), 'u32', [value]);
  barrier(i, 'shared');
  const source = k('min', b.op('or', k('and', m.threadIndex(), -WARP_SIZE), lane), m.threads - 1);
  const [result] = m.space.load(wordOf(words, source), 'u32');
  barrier(i, 'shared');
  return result!;
}

function ballot(i: Site, condition: Value): Value {
  const { b, k, m } = i;
  if (hasWholeWarps(i)) {
    const result = b.register('u32');
    b.emit({ kind: 'ballot', result, condition });
    return result;
  }
  const word = wordOf(m.scratch('ballots', warpCount(i)), k('shr', m.threadIndex(), Math.log2(WARP_SIZE)));
  return gather(i, word, 'or', b.op('select', condition, bitOf(i, m.lane()), uint(0)));
}

const bitOf = ({ b }: Site, lane: Value) => b.op('shl', uint(1), b.convert(lane, 'u32'));
const hasLane = (i: Site, mask: Value, lane: Value) => i.k('ne', i.b.op('and', mask, bitOf(i, lane)), 0);
/** The mask of a `.sync` form; the older forms have none. */
const memberMask = (i: Site, index: number) => (i.option('sync') ? i.read(index, 'u32') : uint(-1));
const activeAmong = (i: Site, mask: Value) => i.b.op('and', ballot(i, constant('bool', true)), mask);

/** Folds what `each` makes of every lane in `members`. */
function overLanes(i: Site, members: Value, op: OpName, start: Value, each: (lane: Value) => Value): Value {
  const { b } = i;
  const total = b.declare(start);
  countedLoop(b, int(0), WARP_SIZE, 1, (lane) => {
    b.set(total, b.op(op, b.get(total), b.op('select', hasLane(i, members, lane), each(lane), start)));
  });
  return b.get(total);
}

const groupBarrier: Lift = (i) => {
  const { b, k, m } = i;
  i.drop(/^(cta|aligned)$/);
  const isWarp = i.option('warp');
  const reduces = i.required('sync', 'red') === 'red';
  // A barrier of the whole group is the only one that the IR has, and serves for a warp too.
  i.read(reduces ? 1 : 0, 'u32');
  if (!isWarp && i.operandCount > (reduces ? 3 : 1)) throw i.unsupported('a barrier must span the whole group');
  barrier(i, 'all');
  if (!reduces) return;
  const op = i.required('popc', 'and', 'or');
  const type = i.required(op === 'popc' ? 'u32' : 'pred');
  const vote = op === 'and' ? b.op('not', i.read(2, 'pred')) : i.read(2, 'pred');
  const count = gather(i, m.scratch('tally', 1), 'add', b.toWords(vote)[0]!);
  i.write(op === 'popc' ? count : k(op === 'and' ? 'eq' : 'ne', count, 0), type);
};

const fence: Lift = (i) => {
  i.option('sc', 'acq_rel');
  if (!i.option('cta')) throw i.unsupported(NO_ORDER_BETWEEN_GROUPS, SPLIT_THE_KERNEL);
  i.m.space.fence(`\`${i.opcode}\``);
};

const IDENTITIES = {
  u32: { add: 0, or: 0, xor: 0, and: -1, min: -1, max: 0 },
  i32: { add: 0, or: 0, xor: 0, and: -1, min: 2 ** 31 - 1, max: 2 ** 31 },
};

export const WARP_LIFTS: Lifts = {
  bar: groupBarrier,
  barrier: groupBarrier,
  membar: fence,
  fence,

  shfl(i) {
    const { b, k, m } = i;
    const mode = i.required('up', 'down', 'bfly', 'idx');
    i.required('b32');
    memberMask(i, 4);
    const [lane, amount, control] = [m.lane(), k('and', i.read(2, 's32'), 31), i.read(3, 's32')];
    const segment = k('and', k('shr', control, 8), 31);
    const inSegment = (bits: Value) => b.op('or', b.op('and', lane, segment), b.op('and', bits, b.op('not', segment)));
    const bound = inSegment(k('and', control, 31));
    const source =
      mode === 'idx' ? inSegment(amount) : b.op(({ up: 'sub', down: 'add', bfly: 'xor' } as const)[mode], lane, amount);
    const isValid = mode === 'up' ? b.op('le', bound, source) : b.op('le', source, bound);
    i.writePair(shuffle(i, i.read(1, 'u32'), b.op('select', isValid, source, lane)), 'b32', () => isValid);
  },

  vote(i) {
    const { b, k } = i;
    const mode = i.required('ballot', 'any', 'all', 'uni');
    const type = i.required(mode === 'ballot' ? 'b32' : 'pred');
    const [condition, mask] = [i.read(1, 'pred'), memberMask(i, 2)];
    const ayes = () => b.op('and', ballot(i, condition), mask);
    const isUnopposed = () => k('eq', b.op('and', ballot(i, b.op('not', condition)), mask), 0);
    if (mode === 'uni') i.write(b.op('or', k('eq', ayes(), 0), isUnopposed()), type);
    else i.write(mode === 'ballot' ? ayes() : mode === 'any' ? k('ne', ayes(), 0) : isUnopposed(), type);
  },

  activemask: (i) => i.write(activeAmong(i, uint(-1)), i.required('b32')),

  elect(i) {
    const { b, m } = i;
    const leader = b.op('ctz', activeAmong(i, memberMask(i, 1)));
    i.writePair(leader, 'b32', () => b.op('eq', leader, m.lane()));
  },

  redux(i) {
    const { b, k, m } = i;
    const op = i.required('add', 'min', 'max', 'and', 'or', 'xor');
    const type = i.required('u32', 's32', 'b32');
    const [own, mask] = [i.read(1, type), memberMask(i, 2)];
    const members = activeAmong(i, mask);
    const identity = constant(own.type, IDENTITIES[own.type as 'u32'][op]);
    const from = (value: Value, lane: Value) => b.convert(shuffle(i, b.convert(value, 'u32'), lane), own.type);
    if (!hasWholeWarps(i) || !isConstant(mask))
      return i.write(
        overLanes(i, members, op, identity, (lane) => from(own, lane)),
        type,
      );
    let total = b.op('select', hasLane(i, members, m.lane()), own, identity);
    for (let distance = 1; distance < WARP_SIZE; distance *= 2)
      total = b.op(op, total, from(total, k('xor', m.lane(), distance)));
    i.write(total, type);
  },

  match(i) {
    const { b } = i;
    const needsAll = i.required('any', 'all') === 'all';
    const words = b.toWords(i.read(1, i.required('b32', 'b64')));
    const members = activeAmong(i, memberMask(i, 2));
    const peers = overLanes(i, members, 'or', uint(0), (lane) => {
      const equal = words.map((word) => b.op('eq', shuffle(i, word, lane), word));
      return b.op(
        'select',
        equal.reduce((all, each) => b.op('and', all, each)),
        bitOf(i, lane),
        uint(0),
      );
    });
    const isUnanimous = b.op('eq', peers, members);
    i.writePair(needsAll ? b.op('select', isUnanimous, peers, uint(0)) : peers, 'b32', () => isUnanimous);
  },
};
