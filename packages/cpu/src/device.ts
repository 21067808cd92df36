import { type Dim3, type IrKernel, LockstepError } from '@lockstep-gpu/compiler';
import {
  type BackendDevice,
  type BackendQueue,
  type CommandFailure,
  type Concurrency,
  LaunchError,
  type Ticket,
  type TimeSpan,
} from '@lockstep-gpu/core';
import type { EmitOptions } from './emit/kernel.ts';
import { allocate, bytesOf, type Range } from './memory.ts';
import { compile, type Launch, type Program } from './program.ts';
import { Queue, type Task } from './queue.ts';

const CHUNK_BYTES = 2 ** 20;

function* inChunks(byteLength: number, step: (start: number, end: number) => void): Task {
  for (let start = 0; start < byteLength; start += CHUNK_BYTES) {
    if (start) yield;
    step(start, start + CHUNK_BYTES);
  }
}

const copying = (target: Uint8Array, source: Uint8Array): Task =>
  inChunks(source.length, (start, end) => target.set(source.subarray(start, end), start));

export class CpuDevice implements BackendDevice<ArrayBuffer, Program> {
  readonly #queue = new Queue();
  readonly #options: EmitOptions;
  readonly #run: (launch: Launch) => Task;
  readonly #failures: CommandFailure[] = [];
  readonly concurrency: Concurrency<Promise<void>> = {
    signal: () => new Promise((resolve) => this.#queue.whenDone(resolve)),
    wait: (mark) => this.#queue.waitFor(mark),
  };

  constructor(options: EmitOptions, run: (launch: Launch) => Task) {
    this.#options = options;
    this.#run = run;
  }

  allocate(byteLength: number): ArrayBuffer {
    return allocate(byteLength, 'a buffer');
  }

  /** The garbage collector frees it, once no command refers to it. */
  free(): void {}

  write(target: Range, bytes: Uint8Array, ticket: Ticket): void {
    if (this.#queue.idle) {
      bytesOf(target).set(bytes);
      return;
    }
    const staged = new Uint8Array(allocate(bytes.length, 'a pending write'));
    staged.set(bytes);
    this.#enqueue(copying(bytesOf(target), staged), ticket, 'a write');
  }

  read(source: Range, into: Uint8Array, ticket: Ticket): void {
    this.#enqueue(copying(into, bytesOf(source)), ticket, 'a read');
  }

  copy(target: Range, source: Range, ticket: Ticket): void {
    this.#enqueue(copying(bytesOf(target), bytesOf(source)), ticket, 'a copy');
  }

  clear(target: Range, ticket: Ticket): void {
    const bytes = bytesOf(target);
    this.#enqueue(
      inChunks(bytes.length, (start, end) => bytes.fill(0, start, end)),
      ticket,
      'a clear',
    );
  }

  compile(kernel: IrKernel): Program {
    return compile(kernel, this.#options);
  }

  launch(program: Program, buffers: readonly Range[], words: Uint32Array, groups: Dim3, ticket: Ticket): void {
    const launch: Launch = {
      program,
      buffers: buffers.map((range) => ({ ...range })),
      words: new Int32Array(words),
      groups: [...groups],
    };
    this.#enqueue(this.#run(launch), ticket, `kernel ${JSON.stringify(program.kernel.name)}`);
  }

  finish(): Promise<readonly CommandFailure[]> {
    return new Promise((resolve) => this.#queue.whenDone(() => resolve(this.#failures.splice(0))));
  }

  async close(): Promise<void> {
    await this.finish();
  }

  /** Queues take turns, a slice each, whatever their priority. */
  createQueue(): BackendQueue<ArrayBuffer, Program> {
    return new CpuDevice(this.#options, this.#run);
  }

  time(span: TimeSpan, enqueue: () => void): void {
    this.#queue.whenDone(() => (span.start = performance.now()));
    enqueue();
    this.#queue.whenDone(() => (span.end = performance.now()));
  }

  drain(): readonly CommandFailure[] {
    this.#queue.drain();
    return this.#failures;
  }

  #enqueue(task: Task, ticket: Ticket, what: string): void {
    this.#queue.add(task, (cause) => {
      const error = cause instanceof LockstepError ? cause : new LaunchError(`${what} failed: ${cause}`, { cause });
      this.#failures.push({ ticket, error });
    });
  }
}
