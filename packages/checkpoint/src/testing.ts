/** For suites and fuzzers: a launch that stops at chosen points, with no wait in between. */
import type { Device, Kernel, LaunchConfig } from '@lockstep-gpu/core';
import { Execution } from './execution.ts';
import { UNLIMITED } from './protocol.ts';
import { stepOf } from './step.ts';

/** Where `launchWithStops` stops a kernel. */
export interface StopPlan {
  /** It first stops this many times in a row at the very next yield point. Above 0, even short loops get one. */
  readonly everyPoint: number;
  /** Then this many times after random amounts of work, and then it runs to the end. */
  readonly atRandom: number;
  /** From 0 up to 1. */
  random(): number;
}

/** Few enough that each slot of a small grid runs several groups. */
const SLOTS = 3;
/** Random budgets are spread evenly over the powers of two up to this one, small ones first. */
const MOST_BUDGET_BITS = 16;

/**
 * Has the effect of `device.launch`, except that after a failure other groups may never run. Resolves to whether the stops
 * at every point lasted to the kernel's end.
 */
export function launchWithStops(
  device: Device,
  kernel: Kernel,
  args: object,
  config: LaunchConfig,
  { everyPoint, atRandom, random }: StopPlan,
): Promise<boolean> {
  const step = stepOf(device, { kernel, args, config }, everyPoint > 0 ? 0 : undefined);
  const groups = step.groups[0] * step.groups[1] * step.groups[2];
  const execution = new Execution(device, [step], { repeat: 1, mostSlots: Math.ceil(groups / SLOTS) || 1 });
  // A kernel that stops only between groups has no more points than groups.
  const most = step.program.frameWords > 0 ? Number.POSITIVE_INFINITY : groups + 1;
  const run = (budget: number, isThorough: boolean) => execution.enqueue(0, { epoch: 1, budget, isThorough });
  try {
    for (let i = 0; i < Math.min(everyPoint, most); i++) run(1, true);
    const wasCovered = execution.status().then(
      ({ turn }) => turn === 1,
      () => true,
    );
    const bits = Array.from({ length: Math.min(atRandom, most) }, () => random() * MOST_BUDGET_BITS);
    for (const exponent of bits.sort((a, b) => a - b)) run(Math.ceil(2 ** exponent), true);
    run(UNLIMITED, true);
    return wasCovered;
  } finally {
    execution.dispose();
  }
}
