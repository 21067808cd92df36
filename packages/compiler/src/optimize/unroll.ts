/** Fully unrolls loops of constant length that are tiny, or whose counters index local memory. */
import { Builder } from '../ir/builder.ts';
import { cloneBody } from '../ir/clone.ts';
import { isConstant } from '../ir/scalars.ts';
import type { Body, IrKernel, Labelled, Statement, Value } from '../ir/types.ts';
import { contains, isAccess, mapBodies, visit } from '../ir/walk.ts';
import { type CountedLoop, countTrips, findCountedLoops } from './counted-loops.ts';
import { Definitions, mapKernelBodies } from './values.ts';

/** Limits on one loop: its trips, and its statements once unrolled. */
const TINY = { trips: 32, size: 256 };
const FOR_REGISTERS = { trips: 256, size: 32768 };
/** More than a thread has registers for. */
const MOST_LOCAL_BYTES = 1024;
/** How many statements one run may add. */
const MOST_GROWTH = 65536;

/** The counters that must become constants for some local memory to have only constant indices. */
function countersIndexingLocals(kernel: IrKernel, loops: ReadonlyMap<number, CountedLoop>, definitions: Definitions) {
  const indices = new Map<number, Value[]>();
  for (const memory of kernel.memories) {
    if (memory.space === 'local' && memory.length * memory.elementSize <= MOST_LOCAL_BYTES) indices.set(memory.id, []);
  }
  const needed = new Set<number>();
  if (!indices.size) return needed;

  const byCounter = new Map([...loops.values()].map((loop) => [loop.counter, loop]));
  /** Registers that depend only on constants and counters. */
  const foreseeable = new Set<number>();
  const isForeseeable = (value: Value) => isConstant(value) || foreseeable.has(value.id);
  visit(kernel.body, (s) => {
    if (s.kind === 'op' && s.args.every(isForeseeable)) foreseeable.add(s.result.id);
    else if (s.kind === 'get' && byCounter.has(s.result.id)) {
      if (isForeseeable(byCounter.get(s.result.id)!.first)) foreseeable.add(s.result.id);
    } else if (isAccess(s)) indices.get(s.address.memory)?.push(s.address.index);
  });

  for (const memoryIndices of indices.values()) {
    const pending = memoryIndices.every(isForeseeable) ? memoryIndices : [];
    for (let value = pending.pop(); value; value = pending.pop()) {
      if (isConstant(value) || needed.has(value.id)) continue;
      needed.add(value.id);
      const loop = byCounter.get(value.id);
      if (!loop) pending.push(...(definitions.get(value)?.args ?? []));
      else if (isForeseeable(loop.done)) pending.push(loop.first, loop.done);
    }
  }
  return needed;
}

export function unrollLoops(kernel: IrKernel): IrKernel {
  const definitions = Definitions.of(kernel);
  const loops = findCountedLoops(kernel, definitions);
  if (!loops.size) return kernel;
  const needed = countersIndexingLocals(kernel, loops, definitions);
  const ids = new Builder(kernel.nextId);
  let [emitted, growth, changed] = [0, 0, false];

  const unroll = (loop: Labelled, counted: CountedLoop, size: number): Statement => {
    const limits = needed.has(counted.counter) ? FOR_REGISTERS : TINY;
    const room = Math.min(limits.size, MOST_GROWTH - growth);
    const trips = size > room ? undefined : countTrips(counted, definitions, Math.min(limits.trips, room / size));
    if (trips === undefined) return loop;
    // The calls that are left are to large functions, and drivers inline every copy.
    if (limits === TINY && contains(loop.body, ({ kind }) => kind === 'call')) return loop;
    changed = true;
    growth += Math.max(trips - 1, 0) * size;
    emitted += (trips - 1) * size + counted.exit;
    const pass = loop.body.toSpliced(counted.exit, 1);
    const copies = [...Array<Body>(trips).fill(pass), pass.slice(0, counted.exit)];
    return { ...loop, kind: 'block', body: copies.flatMap((copy) => cloneBody(copy, ids)) };
  };

  const unrollBody = (body: Body): Body =>
    body.map((original) => {
      const before = ++emitted;
      const s = mapBodies(original, unrollBody);
      return s.kind === 'loop' && loops.has(s.label) ? unroll(s, loops.get(s.label)!, emitted - before) : s;
    });
  const unrolled = mapKernelBodies(kernel, unrollBody);
  return changed ? { ...unrolled, nextId: ids.nextId } : kernel;
}
