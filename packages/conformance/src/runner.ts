import { type Backend, type Device, openDevice } from '@lockstep-gpu/core';
import type { Case, Context } from './case.ts';
import { ConformanceFailure } from './expect.ts';
import { Random } from './random.ts';
import { poisonOf } from './values.ts';

/** The verdict on one case on one device. */
export interface Result {
  readonly case: string;
  readonly backend: string;
  readonly device: string;
  readonly status: 'pass' | 'fail' | 'skip';
  /** Empty for a pass. */
  readonly reason: string;
}

/** For `Runner.open`. */
export interface RunOptions {
  readonly seed?: number;
  /** The device's index, or part of its name. */
  readonly device?: number | string;
  /** How long one case may take before its device counts as hung. */
  readonly timeoutSeconds?: number;
}

class Skip extends Error {}

const reasonFor = (error: unknown) =>
  error instanceof Skip || error instanceof ConformanceFailure ? error.message : String(error);

/** Runs cases on one device, one at a time. After a case loses or hangs the device, the next gets a new one. */
export class Runner {
  readonly #backend: Backend;
  readonly #options: RunOptions;
  #device: Device | undefined;
  #deviceName = '';
  #logs: string[] = [];
  #shared: { batch: string; result: Promise<unknown> } | undefined;

  private constructor(backend: Backend, options: RunOptions) {
    this.#backend = backend;
    this.#options = options;
  }

  /** Rejects if the backend has no such device. */
  static async open(backend: Backend, options: RunOptions = {}): Promise<Runner> {
    const runner = new Runner(backend, options);
    await runner.#openDevice();
    return runner;
  }

  get deviceName(): string {
    return this.#deviceName;
  }

  /** Whether the last case lost or hung the device. Some drivers then recover only in a new process. */
  get lostDevice(): boolean {
    return !this.#device;
  }

  /** Never rejects: whatever goes wrong is the result's reason. */
  async run(entry: Case): Promise<Result> {
    const cleanups: (() => unknown)[] = [];
    let outcome: Pick<Result, 'status' | 'reason'> = { status: 'pass', reason: '' };
    const record = (error: unknown) => {
      if (outcome.status !== 'fail')
        outcome = { status: error instanceof Skip ? 'skip' : 'fail', reason: reasonFor(error) };
    };
    await this.#beforeDeadline(async () => {
      const device = this.#device ?? (await this.#openDevice());
      try {
        await entry.run(this.#contextFor(entry, device, cleanups));
      } catch (error) {
        record(error);
      }
      // A failure that the case did not wait for is its own, and must not surface in the next.
      await device.synchronize().catch(record);
      for (const cleanup of cleanups.reverse()) await cleanup();
      await device.synchronize();
    }).catch((error) => {
      record(error);
      this.#abandonDevice();
    });
    return { case: entry.address, backend: this.#backend.name, device: this.#deviceName, ...outcome };
  }

  /** Closes its device. */
  async close(): Promise<void> {
    await this.#device?.close();
  }

  async #openDevice(): Promise<Device> {
    const onLog = (line: string) => this.#logs.push(line);
    this.#device = await openDevice(this.#backend, { device: this.#options.device, onLog, cache: false });
    this.#deviceName = this.#device.info.name;
    return this.#device;
  }

  #abandonDevice(): void {
    // Not awaited: a hung device never finishes closing.
    this.#device?.close().catch(() => {});
    this.#device = undefined;
    this.#shared = undefined;
  }

  #beforeDeadline(work: () => Promise<void>): Promise<void> {
    const { timeoutSeconds = 120 } = this.#options;
    return new Promise((resolve, reject) => {
      const hung = () => reject(new ConformanceFailure(`no result after ${timeoutSeconds} s`));
      const timer = setTimeout(hung, timeoutSeconds * 1000);
      work()
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
  }

  #contextFor({ address, batch = address }: Case, device: Device, cleanups: (() => unknown)[]): Context {
    const { seed = 1 } = this.#options;
    this.#logs = [];
    const context: Context = {
      backend: this.#backend,
      device,
      random: new Random(seed, address),
      logs: this.#logs,
      upload: (type, values) => context.keep(device.upload(type, values)),
      poisoned: (type, length) => context.upload(type, new Array(length).fill(poisonOf(type))),
      keep(buffer) {
        cleanups.push(() => buffer.dispose());
        return buffer;
      },
      async open(backend) {
        const other = await openDevice(backend, { device: device.info.index, cache: false });
        cleanups.push(() => other.close());
        return other;
      },
      shared: <T>(work: (random: Random) => Promise<T>) => {
        if (this.#shared?.batch !== batch) this.#shared = { batch, result: work(new Random(seed, batch)) };
        return this.#shared.result as Promise<T>;
      },
      skip(reason) {
        throw new Skip(reason);
      },
    };
    return context;
  }
}
