/** Runs an execution in slices of a steady length, by fitting a work budget to the time that slices take. */

import type { Device } from '@lockstep-gpu/core';
import type { Execution, Status } from './execution.ts';
import { JobDevice } from './job-device.ts';
import { PERIOD, UNLIMITED } from './protocol.ts';
import type { Program } from './step.ts';

/**
 * Where a running kernel cannot be signalled, a slice is also how long a stop takes. Elsewhere only progress reports and
 * other jobs wait for one, and each cut leaves the multiprocessors less evenly loaded at the launch's end.
 */
const SLICE_MILLISECONDS = { unsignalled: 10, awaited: 50, unhurried: 200 };
/** On a GPU that cannot be signalled, slices are shorter for a while after urgent work has had to wait for them. */
const WARY = { sliceMilliseconds: 2, forMilliseconds: 1000 };
/** First guesses, on the low side, at a thread's work in a millisecond. */
const FIRST_RATE = { gpu: 10_000, other: 200 };
/** Where saving and restoring alone take longer than a slice should, it must still get something done. */
const LEAST_BUDGET = 2 * PERIOD;
const MOST_GROWTH = 8;
/** Launches in one slice. With two, the end of a long launch runs on into the next. A stop waits for them all. */
const WINDOW = { least: 2, most: 1024, mostSignalled: 16, signalledMilliseconds: 4 };

interface Flight {
  readonly epoch: number;
  /** The turn after its last. */
  readonly end: number;
  readonly milliseconds: number;
  readonly enqueuedAt: number;
  /** The rate that each of its launches was given. */
  readonly rates: ReadonlyMap<Program, number>;
  readonly status: Promise<Status>;
}

export const usualSliceOf = (device: Device, isAwaited: boolean): number =>
  SLICE_MILLISECONDS[!JobDevice.of(device).canSignal ? 'unsignalled' : isAwaited ? 'awaited' : 'unhurried'];

export class Slicer {
  /** As of the latest slice. */
  status: Status;
  readonly #execution: Execution;
  readonly #shared: JobDevice;
  readonly #milliseconds: number;
  /** Where a wait is slow and the queue cannot be cut short anyway, the next slice is enqueued before it. */
  readonly #depth: number;
  /** The time that a window of launches should fill. */
  readonly #span: number;
  readonly #onSlice: () => void;
  #epoch = 0;
  #isInterrupted = false;
  /** When the current run began. */
  #runningSince: number | undefined;
  #workedEarlier = 0;
  #waryUntil = 0;
  #window = WINDOW.least;
  /** Where the next slice starts: a guess if one is in flight. A wrong guess makes launches that do nothing. */
  #cursor: number;
  #expectsStop = false;
  /** The latest slice that ran out of budget. */
  #lastSpent: { program: Program; budget: number; elapsed: number } | undefined;

  constructor(execution: Execution, turn: number, milliseconds: number, onSlice: () => void) {
    this.status = { turn, stop: 0, next: 0, slots: new Uint32Array() };
    this.#execution = execution;
    this.#shared = JobDevice.of(execution.device);
    this.#milliseconds = milliseconds;
    this.#depth = !this.#shared.canSignal && execution.device.info.type === 'gpu' ? 2 : 1;
    this.#span = Math.min(milliseconds, this.#shared.canSignal ? WINDOW.signalledMilliseconds : milliseconds);
    this.#onSlice = onSlice;
    this.#cursor = turn;
  }

  get isComplete(): boolean {
    return this.status.turn >= this.#execution.turns;
  }

  /** The milliseconds spent in runs. */
  get worked(): number {
    return this.#workedEarlier + (this.#runningSince === undefined ? 0 : performance.now() - this.#runningSince);
  }

  /** Ends the current `run` as soon as the device can. */
  interrupt(): void {
    const isNews = this.#runningSince !== undefined && !this.#isInterrupted;
    this.#isInterrupted = true;
    if (!isNews || !this.#shared.canSignal) return;
    try {
      this.#execution.signal(this.#epoch);
    } catch {
      // The device is lost or closed, which the slice itself will report.
    }
  }

  /** Interrupts the job for the sake of urgent work, which is likely to come again. */
  giveWay(): void {
    if (this.#depth > 1) this.#waryUntil = performance.now() + WARY.forMilliseconds;
    this.interrupt();
  }

  /** Runs slices until the job is complete, is interrupted, or `mayGoOn` says no. */
  async run(mayGoOn: () => boolean, isContested = false): Promise<void> {
    const enqueue = () => {
      const isWary = performance.now() < this.#waryUntil;
      const most = isWary ? WARY.sliceMilliseconds : isContested ? SLICE_MILLISECONDS.awaited : this.#milliseconds;
      return this.#enqueue(Math.min(this.#milliseconds, most));
    };
    await this.#fly(async () => {
      const flights: Flight[] = [];
      let landedAt = 0;
      flights.push(enqueue());
      while (flights.length > 0 && !this.isComplete) {
        const goesOn = () => !this.#isInterrupted && this.#cursor < this.#execution.turns && mayGoOn();
        if (flights.length < this.#depth && goesOn()) flights.push(enqueue());
        const flight = flights.shift()!;
        const before = this.status;
        this.#land(flight, await flight.status);
        const startedAt = Math.max(landedAt, flight.enqueuedAt);
        landedAt = performance.now();
        if (!this.#isInterrupted || !this.#shared.canSignal) this.#calibrate(flight, before, landedAt - startedAt);
        if (flights.length === 0 && !this.isComplete && goesOn()) flights.push(enqueue());
      }
    });
  }

  /** One short slice among other work, whose time says nothing about its own speed. */
  async runBriefly(milliseconds: number): Promise<void> {
    await this.#fly(async () => {
      const flight = this.#enqueue(Math.min(milliseconds, this.#milliseconds));
      this.#land(flight, await flight.status);
    });
  }

  async #fly(run: () => Promise<void>): Promise<void> {
    this.#isInterrupted = false;
    this.#runningSince = performance.now();
    this.#cursor = this.status.turn;
    try {
      await run();
    } finally {
      this.#workedEarlier = this.worked;
      this.#runningSince = undefined;
    }
  }

  #enqueue(milliseconds: number): Flight {
    const execution = this.#execution;
    const epoch = this.#shared.nextEpoch();
    this.#epoch = epoch;
    const window = Math.max(Math.ceil(this.#window * Math.min(milliseconds / this.#span, 1)), WINDOW.least);
    const end = Math.min(this.#cursor + window, execution.turns);
    const rates = new Map<Program, number>();
    const status = this.#shared.own(() => {
      for (let turn = this.#cursor; turn < end; turn++) {
        const { program } = execution.stepAt(turn);
        const rate =
          this.#shared.rates.get(program) ?? FIRST_RATE[execution.device.info.type === 'gpu' ? 'gpu' : 'other'];
        rates.set(program, rate);
        execution.enqueue(turn, {
          epoch,
          budget: Math.min(Math.max(Math.ceil(rate * milliseconds), LEAST_BUDGET), UNLIMITED),
        });
      }
      return execution.status();
    });
    // Nobody waits for a slice that was enqueued behind the last, or behind one that failed.
    status.catch(() => {});
    if (!this.#expectsStop) this.#cursor = end;
    return { epoch, end, milliseconds, enqueuedAt: performance.now(), rates, status };
  }

  #land({ end }: Flight, status: Status): void {
    this.#expectsStop = status.turn < end;
    this.#cursor = this.#expectsStop ? status.turn : Math.max(this.#cursor, status.turn);
    this.status = status;
    this.#onSlice();
  }

  #calibrate({ epoch, end, milliseconds, rates }: Flight, before: Status, elapsed: number): void {
    const { turn, stop } = this.status;
    const completed = turn - before.turn;
    const scale = Math.min(milliseconds / elapsed, MOST_GROWTH);
    const most = this.#shared.canSignal ? WINDOW.mostSignalled : WINDOW.most;
    const window = Math.round(completed * Math.min(this.#span / elapsed, MOST_GROWTH));
    if (completed > 0) this.#window = Math.min(Math.max(window, WINDOW.least), most);

    const least = LEAST_BUDGET / milliseconds;
    // Launches that outlast a slice without spending their budget were given too much.
    if (completed > 0 && (completed + 1) * scale < 1) {
      for (const [program, rate] of rates) this.#shared.rates.set(program, Math.max(rate / 2, least));
    }

    const { program } = this.#execution.stepAt(turn);
    const rate = rates.get(program);
    const wasSpent = this.#execution.stopsTogether ? stop >= epoch : turn < end;
    if (!rate || !wasSpent || (completed > 0 && scale < 1)) return;
    // Two slices may land together, so the one before counts too.
    const earlier = this.#lastSpent?.program === program ? this.#lastSpent : { budget: 0, elapsed: 0 };
    const budget = rate * milliseconds;
    const measured = (budget + earlier.budget) / (elapsed + earlier.elapsed);
    this.#shared.rates.set(program, Math.max(Math.min(measured, rate * MOST_GROWTH), least));
    this.#lastSpent = { program, budget, elapsed };
  }
}
