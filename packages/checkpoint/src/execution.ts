/** A job's launches and state on one device. It enqueues what it is told to, and decides nothing about time. */
import { threadsIn } from '@lockstep-gpu/compiler';
import { type Buffer, type Device, type DeviceInfo, readTogether, u32 } from '@lockstep-gpu/core';
import { JobDevice } from './job-device.ts';
import { JOB, kernelOf, STATE } from './job-kernel.ts';
import { nodeModule } from './node.ts';
import { Control, HOLDING, type JobWord, PERIOD } from './protocol.ts';
import type { Step } from './step.ts';

/** How far a job has come, in terms that suit any device. */
export interface Position {
  /** The number of launches that are complete. */
  readonly turn: number;
  /** The first group of the next launch that has not been claimed. */
  readonly next: number;
  /** The stopped groups of that launch. */
  readonly frames: readonly Uint8Array[];
}

export interface Status {
  readonly turn: number;
  /** The latest epoch that was told to stop. */
  readonly stop: number;
  /** The first group of that turn that has not been claimed. */
  readonly next: number;
  /** The word of each slot. Going through them is left until it is needed, as a stop should not wait for it. */
  readonly slots: Uint32Array;
}

function holdersOf({ slots }: Status): number[] {
  const holders: number[] = [];
  for (let slot = 0; slot < slots.length; slot++) if (slots[slot] === HOLDING) holders.push(slot);
  return holders;
}

export interface Slice {
  readonly epoch: number;
  readonly budget: number;
  /** Each thread spends its own budget without stopping the others, and claims stay large to the end. */
  readonly isThorough?: boolean;
}

/** Its launches stop before they do anything. */
const STOPPED: Slice = { epoch: 0, budget: 0 };
/** More than the largest GPUs hold at once. A slot that finds no room waits its turn, and then no work. */
const GPU_THREADS = 160 * 2048;
const GPU_GROUPS = 160 * 32;
/** Kernels with large local arrays get fewer slots. */
const MOST_FRAME_BYTES = 2 ** 28;
/** A group with loops may turn out to be long, and the groups claimed with it would then be the job's tail. */
const MOST_CLAIMED = { withLoops: 2, without: 32 };
/** A claim takes at most this fraction of a slot's fair share of the groups left. */
const CLAIMS_PER_SHARE = 4;
const LINE_WORDS = 32;

function slotsFor({ type, backend, limits }: DeviceInfo, { program, groups }: Step): number {
  const onGpu = Math.min(Math.ceil(GPU_THREADS / threadsIn(program.ir.groupSize)), GPU_GROUPS);
  const cores = () => nodeModule('os')?.availableParallelism() ?? navigator.hardwareConcurrency;
  const resident = backend === 'cpu' ? 2 : type === 'cpu' ? cores() : onGpu;
  const affordable = Math.floor(Math.min(MOST_FRAME_BYTES, limits.maxBufferBytes / 2) / (4 * program.frameWords));
  return Math.max(1, Math.min(resident, affordable, threadsIn(groups)));
}

export interface ExecutionOptions {
  readonly repeat: number;
  readonly from?: Position | undefined;
  readonly mostSlots?: number;
  readonly isSignalled?: boolean;
}

export class Execution {
  readonly device: Device;
  readonly steps: readonly Step[];
  readonly repeat: number;
  /** The number of launches in all. */
  readonly turns: number;
  /**
   * Whether the first thread to spend its budget stops the rest. A CPU runs threads one after another, so a slice would
   * then take anything from one thread's budget to that of them all.
   */
  readonly stopsTogether: boolean;
  readonly #shared: JobDevice;
  /** What was allocated, of which `#state` is the part in use. */
  readonly #memory: Buffer<typeof u32>;
  readonly #state: Buffer<typeof u32>;
  readonly #slots: readonly number[];
  readonly #framesAt: number;
  /** Made ahead, with a buffer: for a small array V8 makes that only when it is asked for, and slowly. */
  readonly #stopWord = new Uint32Array(new ArrayBuffer(4));
  #launches = 0;
  /** How many of them a read of the state has shown not to have failed. */
  #soundLaunches: number | undefined;
  /** Whether a group may have been kept in a frame. */
  #hasStopped: boolean;

  constructor(
    device: Device,
    steps: readonly Step[],
    { repeat, from, mostSlots = GPU_GROUPS, isSignalled }: ExecutionOptions,
  ) {
    this.device = device;
    this.steps = steps;
    this.repeat = repeat;
    this.turns = steps.length * repeat;
    this.stopsTogether = device.info.type !== 'cpu';
    const stopped = (i: number) => (from && i === from.turn % steps.length ? from.frames.length : 0);
    const slots = steps.map((step, i) => Math.max(Math.min(slotsFor(device.info, step), mostSlots), stopped(i)));
    const most = (values: readonly number[]) => values.reduce((a, b) => Math.max(a, b));
    this.#slots = slots;
    this.#framesAt = Math.ceil((Control.slots + most(slots)) / LINE_WORDS) * LINE_WORDS;
    const words = this.#framesAt + most(steps.map(({ program }, i) => slots[i]! * program.frameWords));
    this.#hasStopped = from !== undefined;
    this.#shared = JobDevice.of(device);
    this.#memory = isSignalled ? this.#shared.takeState(words) : device.alloc(u32, words);
    this.#state = this.#memory.view(0, words);
    if (from || isSignalled) this.#place(from ?? { turn: 0, next: 0, frames: [] });
  }

  /** Tells the launches of this epoch and earlier ones to stop, even if they are running. */
  signal(epoch: number): void {
    this.#stopWord[0] = epoch;
    this.#state.writeNow(this.#stopWord, Control.stop);
  }

  dispose(): void {
    if (this.#soundLaunches === this.#launches) this.#shared.recycle(this.#memory, this.#hasStopped);
    else this.#memory.dispose();
  }

  stepAt(turn: number): Step {
    return this.steps[turn % this.steps.length]!;
  }

  /** Throws whatever the device has against a launch, by enqueueing each as one that is told to stop at once. */
  compile(): void {
    for (const [turn, { program }] of this.steps.entries()) {
      this.#launch(turn, STOPPED, 1);
      this.#shared.compiled.add(program);
    }
  }

  /** A failed launch poisons the state. This passes that on to the outputs of every launch, enqueued so far or not. */
  spreadFailure(): void {
    if (this.#soundLaunches === this.#launches) return;
    for (const turn of this.steps.keys()) {
      try {
        this.#shared.own(() => this.#launch(turn, STOPPED, 1));
      } catch {
        // The device or one of this launch's buffers is gone, and the job has a failure to report already.
      }
    }
  }

  /** Does nothing on the device unless all earlier launches, and not this one, are complete by then. */
  enqueue(turn: number, slice: Slice): void {
    this.#launch(turn, slice, this.#slots[turn % this.steps.length]!);
  }

  status(): Promise<Status> {
    const launches = this.#launches;
    return this.#state.read(0, this.#framesAt).then((words) => this.#statusIn(words, launches));
  }

  /** From 0 to 1. */
  progressAt(status: Status): number {
    if (status.turn >= this.turns) return 1;
    const finished = Math.max(status.next - holdersOf(status).length, 0);
    return (status.turn + finished / (threadsIn(this.stepAt(status.turn).groups) || 1)) / this.turns;
  }

  /** Reads these buffers of the job at the same moment as its position. */
  async readWith(buffers: readonly Buffer[]): Promise<{ position: Position; contents: Uint8Array[] }> {
    // Until a launch has been given an output, it may hold an earlier failure.
    if (this.#launches === 0) this.compile();
    const launches = this.#launches;
    const [state, ...contents] = await readTogether([this.#state, ...buffers]);
    const words = new Uint32Array(state!.buffer);
    const status = this.#statusIn(words, launches);
    const { frameWords } = this.stepAt(status.turn).program;
    const frames = holdersOf(status).map((slot) => {
      const start = this.#framesAt + slot * frameWords;
      return new Uint8Array(words.slice(start, start + frameWords).buffer);
    });
    return { position: { turn: status.turn, next: status.next, frames }, contents };
  }

  /** `launches` came before the read. */
  #statusIn(words: Uint32Array, launches: number): Status {
    this.#soundLaunches = launches;
    const turn = words[Control.turn]!;
    this.#hasStopped ||= turn < this.turns;
    const next = Math.min(words[Control.next]!, threadsIn(this.stepAt(turn).groups));
    return { turn, stop: words[Control.stop]!, next, slots: words.subarray(Control.slots, this.#framesAt) };
  }

  #place({ turn, next, frames }: Position): void {
    const { frameWords } = this.stepAt(turn).program;
    const words = new Uint32Array(this.#framesAt + frames.length * frameWords);
    words[Control.turn] = turn;
    words[Control.next] = next;
    words.fill(HOLDING, Control.slots, Control.slots + frames.length);
    const bytes = new Uint8Array(words.buffer);
    for (const [slot, frame] of frames.entries()) bytes.set(frame, 4 * (this.#framesAt + slot * frameWords));
    // Not the stop word: a signal may overtake this write.
    this.#state.write(words.subarray(Control.next), Control.next);
  }

  #launch(turn: number, { epoch, budget, isThorough }: Slice, slots: number): void {
    const { program, threads, groups, args } = this.stepAt(turn);
    const affordable = Math.floor(Math.min(PERIOD, budget) / program.groupCost);
    const job: Record<JobWord, number> = {
      turn,
      epoch,
      budget,
      period: PERIOD,
      raise: isThorough || !this.stopsTogether ? 0 : epoch,
      // The cpu backend runs one slot at a time, so small claims would even nothing out.
      share: isThorough || this.device.info.backend === 'cpu' ? 1 : slots * CLAIMS_PER_SHARE,
      mostClaimed: program.groupsWait
        ? 1
        : Math.min(affordable, MOST_CLAIMED[program.frameWords ? 'withLoops' : 'without']),
      framesAt: this.#framesAt,
      frameWords: program.frameWords,
      groups: threadsIn(groups),
      threadsX: threads[0],
      threadsY: threads[1],
      threadsZ: threads[2],
      groupsX: groups[0],
      groupsY: groups[1],
      groupsZ: groups[2],
    };
    this.#launches++;
    this.device.launch(kernelOf(program), { ...args, [STATE]: this.#state, [JOB]: job }, { groups: slots });
  }
}
