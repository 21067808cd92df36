/** What the jobs of one device share: a stream, the stop signal's epochs, and a watch on the device's other work. */
import { type Buffer, type Device, type LaunchQueue, type Stream, u32 } from '@lockstep-gpu/core';
import { Control } from './protocol.ts';
import type { Arbiter } from './schedule/arbiter.ts';
import type { Program } from './step.ts';

/** Other work counts as over once its queue has been empty for this long, so that a series of launches is one spell. */
const QUIET_MILLISECONDS = 1;
const MOST_SPARE_WORDS = 2 ** 24;

const byDevice = new WeakMap<Device, JobDevice>();

export class JobDevice {
  /** Whether a running kernel can be told to stop. */
  readonly canSignal: boolean;
  /** The work that a thread of each program was last seen to do in a millisecond. */
  readonly rates = new WeakMap<Program, number>();
  /** The programs that the device has accepted. */
  readonly compiled = new WeakSet<Program>();
  readonly #device: Device;
  readonly #stream: Stream;
  /** A state that can be signalled is not pooled, and the driver takes milliseconds to allocate and free one. */
  #spare: Buffer<typeof u32> | undefined;
  #spareHasFrames = false;
  #epoch = 0;
  #isOwnWork = false;
  #watchers = 0;
  #unwatch: (() => void) | undefined;
  /** The queues that other work has gone to since they were last waited for. Undefined while there is none. */
  #busy: Set<LaunchQueue> | undefined;

  static of(device: Device): JobDevice {
    return byDevice.get(device) ?? byDevice.set(device, new JobDevice(device)).get(device)!;
  }

  private constructor(device: Device) {
    this.canSignal = device.hasConcurrentStreams && device.info.type === 'gpu';
    this.#device = device;
    this.#stream = this.canSignal ? device.createStream({ name: 'jobs' }) : device.defaultStream;
  }

  /** Greater than any that a state of this device has been told to stop at. */
  nextEpoch(): number {
    return ++this.#epoch;
  }

  /** Runs calls on the device as a job's, which preempt nothing. */
  own<R>(action: () => R): R {
    const outer = this.#isOwnWork;
    this.#isOwnWork = true;
    try {
      return this.#stream.run(action);
    } finally {
      this.#isOwnWork = outer;
    }
  }

  /** At least this many words. The first is below every future epoch, and the other control words may hold anything. */
  takeState(words: number): Buffer<typeof u32> {
    const spare = this.#spare;
    if (!spare || spare.length < words) return this.#device.alloc(u32, words, { live: this.canSignal });
    this.#spare = undefined;
    // A stop writes only part of a frame, and the rest would carry the last job's data into this one's snapshots.
    if (this.#spareHasFrames) spare.view(Control.slots).fill(0);
    return spare;
  }

  /** For the state of a job in which nothing failed. */
  recycle(state: Buffer<typeof u32>, hasFrames: boolean): void {
    const isWorthKeeping =
      this.canSignal && state.length <= MOST_SPARE_WORDS && state.length > (this.#spare?.length ?? 0);
    (isWorthKeeping ? this.#spare : state)?.dispose();
    if (isWorthKeeping) [this.#spare, this.#spareHasFrames] = [state, hasFrames];
  }

  /** Makes the device's ordinary launches urgent, until the function that it returns is called. */
  watch(arbiter: Arbiter): () => void {
    if (this.#watchers++ === 0) {
      this.#unwatch = this.#device.onLaunch((queue) => {
        if (this.#isOwnWork) return;
        if (this.#busy) this.#busy.add(queue);
        else void this.#holdBack(arbiter, queue);
      });
    }
    return () => {
      if (--this.#watchers === 0) this.#unwatch!();
    };
  }

  async #holdBack(arbiter: Arbiter, first: LaunchQueue): Promise<void> {
    const busy = new Set([first]);
    const quiet = () => new Promise((resolve) => setTimeout(resolve, QUIET_MILLISECONDS));
    this.#busy = busy;
    const end = arbiter.beginUrgent();
    // The launch that called is not enqueued yet.
    await undefined;
    while (busy.size > 0) {
      const queues = [...busy];
      busy.clear();
      await Promise.allSettled(queues.map(async (queue) => queue.signal().settled));
      await quiet();
    }
    this.#busy = undefined;
    end();
  }
}
