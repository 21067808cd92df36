/** The checkpoint pass: from a kernel's IR to that of one that can stop and carry on, on any backend. */
import {
  type Body,
  type BufferMemory,
  bodiesOf,
  contains,
  type GetVariable,
  hasCollectives,
  type IrKernel,
  rewrite,
  type ScratchMemory,
  type Specialization,
  type Statement,
  validate,
} from '@lockstep-gpu/compiler';
import {
  addBoundsChecks,
  atomic,
  broadcast,
  eliminateDeadCode,
  ensureUniformity,
  fitToGrid,
  inlineCalls,
  int,
  optimize,
  resolveTileProducts,
  specialize,
  uint,
  wordAt,
} from '@lockstep-gpu/compiler/passes';
import { HOLDING, JOB_WORDS } from '../protocol.ts';
import { type WordArray, wordArraysOf } from './arrays.ts';
import { JobBuilder } from './context.ts';
import { estimateCosts } from './costs.ts';
import { demoteRegisters } from './demote.ts';
import { factRestorer } from './facts.ts';
import { Frame, GROUP_POINT, POSITION } from './frame.ts';
import { findLiveVariables } from './liveness.ts';
import { Meter } from './meter.ts';
import { findRegions } from './regions.ts';
import { makeResident, type Resident, statusOfSlot } from './resident.ts';
import { meterLoops } from './strips.ts';
import { unrollShortLoops } from './unroll.ts';
import { weave } from './weave.ts';

export interface PassOptions {
  /** Its `grid` is `direct`. */
  readonly specialization: Specialization;
  /** The number of axes that the grid uses. */
  readonly rank: number;
  readonly groupsWait: boolean;
  /** Loops that are sure to end within this much work get no yield point. */
  readonly shortLoop: number;
}

export interface Pausable {
  /** Takes the state buffer after the kernel's own, and `JOB_WORDS` after its arguments. */
  readonly ir: IrKernel;
  /** The words that a stopped group takes; 0 if groups never stop inside. */
  readonly frameWords: number;
  /** The work of one group, with one pass of each loop that yields. */
  readonly groupCost: number;
}

/** Finding the next group. */
const GROUP_OVERHEAD = 8;

/** Whether a statement is, or holds, one of these loops. */
function holdsLoopOf(labels: ReadonlyMap<number, unknown>): (s: Statement) => boolean {
  const known = new WeakMap<Statement, boolean>();
  const holds = (s: Statement): boolean => {
    if (s.kind !== 'if' && !('body' in s)) return false;
    const isOne = s.kind === 'loop' && labels.has(s.label);
    if (!known.has(s)) known.set(s, isOne || bodiesOf(s).some((body) => body.some(holds)));
    return known.get(s)!;
  };
  return holds;
}

/** Emits the resident body with its yield points. Returns the size of a frame, and the memory that votes need. */
function emitStoppable(
  b: JobBuilder,
  kernel: IrKernel,
  resident: Resident,
  arrays: readonly WordArray[],
  loops: ReadonlyMap<number, number>,
): { frameWords: number; votes: ScratchMemory } {
  const { entry, isHolding, position, groupIds, groupLoop } = resident;
  const votes: ScratchMemory = { id: b.id(), name: 'votes', space: 'shared', elementSize: 4, length: 1 };
  atomic(b, 'exchange', wordAt(votes.id, int(0)), [uint(0)], b.isFirstThread());
  const meters = { thread: new Meter(b, 'thread'), group: new Meter(b, 'group') };
  const withBody = (body: Body): IrKernel => ({ ...kernel, body, nextId: b.nextId });

  const yields = holdsLoopOf(loops);
  const regions = findRegions(b, withBody([...entry, ...resident.body]), yields);
  const strips = new Set<number>();
  const metered = meterLoops(b, regions.body, loops, regions.labels, meters, strips);
  const analysed = withBody([...b.body, ...metered]);
  const start = metered.findIndex(yields);
  b.emitAll(metered.slice(0, start));
  const { body, recomputed, registers } = demoteRegisters(b, metered.slice(start), groupIds, yields);

  // The position comes back before all else, so that whatever follows from the group's id can be computed again.
  const frame = new Frame(b, kernel, arrays, position);
  const isInRegion = (s: Statement) =>
    s.kind === 'block' && regions.labels.has(s.label) && contains(s.body, (l) => 'label' in l && l.label === groupLoop);
  const threadsRoam = contains(body, isInRegion);
  const resume = b.declare(int(0));
  b.if(isHolding, () => {
    b.set(resume, broadcast(b, frame.load(GROUP_POINT, [resume])[0]!));
    for (const [i, value] of frame.load(POSITION, position).entries()) {
      b.set(position[i]!, threadsRoam ? value : broadcast(b, value));
    }
  });
  frame.restoreArrays(isHolding);

  const unsaved = new Set([...position, ...meters.thread.variables, ...meters.group.variables].map(({ id }) => id));
  const isSaved = ({ variable }: GetVariable) => !unsaved.has(variable.id);
  const isUniform = ({ variable, result }: GetVariable) =>
    regions.uniform.has((registers.get(variable.id) ?? result).id);
  weave(b, body, resume, {
    yields,
    loops,
    strips,
    regions: regions.labels,
    recomputed,
    live: findLiveVariables(body, isSaved),
    liveUniform: findLiveVariables(body, isUniform),
    restateFacts: factRestorer(b, analysed, registers),
    meters,
    frame,
    votes: votes.id,
  });

  frame.save(POSITION, position);
  frame.saveArrays();
  atomic(b, 'exchange', statusOfSlot(b), [uint(HOLDING)], b.isFirstThread());
  return { frameWords: frame.words, votes };
}

/** A group must not stop, or move on to the next, with copies under way. */
const withoutAsyncStores = (kernel: IrKernel): IrKernel =>
  rewrite(kernel, (s, b) => {
    if (s.kind === 'store' && s.async) b.emit({ ...s, async: undefined });
    else if (s.kind !== 'commitCopies' && s.kind !== 'waitCopies') return undefined;
    return [];
  });

/** Checks are added and the kernel optimised first, while nothing that can come back from memory blurs the proofs. */
function prepare(source: IrKernel, specialization: Specialization): IrKernel {
  validate(source);
  // Bounds checks do not reach into functions, so a snapshot may hold none.
  let kernel = specialize(source.functions.length > 0 ? inlineCalls(source) : source, specialization);
  if (hasCollectives(kernel)) kernel = ensureUniformity(kernel);
  kernel = resolveTileProducts(kernel, false);
  if (kernel.checked) kernel = addBoundsChecks(kernel);
  return optimize(fitToGrid(withoutAsyncStores(kernel), specialization));
}

export function makePausable(source: IrKernel, { specialization, rank, groupsWait, shortLoop }: PassOptions): Pausable {
  const prepared = prepare(source, specialization);
  const { total, yielding, short } = estimateCosts(prepared, shortLoop);
  const kernel = unrollShortLoops(prepared, short);
  const groupCost = total + GROUP_OVERHEAD;
  const stopsInside = yielding.size > 0 && !groupsWait;
  const arrays = wordArraysOf(kernel);
  const b = new JobBuilder(kernel);
  const resident = makeResident(
    b,
    kernel,
    arrays.filter(({ memory }) => memory.space === 'shared'),
    { rank, clearsShared: source.checked, whole: stopsInside ? undefined : { cost: groupCost, isAwaited: groupsWait } },
  );

  const stoppable =
    stopsInside && emitStoppable(b, kernel, resident, arrays, yielding.set(resident.groupLoop, groupCost));
  if (!stoppable) b.emitAll([...resident.entry, ...resident.body]);

  const resized = new Map(arrays.map(({ memory }) => [memory.id, memory]));
  const state: BufferMemory = {
    id: b.state,
    name: 'job state',
    space: 'buffer',
    writable: true,
    elementSize: 4,
    align: 4,
  };
  const ir = eliminateDeadCode({
    ...kernel,
    checked: false,
    // Loops with no yield point are bounded, unless groups wait on one another: those still need lowering's watchdog.
    ...(!groupsWait && { stopBuffer: b.state }),
    argumentWords: kernel.argumentWords + 1 + JOB_WORDS.length,
    memories: [
      ...kernel.memories.map((memory) => resized.get(memory.id) ?? memory),
      state,
      ...(stoppable ? [stoppable.votes] : []),
    ],
    body: b.body,
    nextId: b.nextId,
  });
  // The job's words would otherwise get variants of their own, as if they were sizes that the kernel was given.
  const unspecialized = rewrite(ir, (s, builder) => {
    if (s.kind !== 'argument' || s.word <= kernel.argumentWords) return undefined;
    builder.emit({ ...s, multipleOf: 1 });
    return [s.result];
  });
  return { ir: unspecialized, frameWords: stoppable ? stoppable.frameWords : 0, groupCost };
}
