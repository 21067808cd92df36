/** Ids, barriers, atomics and the copies that a group makes together. */
import { type AtomicOp, type Axis, isConstant, LaunchHeader, threadsIn, type Value } from '@lockstep-gpu/compiler';
import { int } from '@lockstep-gpu/compiler/passes';
import { advance, type Pointer } from '../../shared/pointers.ts';
import { type Context, NOTHING, type Operand, single } from '../lift/context.ts';
import { scalarAs } from '../lift/conversions.ts';
import { pickCell, put, read, requireWritable } from '../lift/places.ts';
import { INT, isSameType, sizeOf, UINT, ULONG } from '../types.ts';
import { builtin, type Family, family } from './builtin.ts';

const AXES = [0, 1, 2] as const;
const GLOBAL_FENCE = 2;

/** While the file is being parsed it is unknown. */
const groupSize = (cx: Context, axis: Axis) => (cx.groupSize ? int(cx.groupSize[axis]) : cx.b.register('i32'));
const localIndex = (cx: Context) => (cx.groupSize ? cx.b.localIndex(cx.groupSize) : cx.b.register('i32'));

function asSize(cx: Context, count: Value): Operand {
  cx.counts.add(count);
  return single(ULONG, cx.b.convert(count, 'u64'));
}

/** `beyond` is the answer for a fourth axis. */
const perAxis = (beyond: number, of: (cx: Context, axis: Axis) => Value) =>
  builtin(1, (cx, [axis]) => {
    const cells = [{ get: () => int(beyond) }, ...AXES.map((each) => ({ get: () => of(cx, each) }))];
    return asSize(cx, pickCell(cx, cells, cx.b.op('add', scalarAs(cx, axis!, INT), int(1))).get() as Value);
  });

function coversBuffers(cx: Context, flags: Operand): boolean {
  const fences = scalarAs(cx, flags, UINT);
  return !isConstant(fences) || (Number(fences.value) & GLOBAL_FENCE) !== 0;
}

const barrier = builtin(1, (cx, [flags]) => {
  cx.b.emit({ kind: 'barrier', scope: coversBuffers(cx, flags!) ? 'all' : 'shared' });
  return NOTHING;
});

/** OpenCL 1.2 promises nothing of what other groups see, but programs count on it. */
const fence = builtin(1, (cx, [flags]) => {
  cx.space.fence('`mem_fence`', coversBuffers(cx, flags!));
  return NOTHING;
});

/** Each thread copies its share at once; `wait_group_events` is then a barrier. */
function groupCopy(cx: Context, target: Operand, source: Operand, count: Operand, stride: Value): Operand | undefined {
  const { b } = cx;
  if (target.type.kind !== 'pointer' || source.type.kind !== 'pointer' || !isSameType(target.type, source.type))
    return undefined;
  const type = target.type.to;
  const isGather = type.space === 'local';
  const at = ({ parts }: Operand, i: Value, isStrided: boolean) => ({
    type,
    pointer: advance(b, parts[0] as Pointer, isStrided ? b.op('mul', i, stride) : i, sizeOf(type), cx.checked),
  });
  const end = scalarAs(cx, count, INT);
  const counter = b.declare(localIndex(cx));
  b.labelled('loop', (label) => {
    const i = b.get(counter);
    b.if(b.op('le', end, i), () => b.break(label));
    const destination = at(target, i, !isGather);
    requireWritable(cx, destination);
    put(cx, destination, read(cx, at(source, i, isGather)).parts);
    b.set(counter, b.op('add', i, int(threadsIn(cx.groupSize ?? [1, 1, 1]))));
  });
  return single(INT, int(0));
}

export const THREADS = family({
  get_local_id: perAxis(0, ({ b }, axis) => b.builtin('localId', axis)),
  get_group_id: perAxis(0, ({ b }, axis) => b.builtin('groupId', axis)),
  get_global_id: perAxis(0, (cx, axis) =>
    cx.b.op('add', cx.b.op('mul', cx.b.builtin('groupId', axis), groupSize(cx, axis)), cx.b.builtin('localId', axis)),
  ),
  get_local_size: perAxis(1, groupSize),
  get_num_groups: perAxis(1, ({ b }, axis) => b.count(LaunchHeader.groupCount + axis)),
  get_global_size: perAxis(1, ({ b }, axis) => b.count(LaunchHeader.threadCount + axis)),
  get_global_offset: perAxis(0, () => int(0)),
  get_local_linear_id: builtin(0, (cx) => asSize(cx, localIndex(cx))),
  get_work_dim: builtin(0, ({ b }) => {
    const isUsed = (axis: Axis) => b.op('lt', int(1), b.count(LaunchHeader.threadCount + axis));
    return single(UINT, b.convert(b.op('select', isUsed(2), int(3), b.op('select', isUsed(1), int(2), int(1))), 'u32'));
  }),
  ...{ barrier, work_group_barrier: barrier, mem_fence: fence, read_mem_fence: fence, write_mem_fence: fence },
  prefetch: builtin(2, () => NOTHING),
  async_work_group_copy: builtin(4, (cx, [target, source, count]) => groupCopy(cx, target!, source!, count!, int(1))),
  async_work_group_strided_copy: builtin(5, (cx, [target, source, count, stride]) =>
    groupCopy(cx, target!, source!, count!, scalarAs(cx, stride!, INT)),
  ),
  wait_group_events: builtin(2, ({ b }) => {
    b.emit({ kind: 'barrier', scope: 'all' });
    return NOTHING;
  }),
});

const ATOMIC_OPS: Readonly<Record<string, AtomicOp>> = {
  sub: 'add',
  inc: 'add',
  dec: 'add',
  xchg: 'exchange',
  cmpxchg: 'compareExchange',
};

export const ATOMICS: Family = (name) => {
  const verb = /^atom(?:ic)?_(add|sub|inc|dec|xchg|cmpxchg|min|max|and|or|xor)$/.exec(name)?.[1];
  if (!verb) return undefined;
  const isStep = verb === 'inc' || verb === 'dec';
  return builtin(isStep ? 1 : verb === 'cmpxchg' ? 3 : 2, (cx, [target, ...operands]) => {
    const type = target!.type.kind === 'pointer' ? target!.type.to : undefined;
    if (type?.kind !== 'scalar' || (type.class === 'float' && verb !== 'xchg')) return undefined;
    if (type.size === 8) throw cx.refuse('64-bit atomics are not supported');
    if (type.size !== 4 || (type.space !== 'global' && type.space !== 'local')) return undefined;
    const args = (isStep ? [single(INT, int(1))] : operands).map((operand) => scalarAs(cx, operand, type));
    const signed = verb === 'sub' || verb === 'dec' ? [cx.b.op('neg', args[0]!)] : args;
    const op = ATOMIC_OPS[verb] ?? (verb as AtomicOp);
    return single(type, cx.space.atomic(target!.parts[0] as Pointer, op, type.register as 'i32', signed));
  });
};
