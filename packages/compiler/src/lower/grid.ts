/** Fits the kernel to the grid that the device really runs: whole groups, perhaps folded into rows. */
import type { Specialization } from '../features.ts';
import { LaunchHeader } from '../ir/arguments.ts';
import type { Builder } from '../ir/builder.ts';
import type { Axis, Dim3, IrKernel, Value } from '../ir/types.ts';
import { rewrite } from '../ir/walk.ts';
import { endThread, int, uint, withPrologue } from './emit.ts';

const AXES: readonly Axis[] = [0, 1, 2];

/** Ends the spare groups of a folded grid, and gives the others their ids. */
function unfold(b: Builder, grid: 'line' | 'box', groupSize: Dim3): Value[] {
  const word = (index: number) => b.argument(index, 'u32');
  const device = (axis: Axis) => b.bitcast(b.builtin('groupId', axis), 'u32');
  let rest = b.op('add', b.op('mul', device(1), word(LaunchHeader.foldWidth)), device(0));
  const ids: Value[] = [];
  while (grid === 'box' && ids.length < 2) {
    const count = word(LaunchHeader.groupCount + ids.length);
    const quotient = b.op('div', rest, count);
    ids.push(b.op('sub', rest, b.op('mul', quotient, count)));
    rest = quotient;
  }
  b.if(b.op('le', word(LaunchHeader.groupCount + ids.length), rest), () => endThread(b));
  ids.push(rest);
  // The `min` changes no value. It tells range analysis what it knows of a `groupId`: that a global id cannot wrap.
  const greatest = (axis: Axis) => uint(Math.floor(2 ** 31 / groupSize[axis]) - 1);
  return AXES.map((axis) => (ids[axis] ? b.bitcast(b.op('min', ids[axis], greatest(axis)), 'i32') : int(0)));
}

function endSpareThreads(b: Builder, groupIds: readonly Value[], groupSize: Dim3): void {
  const spare = AXES.filter((axis) => groupSize[axis] > 1).map((axis) => {
    const globalId = b.op('add', b.op('mul', groupIds[axis]!, int(groupSize[axis])), b.builtin('localId', axis));
    return b.op('le', b.count(LaunchHeader.threadCount + axis), globalId);
  });
  if (spare.length === 0) return;
  const isSpare = spare.reduce((either, next) => b.op('or', either, next));
  b.if(isSpare, () => endThread(b));
}

export function fitToGrid(kernel: IrKernel, { grid, exactThreads }: Specialization): IrKernel {
  const { groupSize } = kernel;
  const [guarded, groupIds] = withPrologue(kernel, (b) => {
    const ids = grid === 'direct' ? AXES.map((axis) => b.builtin('groupId', axis)) : unfold(b, grid, groupSize);
    if (exactThreads) endSpareThreads(b, ids, groupSize);
    return ids;
  });
  return rewrite(guarded, (s) => {
    const isInPrologue = s.kind === 'builtin' && s.result.id >= kernel.nextId;
    if (s.kind !== 'builtin' || isInPrologue) return undefined;
    if (s.name === 'groupId') return [groupIds[s.axis]!];
    // The uniformity rule counts this id as uniform, which WGSL accepts only of a constant.
    return groupSize[s.axis] === 1 ? [int(0)] : undefined;
  });
}
