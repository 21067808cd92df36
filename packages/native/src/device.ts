import { isMainThread } from 'node:worker_threads';
import type { Dim3, IrKernel } from '@lockstep-gpu/compiler';
import {
  type BackendDevice,
  BackendUnavailableError,
  type BinaryCache,
  type ByteRange,
  type CommandFailure,
  type DeviceInfo,
  DeviceLostError,
  type KernelResources,
  OutOfMemoryError,
  type Ticket,
} from '@lockstep-gpu/core';
import type { Description, NativeFailure, NativeQueue, NativeReport, QueueAddon } from './addon.ts';
import { CommandWriter, Opcode } from './commands.ts';
import { Replies } from './replies.ts';

export interface NativeAllocation {
  readonly id: number;
  readonly byteLength: number;
}

export interface NativeProgram {
  readonly id: number;
  readonly name: string;
  readonly groupSize: Dim3;
  readonly argumentWords: number;
}

/** What differs between drivers, above their addons. */
export interface Dialect {
  print(kernel: IrKernel): { readonly source: string; readonly dynamicSharedBytes?: number };
  /** What a binary depends on besides its source and the device's info; absent if binaries are not worth keeping. */
  readonly binaryKey?: string | undefined;
  /** The error for a refused call; `program` is the one being launched, if any. */
  explain(failure: NativeFailure, program?: NativeProgram): Error;
}

type Range = ByteRange<NativeAllocation>;

/** From this size, `allocate` gives the driver a moment to refuse. Smaller allocations cost the caller nothing. */
const LARGE_ALLOCATION_BYTES = 32 << 20;
/** How long a queue's thread polls before it naps. On a CPU device it would take a core from the kernel. */
const SPIN_MICROSECONDS = { gpu: 2000, other: 2000, cpu: 20 } as const;
const NO_FAILURES: readonly CommandFailure[] = [];

const openQueues = new Set<NativeQueue>();
/** `process.exit` skips the addon's own cleanup. */
function abandonOpenQueues(): void {
  for (const queue of openQueues) queue.abandon(!isMainThread);
}

/** Opens `device`, which is whatever the addon identifies a device by. */
export async function openNativeDevice<Device>(
  addon: QueueAddon<Device>,
  device: Device,
  info: DeviceInfo,
  dialect: Dialect,
): Promise<BackendDevice<NativeAllocation, NativeProgram>> {
  const opened = new NativeDevice(addon, device, info, dialect);
  try {
    await opened.finish();
    return opened;
  } catch (error) {
    await opened.close();
    const { cause } = error as { cause: Error };
    throw new BackendUnavailableError(`${info.name} could not be opened: ${cause.message}`, { cause });
  }
}

class NativeDevice<Device> implements BackendDevice<NativeAllocation, NativeProgram> {
  readonly #info: DeviceInfo;
  readonly #dialect: Dialect;
  readonly #chunkBytes: number;
  readonly #command: CommandWriter;
  readonly #queue: NativeQueue;
  readonly #replies: Replies;
  readonly #programs: NativeProgram[] = [];
  readonly #spareIds: number[] = [];
  #idCount = 0;
  #allocatedBytes = 0;
  #lost: DeviceLostError | undefined;
  #closed: Promise<void> | undefined;

  constructor(addon: QueueAddon<Device>, device: Device, info: DeviceInfo, dialect: Dialect) {
    this.#info = info;
    this.#dialect = dialect;
    this.#chunkBytes = addon.chunkBytes;
    this.#command = new CommandWriter(info.limits.maxBuffers);
    const wake = () => this.#replies.collect();
    this.#queue = new addon.Queue(device, SPIN_MICROSECONDS[info.type], this.#command.fields, wake);
    this.#replies = new Replies(this.#queue);
    if (openQueues.size === 0) process.on('exit', abandonOpenQueues);
    openQueues.add(this.#queue);
  }

  allocate(byteLength: number): NativeAllocation {
    const command = this.#begin(Opcode.allocate);
    // Some drivers promise more memory than there is, and fail or swap on first use.
    const { name, memoryBytes = Number.POSITIVE_INFINITY } = this.#info;
    if (this.#allocatedBytes + byteLength > memoryBytes) {
      throw new OutOfMemoryError(
        `${name} has no room for ${byteLength} bytes: ${this.#allocatedBytes} of its ${memoryBytes} are in use. ` +
          'Dispose of buffers that are no longer needed.',
      );
    }
    const allocation = { id: this.#spareIds.pop() ?? this.#idCount++, byteLength };
    this.#allocatedBytes += byteLength;
    command.add(allocation.id).add(byteLength);
    this.#queue.submit();

    const code = byteLength >= LARGE_ALLOCATION_BYTES ? this.#queue.allocationStatus() : 0;
    if (code === 0) return allocation;
    this.free(allocation);
    throw this.#explain({ call: 'allocation', code, log: '', amount: byteLength });
  }

  free({ id, byteLength }: NativeAllocation): void {
    if (this.#closed) return;
    this.#command.begin(Opcode.free).add(id);
    this.#queue.submit();
    this.#spareIds.push(id);
    this.#allocatedBytes -= byteLength;
  }

  write({ allocation, byteOffset, byteLength }: Range, bytes: Uint8Array, ticket: Ticket): void {
    for (let start = 0; start < byteLength; start += this.#chunkBytes) {
      this.#begin(Opcode.write, ticket)
        .add(allocation.id)
        .add(byteOffset + start);
      this.#queue.submit(bytes.subarray(start, Math.min(start + this.#chunkBytes, byteLength)));
    }
  }

  read({ allocation, byteOffset, byteLength }: Range, into: Uint8Array, ticket: Ticket): void {
    for (let start = 0; start < byteLength; start += this.#chunkBytes) {
      const end = Math.min(start + this.#chunkBytes, byteLength);
      const chunk = into.subarray(start, end);
      this.#begin(Opcode.read, ticket)
        .add(allocation.id)
        .add(byteOffset + start)
        .add(end - start);
      this.#queue.submit();
      this.#replies.expect({ into: chunk });
    }
  }

  copy(target: Range, source: Range, ticket: Ticket): void {
    const command = this.#begin(Opcode.copy, ticket);
    command.add(target.allocation.id).add(target.byteOffset);
    command.add(source.allocation.id).add(source.byteOffset).add(source.byteLength);
    this.#queue.submit();
  }

  clear({ allocation, byteOffset, byteLength }: Range, ticket: Ticket): void {
    this.#begin(Opcode.clear, ticket).add(allocation.id).add(byteOffset).add(byteLength);
    this.#queue.submit();
  }

  /** The driver compiles on the queue's thread. If it refuses, every launch of the program fails with its log. */
  compile(kernel: IrKernel, binaries?: BinaryCache): NativeProgram {
    const { source, dynamicSharedBytes = 0 } = this.#dialect.print(kernel);
    const { name, groupSize, argumentWords } = kernel;
    const { binaryKey } = this.#dialect;
    const entry = binaryKey === undefined ? undefined : binaries?.(`${binaryKey}\n${source}`);
    const [text, binary] = [Buffer.from(source), entry?.read()];
    const command = this.#begin(Opcode.compile).add(groupSize[0]).add(groupSize[1]).add(groupSize[2]);
    command
      .add(dynamicSharedBytes)
      .add(text.length)
      .add(entry ? 1 : 0);
    this.#queue.submit(binary ? Buffer.concat([text, binary]) : text);
    const program = { id: this.#programs.length, name, groupSize, argumentWords };
    this.#programs.push(program);
    if (entry) this.#describe(program, 'binary', ({ binary }) => binary.length > 0 && entry.write(binary));
    return program;
  }

  resources(program: NativeProgram): Promise<Partial<KernelResources>> {
    return new Promise((resolve) => this.#describe(program, 'resources', ({ figures }) => resolve(figures)));
  }

  launch(program: NativeProgram, buffers: readonly Range[], words: Uint32Array, groups: Dim3, ticket: Ticket): void {
    const command = this.#begin(Opcode.launch, ticket);
    command.add(program.id).add(groups[0]).add(groups[1]).add(groups[2]).add(buffers.length);
    for (const { allocation, byteOffset } of buffers) command.add(allocation.id).add(byteOffset);
    command.addWords(words, program.argumentWords);
    this.#queue.submit();
  }

  finish(): Promise<readonly CommandFailure[]> {
    return new Promise((resolve, reject) => {
      this.#begin(Opcode.finish);
      this.#queue.submit();
      const settle = (reports: readonly NativeReport[] | null) => {
        if (!reports) return resolve(NO_FAILURES);
        const failures = reports.map((report) => ({ ticket: report.ticket, error: this.#explain(report) }));
        const cause = failures.find(({ ticket }) => ticket === undefined)?.error;
        if (!cause) return resolve(failures as CommandFailure[]);
        this.#lost ??= new DeviceLostError(`${this.#info.name} was lost: ${cause.message}`, { cause });
        reject(this.#lost);
      };
      this.#replies.expect({ settle });
    });
  }

  close(): Promise<void> {
    this.#closed ??= new Promise((resolve) => {
      // A read's bytes may lie in memory that closing frees, so they are collected first.
      this.#roundTrip(Opcode.finish, () =>
        this.#roundTrip(Opcode.close, () => {
          this.#queue.abandon(true);
          openQueues.delete(this.#queue);
          if (openQueues.size === 0) process.off('exit', abandonOpenQueues);
          resolve();
        }),
      );
    });
    return this.#closed;
  }

  #describe({ id }: NativeProgram, what: 'binary' | 'resources', describe: (description: Description) => void): void {
    this.#begin(Opcode.describe)
      .add(id)
      .add(Number(what === 'binary'));
    this.#queue.submit();
    this.#replies.expect({ describe });
  }

  #roundTrip(opcode: Opcode, settle: () => void): void {
    this.#command.begin(opcode);
    this.#queue.submit();
    this.#replies.expect({ settle });
  }

  #begin(opcode: Opcode, ticket?: Ticket): CommandWriter {
    if (this.#lost) throw this.#lost;
    if (this.#closed) throw new DeviceLostError(`${this.#info.name} was closed`);
    return this.#command.begin(opcode, ticket);
  }

  #explain(report: NativeReport): Error {
    if (report.call === 'malloc') return new OutOfMemoryError(`the host has no room to stage ${report.amount} bytes`);
    return this.#dialect.explain(report, report.program === undefined ? undefined : this.#programs[report.program]);
  }
}
