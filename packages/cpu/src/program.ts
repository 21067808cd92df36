import { type BufferMemory, type Dim3, type IrKernel, threadsIn } from '@lockstep-gpu/compiler';
import { type EmitOptions, type EmittedKernel, ENTRY, emitKernel, FINISHED } from './emit/kernel.ts';
import { ARRAY_TYPES, paddedBytes, SLOT_BYTES, type View } from './emit/storage.ts';
import { allocate, type Range } from './memory.ts';
import type { Task } from './queue.ts';
import * as runtime from './runtime.ts';

/** Gives the fuel that is left. */
type SegmentCode = (group: Group, fuel: number) => number;

export interface Program extends Omit<EmittedKernel, 'source'> {
  readonly kernel: IrKernel;
  readonly buffers: readonly BufferMemory[];
  readonly link: (shared: typeof runtime, scratch: readonly ArrayBufferView[]) => readonly SegmentCode[];
  /** The group of an earlier launch. V8's best code is for that group's arrays. */
  idle?: Group | undefined;
}

export function compile(kernel: IrKernel, options: EmitOptions): Program {
  const { source, ...layout } = emitKernel(kernel, options);
  const buffers = kernel.memories.filter((memory) => memory.space === 'buffer');
  return { ...layout, kernel, buffers, link: new Function('runtime', 'scratch', source) as Program['link'] };
}

export interface Launch {
  readonly program: Program;
  readonly buffers: readonly Range[];
  readonly words: Int32Array;
  readonly groups: Dim3;
}

/** What the code of a watched kernel calls. */
export interface Watcher {
  readonly holding: boolean;
  access(site: number, thread: number, index: number): void;
  commitCopies(thread: number): void;
  waitCopies(thread: number, pending: number): void;
}

/** Statements to run between two looks at the clock. */
export const FUEL = 2 ** 17;

/** A group with more scratch memory than this is not kept between launches. */
const MOST_IDLE_BYTES = 2 ** 22;

const viewOf = (type: View['type'], { allocation, byteOffset, byteLength }: Range) =>
  new ARRAY_TYPES[type](allocation, byteOffset, Math.floor(byteLength / ARRAY_TYPES[type].BYTES_PER_ELEMENT));

/**
 * The state of one running group, reused for the next. A round takes each thread to its next collective. Generated code
 * reads and writes the public fields.
 */
export class Group {
  x = 0;
  y = 0;
  z = 0;
  /** Where the running segment goes on: the thread, and the number of the loop that it left, if any. */
  thread = 0;
  resume = 0;
  /** Shuffles and ballots write one half of `exchange`, from this index, while they read the last round's half. */
  sent = 0;
  views: readonly ArrayBufferView[] = [];
  words: Int32Array = new Int32Array();
  readonly resumeAt: Int32Array;
  readonly watcher: Watcher | undefined;
  readonly scratchBytes: number;
  readonly #program: Program;
  readonly #segments: readonly SegmentCode[];
  readonly #shared: Uint8Array[] = [];
  /** The segments that threads have come to and may enter in this round, and the one that they wait to enter. */
  readonly #ready: number[] = [];
  #awaited = FINISHED;
  #running = FINISHED;

  constructor(program: Program, watcher?: Watcher) {
    const { kernel, scratchViews, copies, frameSlots } = program;
    const threads = threadsIn(kernel.groupSize);
    const ranges = new Map<View['of'], Range>();
    for (const of of new Set(scratchViews.map((view) => view.of))) {
      const isShared = of !== 'frames' && of.space === 'shared';
      const oneCopy = of !== 'frames' && 'length' in of ? paddedBytes(of) : frameSlots * SLOT_BYTES;
      const allocation = allocate(oneCopy * (isShared ? 1 : copies), "a group's threads");
      if (isShared) this.#shared.push(new Uint8Array(allocation));
      ranges.set(of, { allocation, byteOffset: 0, byteLength: allocation.byteLength });
    }
    const [resumeAt, exchange] = [1, 2].map((halves) => new Int32Array(new ArrayBuffer(4 * halves * threads)));
    const scratch = scratchViews.map(({ of, type }) => viewOf(type, ranges.get(of)!));
    this.#segments = program.link(runtime, [resumeAt!, exchange!, ...scratch]);
    this.#program = program;
    this.resumeAt = resumeAt!;
    this.watcher = watcher;
    this.scratchBytes = [...ranges.values()].reduce((sum, { byteLength }) => sum + byteLength, 0);
  }

  bind({ program, buffers, words }: Launch): this {
    this.views = program.bufferViews.map(({ of, type }) =>
      viewOf(type, buffers[program.buffers.indexOf(of as never)]!),
    );
    this.words = words;
    return this;
  }

  start(x: number, y: number, z: number): void {
    this.x = x;
    this.y = y;
    this.z = z;
    for (const bytes of this.#shared) bytes.fill(0);
    this.#awaited = ENTRY;
  }

  /** A thread has come to this segment. */
  reach(segment: number): void {
    if (this.#program.waitsAt[segment]) this.#awaited = segment;
    else if (segment !== FINISHED && !this.#ready.includes(segment)) this.#ready.push(segment);
  }

  get roundEnded(): boolean {
    return this.#running === FINISHED && this.#ready.length === 0;
  }

  /** Whether any thread has stopped at a collective in this round. */
  get waiting(): boolean {
    return this.#awaited !== FINISHED;
  }

  get finished(): boolean {
    return this.roundEnded && !this.waiting;
  }

  /** Runs one segment, or as much as the fuel allows. Returns what is left, which is negative if it ran out. */
  advance(fuel: number): number {
    if (this.#running === FINISHED) {
      this.#running = this.#ready.shift() ?? this.#startRound();
      this.thread = 0;
    }
    const segment = this.#running;
    const left = this.#segments[segment]!(this, fuel);
    if (this.thread < this.resumeAt.length) return left;
    this.#running = FINISHED;
    return left - this.#program.costs[segment]!;
  }

  #startRound(): number {
    const segment = this.#awaited;
    this.#awaited = FINISHED;
    this.sent = this.resumeAt.length - this.sent;
    return segment;
  }
}

export function* runInOrder(launch: Launch): Task {
  const { program, groups } = launch;
  const [width, height, depth] = groups;
  const group = (program.idle ?? new Group(program)).bind(launch);
  program.idle = undefined;
  let fuel = FUEL;
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        group.start(x, y, z);
        do {
          fuel = group.advance(fuel);
          if (fuel < 0) {
            yield;
            fuel = FUEL;
          }
        } while (!group.finished);
      }
    }
  }
  group.views = [];
  if (group.scratchBytes <= MOST_IDLE_BYTES) program.idle ??= group;
}
