import { LaunchHeader, ReportLayout, threadsIn } from '@lockstep-gpu/compiler';
import { allocate } from '../memory.ts';
import { FUEL, type Launch } from '../program.ts';
import type { Task } from '../queue.ts';
import { SanitizerError } from './findings.ts';
import { Regions } from './regions.ts';
import { WatchedGroup } from './watched-group.ts';

export const GROUP_ORDERS = ['forward', 'reverse', 'shuffled'] as const;

export interface Schedule {
  /** The order in which groups start. */
  readonly groupOrder: (typeof GROUP_ORDERS)[number];
  /** Picks the shuffled order. */
  readonly seed: number;
  /**
   * The number of a group, counted with x fastest. It starts in its turn, is held at its first barrier or just after
   * its first atomic, and goes on once all the others have ended.
   */
  readonly starve?: number;
}

function* groupNumbers(count: number, { groupOrder, seed }: Schedule): Generator<number> {
  if (groupOrder !== 'shuffled') {
    for (let i = 0; i < count; i++) yield groupOrder === 'forward' ? i : count - 1 - i;
    return;
  }
  // Fisher-Yates, a step for each group. Entries are stored xor their index, so that zeros are the identity.
  const order = new Int32Array(allocate(count * Int32Array.BYTES_PER_ELEMENT, 'the sanitizer'));
  let state = Math.imul(seed, 0x9e3779b9);
  for (let i = 0; i < count; i++) {
    state = Math.imul(state, 1664525) + 1013904223;
    const pick = i + Math.floor(((state >>> 0) / 2 ** 32) * (count - i));
    yield order[pick]! ^ pick;
    order[pick] = order[i]! ^ i ^ pick;
  }
}

function* runGroups(launch: Launch, schedule: Schedule): Task {
  const regions = new Regions(launch);
  let starved: number | undefined;
  let fuel = FUEL;

  function* run(group: WatchedGroup): Task {
    do {
      fuel = group.advance(fuel);
      if (fuel >= 0) continue;
      group.checkProgress(starved);
      yield;
      fuel = FUEL;
    } while (!group.finished && !group.holding);
  }

  let held: WatchedGroup | undefined;
  let group: WatchedGroup | undefined;
  for (const number of groupNumbers(threadsIn(launch.groups), schedule)) {
    group ??= new WatchedGroup(launch, regions.sitesForGroup());
    group.start(number, number === schedule.starve);
    yield* run(group);
    if (group.holding) [held, starved, group] = [group, number, undefined];
  }
  starved = undefined;
  held?.release();
  if (held && !held.finished) yield* run(held);
}

/** Whether a bounds check or an assertion of the kernel's own has failed. */
function hasReportedFailure({ program, buffers, words }: Launch): boolean {
  const reports = buffers[program.buffers.findIndex(({ lengthWord }) => lengthWord === undefined)];
  const slot = words[LaunchHeader.reportSlot]! * ReportLayout.slotWords;
  return !!reports && !!new Int32Array(reports.allocation, reports.byteOffset)[slot];
}

export function* runSanitized(launch: Launch, schedule: Schedule): Task {
  try {
    yield* runGroups(launch, schedule);
  } catch (error) {
    // What goes wrong after a failed check follows from it, and core reports the check.
    if (!(error instanceof SanitizerError && hasReportedFailure(launch))) throw error;
  }
}
