import { type Dim3, excerpt, type Statement } from '@lockstep-gpu/compiler';
import { LaunchError } from '@lockstep-gpu/core';
import type { Launch } from '../program.ts';
import type { Site } from './regions.ts';

/** The kind of fault that the sanitizer found. */
export type Finding = 'range' | 'unwritten' | 'race' | 'unawaited' | 'divergence' | 'spin';

/** The sanitizer found a fault in a running kernel, and stopped the launch there. */
export class SanitizerError extends LaunchError {
  override name = 'SanitizerError';
  readonly finding: Finding;

  constructor(finding: Finding, message: string) {
    super(message);
    this.finding = finding;
  }
}

/** One thread's access. `byte` counts from the start of the site's array. */
export interface Touch {
  readonly site: Site;
  readonly byte: number;
  readonly group: number;
  readonly thread: number;
}

export interface Stop {
  readonly thread: number;
  /** Absent if the thread has ended. */
  readonly at: Statement | undefined;
}

export const coordinatesOf = (number: number, [width, height]: Dim3): Dim3 => [
  number % width,
  Math.floor(number / width) % height,
  Math.floor(number / (width * height)),
];

function position(number: number, size: Dim3): string {
  if (size[1] * size[2] === 1) return String(number);
  return `(${coordinatesOf(number, size)
    .slice(0, size[2] === 1 ? 2 : 3)
    .join(', ')})`;
}

/** By `AccessKind`. */
const VERBS = ['writes', 'atomically updates', 'reads', 'atomically reads'];
const SPACES = { buffer: 'buffer', shared: 'shared array', local: 'local array', constant: 'constant array' };

function element({ site: { region }, byte }: Touch): string {
  const { name, elementSize } = region.memory;
  return `index ${Math.floor(byte / elementSize)} of ${SPACES[region.space]} ${JSON.stringify(name)}`;
}

/** Words the errors of one launch. */
export class Findings {
  readonly #launch: Launch;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  outOfRange(touch: Touch): SanitizerError {
    const { byteLength, memory } = touch.site.region;
    return this.#error('range', [
      `${this.#action(touch)}, whose length is ${byteLength / memory.elementSize}`,
      this.#line(touch.site.access),
      '  Keep the index from 0 up to the length.',
    ]);
  }

  unwritten(touch: Touch): SanitizerError {
    const shared = touch.site.region.space === 'shared';
    return this.#error('unwritten', [
      `${this.#action(touch)}, which ${shared ? 'no thread of the group has' : 'it has not'} written`,
      this.#line(touch.site.access),
      shared ? '  Write it first, and call gpu.barrier() before other threads use it.' : '  Write it first.',
    ]);
  }

  race(earlier: Touch, later: Touch): SanitizerError {
    return this.#error('race', [
      `a race on ${element(later)}`,
      `  ${this.#action(earlier)}`,
      this.#line(earlier.site.access),
      `  ${this.#action(later)}`,
      this.#line(later.site.access),
      earlier.group === later.group
        ? '  Put gpu.barrier() between the two, make both atomic, or give each thread its own element.'
        : '  Nothing orders the groups of a launch: make both atomic, or split the work into two launches.',
    ]);
  }

  unawaited(copy: Touch, touch: Touch): SanitizerError {
    return this.#error('unawaited', [
      `${this.#action(touch)}, the target of a copy that is still under way`,
      this.#line(touch.site.access),
      `  ${this.#thread(copy.group, copy.thread)} started the copy`,
      this.#line(copy.site.access),
      '  Call gpu.commitCopies() and gpu.waitCopies() first, and then gpu.barrier() for other threads.',
    ]);
  }

  divergence(group: number, stops: readonly Stop[]): SanitizerError {
    return this.#error('divergence', [
      'the threads of a group do not reach the same barrier or subgroup operation',
      ...stops.flatMap(({ thread, at }) => [
        `  ${this.#thread(group, thread)} ${at ? `waits at a ${at.kind}` : 'has ended'}`,
        this.#line(at),
      ]),
      '  Move it out of branches and loops that only some threads take.',
    ]);
  }

  spin(poll: Touch, starved: number | undefined): SanitizerError {
    const cause = starved === undefined ? 'no other group runs' : `${this.#group(starved)} is starved`;
    return this.#error('spin', [
      `${this.#thread(poll.group, poll.thread)} keeps waiting for ${element(poll)} to change while ${cause}`,
      this.#line(poll.site.access),
      "  A group may not rely on another making progress: bound the wait, then do the other group's work.",
    ]);
  }

  #group(group: number): string {
    return `group ${position(group, this.#launch.groups)}`;
  }

  #thread(group: number, thread: number): string {
    return `thread ${position(thread, this.#launch.program.kernel.groupSize)} of ${this.#group(group)}`;
  }

  #action(touch: Touch): string {
    return `${this.#thread(touch.group, touch.thread)} ${VERBS[touch.site.kind]} ${element(touch)}`;
  }

  #line(statement: Statement | undefined): string | undefined {
    return excerpt(this.#launch.program.kernel.sources, statement?.at);
  }

  #error(finding: Finding, lines: readonly (string | undefined)[]): SanitizerError {
    const name = JSON.stringify(this.#launch.program.kernel.name);
    return new SanitizerError(finding, `in kernel ${name}: ${lines.filter(Boolean).join('\n')}`);
  }
}
