/** Maps the kernel's subgroups onto the device's, or onto shared memory, and turns `broadcast` into a uniform load. */
import { type Features, threadsIn } from '../features.ts';
import type { Builder } from '../ir/builder.ts';
import type { Ballot, IrKernel, ScratchMemory, Shuffle, Statement, Value } from '../ir/types.ts';
import { contains, rewrite } from '../ir/walk.ts';
import { countedLoop, int, uint, withPrologue, wordAt } from './emit.ts';

const isSubgroupOp = (s: Statement): s is Shuffle | Ballot => s.kind === 'shuffle' || s.kind === 'ballot';

/** Several of the kernel's subgroups lie side by side in one of the device's. */
function onWiderSubgroups(kernel: IrKernel, deviceSize: number): IrKernel {
  const size = kernel.subgroupSize;
  return rewrite(kernel, (s, b) => {
    if (!isSubgroupOp(s)) return undefined;
    const firstLane = b.op('and', b.localIndex(kernel.groupSize), int(deviceSize - size));
    b.emit(s.kind === 'shuffle' ? { ...s, lane: b.op('or', firstLane, s.lane) } : s);
    if (s.kind === 'shuffle') return [s.result];
    return [b.op('and', b.op('shr', s.result, b.bitcast(firstLane, 'u32')), uint(2 ** size - 1))];
  });
}

const onSingleThreads = (kernel: IrKernel): IrKernel =>
  rewrite(kernel, (s, b) => {
    if (!isSubgroupOp(s)) return undefined;
    return s.kind === 'shuffle' ? [s.value] : b.toWords(s.condition);
  });

/**
 * Exchanges take turns on the two halves of one array, which saves the barrier after each read: before a thread writes
 * a half again, it has passed the next exchange's barrier, so every thread has finished reading.
 */
function throughSharedMemory(kernel: IrKernel, subgroupsToo: boolean): IrKernel {
  const size = kernel.subgroupSize;
  const half = subgroupsToo ? threadsIn(kernel.groupSize) : 1;
  const [prepared, { id, turn, thread }] = withPrologue(kernel, (b) => ({
    id: b.id(),
    turn: b.declare(int(0)),
    thread: b.localIndex(kernel.groupSize),
  }));
  const array: ScratchMemory = { id, name: 'exchange', space: 'shared', elementSize: 4, length: 2 * half };

  /** Returns the start of the half that was written. */
  const publish = (b: Builder, value: Value, from: 'first thread' | 'every thread'): Value => {
    const start = b.get(turn);
    b.set(turn, b.op('xor', start, int(half)));
    if (from === 'every thread') b.store(wordAt(id, b.op('add', start, thread)), 'u32', [value]);
    else b.store(wordAt(id, start), 'u32', [value], b.op('eq', thread, int(0)));
    b.emit({ kind: 'barrier', scope: 'shared' });
    return start;
  };

  return rewrite({ ...prepared, memories: [...kernel.memories, array] }, (s, b) => {
    if (s.kind === 'broadcast') {
      const address = wordAt(id, publish(b, s.value, 'first thread'));
      b.emit({ kind: 'load', address, type: 'u32', results: [s.result], uniform: true });
      return [s.result];
    }
    if (!subgroupsToo || !isSubgroupOp(s)) return undefined;
    const ownBit = () => b.op('shl', uint(1), b.bitcast(b.op('and', thread, int(size - 1)), 'u32'));
    const value = s.kind === 'shuffle' ? s.value : b.op('select', s.condition, ownBit(), uint(0));
    const subgroup = b.op('add', publish(b, value, 'every thread'), b.op('and', thread, int(-size)));
    const read = (lane: Value) => b.load(wordAt(id, b.op('add', subgroup, lane)), 'u32')[0]!;
    if (s.kind === 'shuffle') return [read(s.lane)];
    const bits = b.declare(uint(0));
    countedLoop(b, int(0), size, 1, (lane) => b.set(bits, b.op('or', b.get(bits), read(lane))));
    return [b.get(bits)];
  });
}

export function lowerCollectives(kernel: IrKernel, features: Features): IrKernel {
  const size = kernel.subgroupSize;
  const usesSubgroups = contains(kernel.body, isSubgroupOp);
  if (usesSubgroups && size === 1) return lowerCollectives(onSingleThreads(kernel), features);
  if (usesSubgroups && size > features.subgroupSize) return throughSharedMemory(kernel, true);
  const mapped =
    usesSubgroups && size < features.subgroupSize ? onWiderSubgroups(kernel, features.subgroupSize) : kernel;
  return contains(kernel.body, (s) => s.kind === 'broadcast') ? throughSharedMemory(mapped, false) : mapped;
}
