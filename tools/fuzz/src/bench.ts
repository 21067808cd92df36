/** Runs programs on a device, and holds what comes back against what the evaluator expects. */
import { launchWithStops } from '@lockstep-gpu/checkpoint';
import * as core from '@lockstep-gpu/core';
import { addParts } from './coverage.ts';
import { Fault, type Outcome } from './evaluate/evaluate.ts';
import type { Cells } from './evaluate/memory.ts';
import { accepts, isExact, type Real } from './evaluate/reals.ts';
import { printLiteral, printProgram } from './print.ts';
import { type Element, type KernelArray, type Literal, type Setup, type Statement, widthOf } from './program.ts';
import { respell } from './respell.ts';
import { noStatistics } from './statistics.ts';

export interface Launch {
  readonly which: number;
  readonly expected: Outcome | Fault;
}

export interface Problem {
  /** Stays the same while a failure is shrunk. */
  readonly kind: string;
  readonly detail: string;
}

type Host = Record<string, unknown>;

/** Each launch's copy of an allocation starts at a multiple of this many elements, so all are aligned alike. */
const COPY_ALIGNMENT = 16;
const STOPS = { everyPoint: 48, atRandom: 8 };

function toProblem(error: unknown): Problem {
  const { name, message, stack } = error as Error;
  const kind = `${name}: ${message.split('\n')[0]!.replace(/`.*`|"[^"]*"|-?\d+/g, '_')}`;
  return { kind, detail: error instanceof core.LockstepError ? `${name}: ${message}` : String(stack) };
}

function define(source: string): core.Kernel {
  return new Function(...Object.keys(core), `${source}\nreturn fuzzed;`)(...Object.values(core));
}

const toHost = (type: Element['leaves'][number]['type'], value: Literal) =>
  widthOf(type) < 64 ? Number(value) : value;

/** Elements as `upload` takes them and `read` gives them: objects for structs, else scalars one after another. */
function toElements({ leaves, definition }: Element, cells: readonly Literal[]): unknown[] {
  const values = cells.map((value, i) => toHost(leaves[i % leaves.length]!.type, value));
  if (!definition?.startsWith('struct')) return values;
  return Array.from({ length: values.length / leaves.length }, (_, n) => {
    const element: Host = {};
    for (const [i, { path }] of leaves.entries()) {
      const [field, axis] = path as [string, string?];
      const value = values[n * leaves.length + i];
      element[field] = axis ? { ...(element[field] as Host), [axis]: value } : value;
    }
    return element;
  });
}

function cellOf({ leaves, definition }: Element, elements: ArrayLike<unknown>, cell: number): number | bigint {
  if (!definition?.startsWith('struct')) return elements[cell] as number;
  const element = elements[Math.floor(cell / leaves.length)];
  return leaves[cell % leaves.length]!.path.reduce((object, key) => (object as Host)[key], element) as number;
}

/** An allocation on the device, with one copy for each launch if kernels write to it. */
interface Resident {
  readonly array: KernelArray;
  readonly buffer: core.Buffer;
  /** Elements from one copy to the next. */
  readonly stride: number;
}

function firstMismatch({ array, stride }: Resident, copy: number, actual: ArrayLike<unknown>, cells: Cells) {
  const { name, element, start } = array;
  const width = element.leaves.length;
  for (const [cell, expected] of cells.values.entries()) {
    const got = cellOf(element, actual, copy * stride * width + cell);
    if (typeof expected === 'bigint' ? BigInt(got) === expected : accepts(expected as Real, got as number)) continue;
    const show = (value: Literal) => printLiteral(cells.typeAt(cell), value);
    const range = (real: Real) => (isExact(real) ? show(real.low) : `${show(real.low)} to ${show(real.high)}`);
    const place = [`${name}[${Math.floor(cell / width) - start}]`, ...element.leaves[cell % width]!.path].join('.');
    return `${place} is ${show(got)}, not ${typeof expected === 'bigint' ? show(expected) : range(expected as Real)}`;
  }
  return undefined;
}

export class Bench {
  statistics = noStatistics();
  #device!: core.Device;
  #logs: string[] = [];

  #checkpoint = false;

  /** With `checkpoint`, every launch runs as a job that keeps stopping. */
  static async open(backend: core.Backend, checkpoint = false): Promise<Bench> {
    const bench = new Bench();
    bench.#checkpoint = checkpoint;
    const open: core.Backend['open'] = async (info) => {
      const device = await backend.open(info);
      const compile = device.compile.bind(device);
      device.compile = (...args) => {
        bench.statistics.counts.compilations++;
        return bench.timed('inDriver', () => compile(...args));
      };
      return device;
    };
    bench.#device = await core.openDevice(
      { ...backend, open },
      { cache: false, onLog: (line) => bench.#logs.push(line) },
    );
    return bench;
  }

  get info(): core.DeviceInfo {
    return this.#device.info;
  }

  close(): Promise<void> {
    return this.#device.close();
  }

  timed<T>(phase: 'generating' | 'compiling' | 'inDriver', work: () => T): T {
    const start = performance.now();
    try {
      return work();
    } finally {
      this.statistics.counts[phase] += performance.now() - start;
    }
  }

  /** Compiles one kernel, makes every launch, and waits once. Gives each launch's problem, if it has one. */
  async run(setup: Setup, body: Statement[], launches: readonly Launch[]): Promise<(Problem | undefined)[]> {
    const residents = new Map<unknown, Resident>();
    this.#logs = [];
    try {
      const kernel = this.#kernelFor(setup, body);
      for (const array of setup.arrays) {
        if (array.name in kernel.params && !residents.has(array.allocation)) {
          residents.set(array.allocation, this.#upload(setup, array, kernel, launches.length));
        }
      }
      return await this.#launchAll(setup, kernel, residents, launches);
    } catch (error) {
      if (error instanceof core.DeviceLostError) throw error;
      await this.#device.synchronize().catch(() => {});
      return launches.map(() => toProblem(error));
    } finally {
      for (const { buffer } of residents.values()) buffer.dispose();
    }
  }

  #launch(kernel: core.Kernel, args: Host, { threads }: Setup, which: number): void {
    if (!this.#checkpoint) this.#device.launch(kernel, args, { threads });
    else {
      // The stops depend only on the program, so a failure repeats while it is shrunk.
      let draws = which;
      const random = () => (++draws * Math.SQRT2) % 1;
      void launchWithStops(this.#device, kernel, args, { threads }, { ...STOPS, random });
    }
  }

  #kernelFor(setup: Setup, body: Statement[]): core.Kernel {
    const written = define(printProgram({ setup, body, which: 0 }));
    const translate = (shape: core.KernelShape) => {
      const ir = setup.respelled ? respell(written.translate(shape)) : written.translate(shape);
      addParts(this.statistics.parts, ir);
      return ir;
    };
    return core.defineKernel({ ...written, launchBox: undefined, translate });
  }

  #upload({ arrays }: Setup, array: KernelArray, kernel: core.Kernel, launches: number): Resident {
    const { element, allocation = [], name } = array;
    const { type } = kernel.params[name] as core.BufferParam;
    const isWritten = arrays.some((other) => other.allocation === allocation && other.space === 'inout');
    const width = element.leaves.length;
    const stride = isWritten ? Math.ceil(allocation.length / width / COPY_ALIGNMENT) * COPY_ALIGNMENT : 0;
    const padding = Array.from({ length: stride * width - allocation.length }, (_, i) => allocation[i % width]!);
    const copy = toElements(element, [...allocation, ...padding]);
    const copies = ([] as unknown[]).concat(...Array(isWritten ? launches : 1).fill(copy));
    return { array, stride, buffer: this.#device.upload(type, copies as never) };
  }

  async #launchAll(setup: Setup, kernel: core.Kernel, residents: Map<unknown, Resident>, launches: readonly Launch[]) {
    const device = this.#device;
    const scalars = Object.fromEntries(setup.scalars.map(({ name, type, value }) => [name, toHost(type, value)]));
    const launch = (copy: number) => {
      const args: Host = { ...scalars, which: launches[copy]!.which };
      for (const { name, allocation, start, length } of setup.arrays) {
        const resident = residents.get(allocation);
        const first = start + copy * (resident?.stride ?? 0);
        if (resident) args[name] = resident.buffer.view(first, first + length);
      }
      this.timed('compiling', () => this.#launch(kernel, args, setup, launches[copy]!.which));
    };
    const failure = () => device.synchronize().catch((error: Error) => error);

    // A failed launch makes later reads of its outputs reject, so those that must fail go after the reads.
    for (const [copy, { expected }] of launches.entries()) if (!(expected instanceof Fault)) launch(copy);
    const start = performance.now();
    const outputs = [...residents.values()].filter(({ stride }) => stride > 0);
    const [error, reads] = await Promise.all([
      failure(),
      Promise.allSettled(outputs.map(({ buffer }) => buffer.read())),
    ]);
    this.statistics.counts.running += performance.now() - start;
    if (error) throw error;
    const contents = reads.map((read) => {
      if (read.status === 'rejected') throw read.reason;
      return read.value;
    });
    const logs = this.#logs;
    this.#logs = [];

    const problems: (Problem | undefined)[] = [];
    for (const [copy, { expected }] of launches.entries()) {
      if (expected instanceof Fault) {
        launch(copy);
        const error = await failure();
        if (error && !(error instanceof core.LaunchError)) throw error;
        const cause = expected.node.kind === 'assert' ? 'an assertion is false' : 'an index is out of range';
        problems.push(error ? undefined : { kind: 'no error', detail: `the launch succeeded, though ${cause}` });
        continue;
      }
      const detail = outputs
        .map((output, i) =>
          firstMismatch(output, copy, contents[i]!, expected.allocations.get(output.array.allocation!)!),
        )
        .find(Boolean);
      problems.push(detail ? { kind: 'wrong value', detail } : undefined);
    }
    const expectedLogs = launches.flatMap(({ expected }) => (expected instanceof Fault ? [] : expected.logs));
    const [printed, wanted] = [logs.sort(), expectedLogs.sort()];
    const at = Array.from({ length: Math.max(printed.length, wanted.length) }).findIndex(
      (_, i) => printed[i] !== wanted[i],
    );
    const detail = `the log has "${printed[at] ?? ''}" where "${wanted[at] ?? ''}" belongs`;
    return at < 0 ? problems : problems.map((problem) => problem ?? { kind: 'wrong log', detail });
  }
}
