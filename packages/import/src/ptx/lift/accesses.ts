/** Loads, stores and atomics. */

import { type AccessType, type AtomicOp, constant, isConstant, type Memory, type Value } from '@lockstep-gpu/compiler';
import { int, uint } from '@lockstep-gpu/compiler/passes';
import { NO_ORDER_BETWEEN_GROUPS, SPLIT_THE_KERNEL } from '../../shared/fences.ts';
import { displace, type Pointer } from '../../shared/pointers.ts';
import { bitsOf, lanesOf } from '../flow/program.ts';
import type { Operand } from '../syntax/tree.ts';
import { ALL_SPACES } from './machine.ts';
import type { Lift, Lifts, Site } from './site.ts';
import { type Held, recast, STORED, valueTypeOf } from './types.ts';

const SPACES: Readonly<Record<string, readonly Memory['space'][]>> = {
  global: ['buffer', 'constant'],
  const: ['buffer', 'constant'],
  shared: ['shared'],
  'shared::cta': ['shared'],
  local: ['local'],
  param: ['local'],
  'param::entry': ['local'],
  'param::func': ['local'],
};
/** Cache policies and the scopes of relaxed accesses, which change no result. */
const HINTS = /^(nc|c[agsv]|lu|w[bt]|weak|cta|cluster|gpu|sys|L[12]::(?!cache_hint).*)$/;
const WIDEST_ACCESS = 16;

const spacesOf = (i: Site) => SPACES[i.option(...Object.keys(SPACES)) ?? ''] ?? ALL_SPACES;

function takeHints(i: Site): void {
  if (i.option('acquire', 'release', 'acq_rel')) throw i.unsupported(NO_ORDER_BETWEEN_GROUPS, SPLIT_THE_KERNEL);
  i.drop(HINTS);
}

function takeCachePolicy(i: Site): void {
  if (i.option('L2::cache_hint')) i.operand(i.operandCount - 1);
}

/** What `ld` and `st` have in common. */
function formOf(i: Site, data: Operand) {
  takeHints(i);
  takeCachePolicy(i);
  const type = i.required(...STORED);
  const size = bitsOf(type) / 8;
  const lanes = lanesOf(data);
  const count = Number(i.option('v2', 'v4', 'v8')?.[1] ?? 1);
  if (lanes.length !== count) throw i.m.refusal(`expected ${count} registers, but found ${lanes.length}`);
  const accessType = (size < 4 ? `${type[0] === 's' ? 'i' : 'u'}${8 * size}` : valueTypeOf(type)) as AccessType;
  return {
    type,
    size,
    lanes,
    accessType,
    spaces: spacesOf(i),
    isVolatile: i.option('volatile', 'relaxed') !== undefined,
  };
}

/** The pieces in which the IR can make an access. A vector is aligned to its whole size, which keeps it in one. */
function piecesOf(i: Site, address: Operand, { size, lanes, spaces, isVolatile }: ReturnType<typeof formOf>) {
  const count = size < 4 || isVolatile ? 1 : Math.min(lanes.length, WIDEST_ACCESS / size);
  const start = i.m.space.aligned(i.m.address(address, size * count, spaces), size * count);
  const isAtomic =
    isVolatile && size === 4 && !i.m.space.mayBeIn(start, 'local') && !i.m.space.mayBeIn(start, 'constant');
  return Array.from({ length: lanes.length / count }, (_, n) => ({
    pointer: displace(start, n * count * size),
    operands: lanes.slice(n * count, (n + 1) * count),
    isAtomic,
  }));
}

const load: Lift = (i) => {
  const { m } = i;
  const form = formOf(i, i.operand(0));
  const { type, size, lanes, accessType } = form;
  const address = i.operand(1);
  const { variable, offset } = m.plan.places.placeOf(address) ?? {};
  const isDirect =
    address.kind === 'address' && (address.items[0] === variable || !m.plan.places.indexed.has(variable!));
  if (variable && offset !== undefined && isDirect && m.memories.isParameter(variable)) {
    if (offset < 0 || offset + size * lanes.length > variable.bytes)
      throw m.refusal(`this reads outside \`${variable.name}\``);
    for (const [n, lane] of lanes.entries())
      m.write(lane, m.memories.parameter(variable, offset + n * size, type), type);
    return;
  }
  const values = piecesOf(i, address, form).flatMap(({ pointer, operands, isAtomic }): Held[] =>
    isAtomic ? [m.space.atomic(pointer, 'load', 'u32', [])] : m.space.load(pointer, accessType, operands.length),
  );
  for (const [n, lane] of lanes.entries()) m.write(lane, values[n]!, type, true);
};

const store: Lift = (i) => {
  const { b, m } = i;
  const form = formOf(i, i.operand(1));
  const pieces = piecesOf(i, i.operand(0), form);
  const storeAll = () => {
    for (const { pointer, operands, isAtomic } of pieces) {
      const values = operands.map((operand) => m.read(operand, form.size < 4 ? `b${8 * form.size}` : form.type));
      if (isAtomic) m.space.atomic(pointer, 'store', 'u32', [recast(b, values[0]!, 'u32')]);
      else m.space.store(pointer, form.accessType, values);
    }
  };
  if (form.isVolatile) m.space.storeVolatile(pieces[0]!.pointer, storeAll);
  else storeAll();
};

/** Replaces a word by `update` of it, and gives the old one. */
function updateWord({ b, m }: Site, pointer: Pointer, update: (old: Value) => Value): Value {
  const seen = b.declare(m.space.atomic(pointer, 'or', 'u32', [uint(0)]));
  b.labelled('loop', (label) => {
    const expected = b.get(seen);
    const found = m.space.atomic(pointer, 'compareExchange', 'u32', [expected, update(expected)]);
    b.set(seen, found);
    b.if(b.op('eq', found, expected), () => b.break(label));
  });
  return b.get(seen);
}

/** Each word is updated by itself, which gives the right total but no old value. */
function reduceWide(i: Site, pointer: Pointer, op: 'add' | 'and' | 'or' | 'xor', operand: Value): void {
  const { b, m } = i;
  const [low, high] = b.toWords(operand) as [Value, Value];
  const old = m.space.atomic(pointer, op, 'u32', [low]);
  const carry = op === 'add' ? b.toWords(b.op('lt', b.op('add', old, low), old))[0]! : uint(0);
  m.space.atomic(displace(pointer, 4), op, 'u32', [b.op('add', high, carry)]);
}

const atomic: Lift = (i) => {
  const { b, k, m } = i;
  takeHints(i);
  takeCachePolicy(i);
  i.option('relaxed');
  const op = i.required('add', 'min', 'max', 'and', 'or', 'xor', 'exch', 'cas', 'inc', 'dec');
  const type = i.required(...STORED);
  const first = i.opcode === 'atom' ? 1 : 0;
  const pointer = m.address(i.operand(first), Math.min(bitsOf(type) / 8, 4), spacesOf(i));
  const args = (op === 'cas' ? [1, 2] : [1]).map((n) => i.read(first + n, type));

  const isResultUsed = first === 1 && m.plan.read.has(i.operand(0));
  if (/^[bus]64$/.test(type) && !isResultUsed && (op === 'add' || op === 'and' || op === 'or' || op === 'xor')) {
    return reduceWide(i, pointer, op, args[0]!);
  }
  if (!/^[bus]32$/.test(type) && !(type === 'f32' && op === 'add')) {
    throw i.unsupported('atomics have 32 bits on every backend', 'Use a 32-bit type, or run it as a native module.');
  }
  let old: Value;
  if (op === 'inc' || op === 'dec') {
    const limit = b.convert(args[0]!, 'u32');
    old = updateWord(i, pointer, (word) =>
      op === 'inc'
        ? b.op('select', b.op('lt', word, limit), k('add', word, 1), uint(0))
        : b.op('min', k('sub', word, 1), limit),
    );
  } else {
    const name: AtomicOp = op === 'exch' ? 'exchange' : op === 'cas' ? 'compareExchange' : op;
    old = m.space.atomic(pointer, name, args[0]!.type as 'u32', args);
  }
  if (first === 1) i.write(old, type);
};

/** `cp.async` finishes at once, so there is nothing to wait for. */
const copyAsync: Lift = (i) => {
  const { b, k, m } = i;
  if (!i.option('async') || i.has('bulk') || i.has('mbarrier')) throw i.unsupported();
  const wait = i.option('commit_group', 'wait_group', 'wait_all');
  if (wait === 'wait_group') i.operand(0);
  if (wait) return;
  takeHints(i);
  const hasSourceSize = i.operandCount - Number(i.has('L2::cache_hint')) > 3;
  takeCachePolicy(i);
  const size = i.read(2, 'u32');
  const bytes = isConstant(size) ? Number(size.value) : 0;
  if (bytes !== 4 && bytes !== 8 && bytes !== 16) throw i.unsupported('it must copy 4, 8 or 16 bytes');
  const [to, from] = [0, 1].map((n) => m.space.aligned(m.address(i.operand(n), bytes, spacesOf(i)), bytes)) as [
    Pointer,
    Pointer,
  ];
  if (!hasSourceSize) return m.space.store(to, 'u32', m.space.load(from, 'u32', bytes / 4));
  const available = i.read(3, 's32');
  for (let at = 0; at < bytes; at += 4) {
    const word = b.declare(uint(0));
    const count = k('sub', available, at);
    b.if(b.op('lt', int(0), count), () => {
      const spare = b.convert(k('shl', b.op('sub', int(4), k('min', count, 4)), 3), 'u32');
      b.set(word, b.op('and', m.space.load(displace(from, at), 'u32')[0]!, b.op('shr', uint(-1), spare)));
    });
    m.space.store(displace(to, at), 'u32', [b.get(word)]);
  }
};

const hint: Lift = (i) => {
  i.drop(/./);
  i.operand(0);
};

export const ACCESS_LIFTS: Lifts = {
  ld: load,
  ldu: load,
  st: store,
  atom: atomic,
  red: atomic,
  cp: copyAsync,
  prefetch: hint,
  prefetchu: hint,
  nanosleep: hint,
  isspacep(i) {
    const { b, m } = i;
    const spaces = SPACES[i.required('global', 'shared', 'shared::cta', 'local')]!;
    const { tag, targets } = m.address({ kind: 'address', items: [i.operand(1)], offset: 0 }, 1, ALL_SPACES);
    const inside = targets.filter((target) => spaces.some((space) => space === m.space.memoryOf(target)?.space));
    i.write(
      inside.reduce<Value>((any, target) => b.op('or', any, b.op('eq', tag, int(target))), constant('bool', false)),
      'pred',
    );
  },
};
