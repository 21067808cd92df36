/** One queue of a device: a thread of the addon, and the commands and replies that pass to and from it. */
import { isMainThread } from 'node:worker_threads';
import type { Dim3 } from '@lockstep-gpu/compiler';
import {
  type BackendGraph,
  type BackendQueue,
  type CommandFailure,
  type Concurrency,
  type DeviceInfo,
  DeviceLostError,
  type GraphCommand,
  type Ticket,
  type TimeSpan,
} from '@lockstep-gpu/core';
import type { NativeQueue, NativeReport } from './addon.ts';
import { CommandWriter, type NativeAllocation, type NativeProgram, Opcode, type Range } from './commands.ts';
import { Replies } from './replies.ts';

/** What the queues of one device share. */
export interface Shared {
  readonly info: DeviceInfo;
  readonly chunkBytes: number;
  readonly hasGraphs: boolean;
  readonly pinned: WeakMap<ArrayBufferLike, NativeAllocation>;
  explain(report: NativeReport): Error;
  lost?: DeviceLostError;
}

type Command = GraphCommand<NativeAllocation, NativeProgram>;
type Mark = readonly [progress: number, count: number];

const NO_FAILURES: readonly CommandFailure[] = [];

const openQueues = new Set<NativeQueue>();
/** `process.exit` skips the addon's own cleanup. */
function abandonOpenQueues(): void {
  for (const queue of openQueues) queue.abandon(!isMainThread);
}

export class Queue implements BackendQueue<NativeAllocation, NativeProgram> {
  readonly createGraph?: (commands: readonly Command[]) => BackendGraph;
  onClosed: (() => void) | undefined;
  onWrite: (() => void) | undefined;
  protected readonly shared: Shared;
  protected readonly native: NativeQueue;
  protected readonly replies: Replies;
  protected closed: Promise<void> | undefined;
  readonly #command: CommandWriter;
  #signals = 0;
  #graphs = 0;
  #spans: TimeSpan[] = [];
  /** Pinned memory that commands since the last `finish` use, which must not be collected meanwhile. */
  #borrowed: Set<ArrayBufferLike> | undefined;
  /** What `drain` found, for the next `finish`. */
  #drained = NO_FAILURES;

  constructor(shared: Shared, start: (command: Float64Array, wake: () => void) => NativeQueue) {
    this.shared = shared;
    this.#command = new CommandWriter(shared.info.limits.maxBuffers);
    this.native = start(this.#command.fields, () => this.replies.collect());
    this.replies = new Replies(this.native);
    if (shared.hasGraphs) this.createGraph = this.#createGraph;
    if (openQueues.size === 0) process.on('exit', abandonOpenQueues);
    openQueues.add(this.native);
  }

  readonly concurrency: Concurrency<Mark> = {
    signal: () => {
      this.#command.begin(Opcode.signal);
      this.native.submit();
      return [this.native.progress(), ++this.#signals];
    },
    wait: ([progress, count]) => {
      this.begin(Opcode.wait).add(progress).add(count);
      this.native.submit();
    },
  };

  write(target: Range, bytes: Uint8Array, ticket: Ticket, isLent = false): void {
    const pinned = isLent && this.#borrow(bytes);
    if (pinned) this.copy(target, pinned, ticket);
    for (let start = 0; !pinned && start < target.byteLength; start += this.shared.chunkBytes) {
      this.begin(Opcode.write, ticket).addPlace(target, start);
      this.native.submit(bytes.subarray(start, start + this.shared.chunkBytes));
    }
    this.onWrite?.();
  }

  expectSoon(): void {
    this.replies.expectSoon();
  }

  read(source: Range, into: Uint8Array, ticket: Ticket): void {
    const pinned = this.#borrow(into);
    if (pinned) this.copy(pinned, source, ticket);
    for (let start = 0; !pinned && start < source.byteLength; start += this.shared.chunkBytes) {
      const chunk = into.subarray(start, start + this.shared.chunkBytes);
      this.begin(Opcode.read, ticket).addPlace(source, start).add(chunk.length);
      this.native.submit();
      this.replies.expect({ into: chunk });
    }
  }

  copy(target: Range, source: Range, ticket: Ticket): void {
    this.#spell({ kind: 'copy', target, source }, ticket);
    this.native.submit();
  }

  clear(target: Range, ticket: Ticket): void {
    this.#spell({ kind: 'clear', target }, ticket);
    this.native.submit();
  }

  launch(program: NativeProgram, buffers: readonly Range[], words: Uint32Array, groups: Dim3, ticket: Ticket): void {
    this.begin(Opcode.launch, ticket).addLaunch(program, buffers, words, groups);
    this.native.submit();
  }

  time(span: TimeSpan, enqueue: () => void): void {
    const stamp = () => this.#send(Opcode.stamp);
    stamp();
    this.#spans.push(span);
    try {
      enqueue();
    } finally {
      stamp();
    }
  }

  finish(): Promise<readonly CommandFailure[]> {
    return new Promise((resolve, reject) => this.#finish(resolve, reject));
  }

  drain(): readonly CommandFailure[] {
    this.#finish(
      (failures) => (this.#drained = failures),
      () => {},
    );
    this.replies.drain();
    if (this.shared.lost) throw this.shared.lost;
    return this.#drained;
  }

  close(): Promise<void> {
    this.closed ??= new Promise((resolve) => {
      // A read's bytes may lie in memory that closing frees, so they are collected first.
      this.#roundTrip(Opcode.finish, () =>
        this.#roundTrip(Opcode.close, () => {
          this.native.abandon(true);
          openQueues.delete(this.native);
          if (openQueues.size === 0) process.off('exit', abandonOpenQueues);
          this.onClosed?.();
          resolve();
        }),
      );
    });
    return this.closed;
  }

  protected assertOpen(): void {
    if (this.shared.lost) throw this.shared.lost;
    if (this.closed) throw new DeviceLostError(`${this.shared.info.name} was closed`);
  }

  protected begin(opcode: Opcode, ticket?: Ticket): CommandWriter {
    this.assertOpen();
    return this.#command.begin(opcode, ticket);
  }

  /** Does nothing on a closed queue, which has let go of everything. */
  protected letGo(opcode: Opcode, id: number): void {
    if (this.closed) return;
    this.#command.begin(opcode).add(id);
    this.native.submit();
  }

  #send(opcode: Opcode): void {
    this.begin(opcode);
    this.native.submit();
  }

  #spell(command: Command, ticket?: Ticket): void {
    const writer = this.begin(Opcode[command.kind], ticket);
    if (command.kind === 'launch') writer.addLaunch(command.program, command.buffers, command.words, command.groups);
    else {
      writer.addPlace(command.target);
      if (command.kind === 'copy') writer.addPlace(command.source);
      writer.add(command.target.byteLength);
    }
  }

  #borrow({ buffer, byteOffset, byteLength }: Uint8Array): Range | undefined {
    const allocation = this.shared.pinned.get(buffer);
    if (!allocation) return undefined;
    this.#borrowed ??= new Set();
    this.#borrowed.add(buffer);
    return { allocation, byteOffset, byteLength };
  }

  #createGraph(commands: readonly Command[]): BackendGraph {
    const id = this.#graphs++;
    const { fields } = this.#command;
    const spelt = commands.map((command) => {
      this.#spell(command);
      return new Uint8Array(fields.buffer.slice(0, fields[0]! * 8));
    });
    this.begin(Opcode.createGraph).add(id);
    this.native.submit(Buffer.concat(spelt));
    return {
      launch: (changed, ticket) => {
        for (const place of changed) {
          const { program, buffers, words, groups } = commands[place] as Extract<Command, { kind: 'launch' }>;
          this.begin(Opcode.updateGraph, ticket).add(id).add(place).addLaunch(program, buffers, words, groups);
          this.native.submit();
        }
        this.begin(Opcode.runGraph, ticket).add(id);
        this.native.submit();
      },
      free: () => this.letGo(Opcode.freeGraph, id),
    };
  }

  #collectStamps(): void {
    const spans = this.#spans;
    const times = new Float64Array(2 * spans.length).fill(Number.NaN);
    this.#spans = [];
    this.#send(Opcode.stamps);
    const settle = () => {
      for (const [i, span] of spans.entries()) [span.start, span.end] = [times[2 * i]!, times[2 * i + 1]!];
    };
    this.replies.expect({ into: new Uint8Array(times.buffer), settle });
  }

  #finish(resolve: (failures: readonly CommandFailure[]) => void, reject: (error: Error) => void): void {
    if (this.#spans.length > 0) this.#collectStamps();
    this.#send(Opcode.finish);
    const { shared } = this;
    const [earlier, borrowed] = [this.#drained, this.#borrowed];
    this.#drained = NO_FAILURES;
    this.#borrowed = undefined;
    const settle = (reports: readonly NativeReport[] | null) => {
      borrowed?.clear();
      if (!reports) return resolve(earlier);
      const failures = reports.map((report) => ({ ticket: report.ticket, error: shared.explain(report) }));
      const cause = failures.find(({ ticket }) => ticket === undefined)?.error;
      if (!cause) return resolve(earlier.concat(failures as CommandFailure[]));
      shared.lost ??= new DeviceLostError(`${shared.info.name} was lost: ${cause.message}`, { cause });
      reject(shared.lost);
    };
    this.replies.expect({ settle });
  }

  #roundTrip(opcode: Opcode, settle: () => void): void {
    this.#command.begin(opcode);
    this.native.submit();
    this.replies.expect({ settle });
  }
}
