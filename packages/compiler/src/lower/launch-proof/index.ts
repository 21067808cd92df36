/**
 * Bounds checks that cost nothing. Most indices depend only on ids, loop counters and the launch's arguments, so the
 * host can bound them by interval arithmetic, and run a variant without their checks if all are in range.
 */

import { recheck } from '#recheck';
import { sizeOf } from '../../ir/scalars.ts';
import type { Body, IrKernel, Memory, Statement } from '../../ir/types.ts';
import { isAccess, laneCountOf, mapBodies } from '../../ir/walk.ts';
import { IntervalProgram, type Slot } from './interval-program.ts';
import { Ranges } from './ranges.ts';
import { OutOfSteps, Terms } from './terms.ts';
import { type Site, traceAccesses } from './trace.ts';

/** The bounds checks that the host can do in place of the device. */
export interface LaunchProof {
  /** The kernel with `inBounds` on the accesses that `holds` vouches for. */
  readonly kernel: IrKernel;
  /** Whether those are all in range, in every thread of a launch with these words, whatever its buffers hold. */
  holds(words: Uint32Array): boolean;
}

/** Bounds what a launch with new sizes can spend on a proof. A small kernel's takes a few dozen steps. */
const MAX_STEPS_PER_LAUNCH = 4096;

/** The least and the greatest index at which all the bytes of the access lie in the memory. */
function validIndices(
  program: IntervalProgram,
  { access }: Site,
  memory: Memory,
): { least: Slot; most: Slot } | undefined {
  const { stride, offset } = access.address;
  const word = memory.space === 'buffer' ? memory.lengthWord : -1;
  if (stride <= 0 || word === undefined) return undefined;
  const end = offset + laneCountOf(access) * sizeOf(access.type);
  const length = memory.space === 'buffer' ? program.word(word, 'i32') : program.constant(memory.length);
  const apply = (op: 'mul' | 'sub' | 'floorDiv', slot: Slot, by: number) => program.op(op, slot, program.constant(by));
  const most =
    stride === memory.elementSize
      ? apply('sub', length, Math.ceil(end / stride))
      : apply('floorDiv', apply('sub', apply('mul', length, memory.elementSize), end), stride);
  return { least: program.constant(Math.ceil(-offset / stride)), most };
}

function prove(kernel: IrKernel, exactThreads: boolean): LaunchProof | undefined {
  recheck(kernel);
  const terms = new Terms();
  const program = new IntervalProgram();
  const ranges = new Ranges(program, terms, kernel.groupSize);
  const memories = new Map(kernel.memories.map((memory) => [memory.id, memory]));
  const isCovered = (site: Site): boolean => {
    const memory = memories.get(site.access.address.memory)!;
    const valid = !memory.unchecked && ranges.isBounded(site.index) && validIndices(program, site, memory);
    if (!valid) return false;
    const place = ranges.placeWhere(site.facts);
    const obligation = { reached: place.reached, value: ranges.rangeOf(site.index, place), ...valid };
    if (program.verdict(obligation) === false) return false;
    program.require(obligation);
    return true;
  };

  // One statement may stand in several places.
  const covered = new Map<Statement, boolean>();
  for (const site of traceAccesses(kernel, exactThreads, terms)) {
    covered.set(site.access, covered.get(site.access) !== false && isCovered(site));
  }
  ranges.justifyCounters();
  const holds = [...covered.values()].includes(true) && program.finish(MAX_STEPS_PER_LAUNCH);
  if (!holds) return undefined;
  const mark = (body: Body): Body =>
    body.map((s) => (isAccess(s) && covered.get(s) ? { ...s, inBounds: true } : mapBodies(s, mark)));
  return { kernel: { ...kernel, body: mark(kernel.body) }, holds };
}

/**
 * For launches with or without `exactThreads`. Undefined if it is unchecked, if every index depends on
 * data, or if it is too large to be worth the time.
 */
export function launchProofOf(kernel: IrKernel, exactThreads: boolean): LaunchProof | undefined {
  try {
    return kernel.checked ? prove(kernel, exactThreads) : undefined;
  } catch (error) {
    if (error instanceof OutOfSteps) return undefined;
    throw error;
  }
}
