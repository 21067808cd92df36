/** One launch of a job, in terms that no longer depend on a device. */
import {
  type Dim3,
  type IrKernel,
  LaunchHeader,
  launchProofOf,
  type Params,
  specializableWords,
} from '@lockstep-gpu/compiler';
import {
  ArgumentError,
  type Device,
  type Kernel,
  type LaunchConfig,
  type LaunchPlan,
  planLaunch,
} from '@lockstep-gpu/core';
import { makePausable, type Pausable } from './pass/index.ts';
import { PERIOD } from './protocol.ts';
import { assembleValue, scalarsOf } from './values.ts';

export interface Program extends Pausable {
  /** The kernel's own. */
  readonly params: Params;
  readonly groupsWait: boolean;
  /** False if it came from bytes, and so must run bounds-checked. */
  readonly isTrusted: boolean;
}

export interface Step {
  readonly program: Program;
  readonly threads: Dim3;
  readonly groups: Dim3;
  readonly args: Readonly<Record<string, unknown>>;
}

export interface Launch {
  readonly kernel: Kernel;
  readonly args: object;
  readonly config: LaunchConfig;
}

/** A loop this short delays a stop by less than the cost of a yield point in it is worth. */
const SHORT_LOOP = 2 * PERIOD;

interface Variants {
  readonly proofs: Map<boolean, ReturnType<typeof launchProofOf>>;
  readonly programs: Map<string, Program>;
  readonly specializable: readonly number[];
}

const variantsByIr = new WeakMap<IrKernel, Variants>();

/** Like core, it makes one variant for each set of facts that a launch can have. */
function programFor(kernel: Kernel, plan: LaunchPlan, rank: number, shortLoop: number): Program {
  const { ir, words, exactThreads } = plan;
  const { params, groupsWait = false } = kernel;
  const variants: Variants = variantsByIr.get(ir) ?? {
    proofs: new Map(),
    programs: new Map(),
    specializable: specializableWords(ir),
  };
  variantsByIr.set(ir, variants);
  if (!variants.proofs.has(exactThreads)) variants.proofs.set(exactThreads, launchProofOf(ir, exactThreads));
  const proof = variants.proofs.get(exactThreads);
  const source = proof?.holds(words) ? proof.kernel : ir;

  const allocations = [...plan.ranges.values()].map(({ allocation }) => allocation);
  const memories = ir.memories.filter((memory) => memory.space === 'buffer');
  const buffers = memories.map(({ align }, i) => {
    const sharers = memories.filter((_, j) => allocations[j] === allocations[i]);
    const isAliased = sharers.length > 1 && sharers.some(({ writable }) => writable);
    return { align, aliasGroup: isAliased ? allocations.indexOf(allocations[i]) : undefined };
  });
  const multiplesOfFour = variants.specializable.filter((word) => words[word]! % 4 === 0);

  const aliases = buffers.map(({ aliasGroup }) => aliasGroup);
  const key = `${source === ir} ${exactThreads} ${aliases} ${multiplesOfFour} ${rank} ${groupsWait} ${shortLoop}`;
  let program = variants.programs.get(key);
  if (!program) {
    const specialization = { exactThreads, grid: 'direct', buffers, multiplesOfFour } as const;
    const options = { specialization, rank, groupsWait, shortLoop };
    program = { ...makePausable(source, options), params, groupsWait, isTrusted: true };
    variants.programs.set(key, program);
  }
  return program;
}

/** Throws what `device.launch` would. The step keeps copies of the values, as a launch does. */
export function stepOf(device: Device, { kernel, args, config }: Launch, shortLoop = SHORT_LOOP): Step {
  const plan = planLaunch(device, kernel, args, config);
  if (config.stream) throw new ArgumentError('a job runs on a stream of its own; leave `stream` out');
  const axes = (word: number): Dim3 => [plan.words[word]!, plan.words[word + 1]!, plan.words[word + 2]!];
  const groups = axes(LaunchHeader.groupCount);
  const rank = Math.max(1, groups.findLastIndex((count) => count > 1) + 1);
  const kept = Object.entries(kernel.params).map(([name, param]) => {
    const value = (args as Record<string, unknown>)[name];
    return [name, param.kind === 'buffer' ? value : assembleValue(param, scalarsOf(param, value).values())];
  });
  return {
    program: programFor(kernel, plan, rank, shortLoop),
    threads: axes(LaunchHeader.threadCount),
    groups,
    args: Object.fromEntries(kept),
  };
}
