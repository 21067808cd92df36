import { type BufferMemory, type Dim3, type IrKernel, threadsIn } from '@lockstep-gpu/compiler';
import { type EmitOptions, type EmittedKernel, ENTRY, emitKernel } from './emit/kernel.ts';
import { ARRAY_TYPES, paddedBytes, SLOT_BYTES, type View } from './emit/storage.ts';
import { allocate, type Range } from './memory.ts';
import type { Task } from './queue.ts';
import * as runtime from './runtime.ts';

export interface Program extends Omit<EmittedKernel, 'source'> {
  readonly kernel: IrKernel;
  readonly buffers: readonly BufferMemory[];
  /** Returns the fuel that is left, which is negative if it ran out. */
  readonly run: (group: Group, fuel: number) => number;
}

export function compile(kernel: IrKernel, options: EmitOptions): Program {
  const { source, ...layout } = emitKernel(kernel, options);
  const buffers = kernel.memories.filter((memory) => memory.space === 'buffer');
  return { ...layout, kernel, buffers, run: new Function('runtime', source)(runtime) };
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

/** The state of one running group, reused for the next. Generated code reads and writes the public fields. */
export class Group {
  x = 0;
  y = 0;
  z = 0;
  /** The thread to run next. A round takes each thread to its next collective. */
  thread = 0;
  /** Whether any thread has stopped at a collective in this round. */
  waiting = false;
  /** Shuffles and ballots write one half of `exchange`, from this index, while they read the last round's half. */
  sent = 0;
  readonly exchange: Int32Array;
  readonly resumeAt: Int32Array;
  readonly views: readonly ArrayBufferView[];
  readonly words: Int32Array;
  readonly watcher: Watcher | undefined;
  readonly #run: Program['run'];
  readonly #threads: number;
  readonly #shared: Uint8Array[] = [];

  constructor({ program, buffers, words }: Launch, watcher?: Watcher) {
    this.#run = program.run;
    this.#threads = threadsIn(program.kernel.groupSize);
    this.exchange = new Int32Array(program.waitsAt.some(Boolean) ? 2 * this.#threads : 0);
    this.resumeAt = new Int32Array(program.waitsAt.length > ENTRY + 1 ? this.#threads : 0);
    this.words = words;
    this.watcher = watcher;

    const ranges = new Map<View['of'], Range>(program.buffers.map((memory, i) => [memory, buffers[i]!]));
    this.views = program.views.map(({ of, type }) => {
      if (!ranges.has(of)) ranges.set(of, this.#allocate(of, program));
      const { allocation, byteOffset, byteLength } = ranges.get(of)!;
      return new ARRAY_TYPES[type](
        allocation,
        byteOffset,
        Math.floor(byteLength / ARRAY_TYPES[type].BYTES_PER_ELEMENT),
      );
    });
  }

  #allocate(of: View['of'], { copies, frameSlots }: Program): Range {
    const shared = of !== 'frames' && of.space === 'shared';
    const oneCopy = of !== 'frames' && 'length' in of ? paddedBytes(of) : frameSlots * SLOT_BYTES;
    const allocation = allocate(oneCopy * (shared ? 1 : copies), "a group's threads");
    if (shared) this.#shared.push(new Uint8Array(allocation));
    return { allocation, byteOffset: 0, byteLength: allocation.byteLength };
  }

  start(x: number, y: number, z: number): void {
    this.x = x;
    this.y = y;
    this.z = z;
    if (this.resumeAt.length) this.resumeAt.fill(ENTRY);
    for (const bytes of this.#shared) bytes.fill(0);
    this.#nextRound();
  }

  get roundEnded(): boolean {
    return this.thread === this.#threads;
  }

  get finished(): boolean {
    return this.roundEnded && !this.waiting;
  }

  #nextRound(): void {
    this.thread = 0;
    this.waiting = false;
    this.sent = this.#threads - this.sent;
  }

  /** Runs until the round ends or the fuel runs out, and returns what is left. */
  advance(fuel: number): number {
    if (this.roundEnded) this.#nextRound();
    return this.#run(this, fuel);
  }
}

export function* runInOrder(launch: Launch): Task {
  const [width, height, depth] = launch.groups;
  const group = new Group(launch);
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
}
