import type { IrKernel } from '@lockstep-gpu/compiler';
import {
  ArgumentError,
  type BackendDevice,
  type BackendQueue,
  BackendUnavailableError,
  type BinaryCache,
  type DeviceInfo,
  DriverError,
  type Interop,
  type KernelResources,
  type LoadedKernel,
  type NativeKernel,
  type NativeModule,
  OutOfMemoryError,
  type Priority,
} from '@lockstep-gpu/core';
import type { Description, NativeFailure, NativeQueue, NativeReport, Patch, QueueAddon, TensorMap } from './addon.ts';
import { type NativeAllocation, type NativeProgram, Opcode } from './commands.ts';
import { Queue } from './queue.ts';

/** What differs between drivers, above their addons. */
export interface Dialect {
  print(kernel: IrKernel): {
    readonly source: string;
    readonly dynamicSharedBytes?: number;
    readonly tensorMaps?: readonly TensorMap[];
    readonly patches?: readonly Patch[];
  };
  /** What a binary depends on besides its source and the device's info; absent if binaries are not worth keeping. */
  readonly binaryKey?: string | undefined;
  readonly hasGraphs?: boolean;
  /** Whether memory is named by addresses, so that the host's can be locked and another library's wrapped. */
  readonly hasPointers?: boolean;
  /** The order in which to try a native kernel's modules, if it can have several. */
  bestFirst?(modules: readonly NativeModule[]): readonly NativeModule[];
  readonly binding?: LoadedKernel['binding'];
  /** The error for a refused call; `program` is the one being launched, if any. */
  explain(failure: NativeFailure, program?: NativeProgram): Error;
}

/** From this size, `allocate` gives the driver a moment to refuse. Smaller allocations cost the caller nothing. */
const LARGE_ALLOCATION_BYTES = 32 << 20;
/** How long a queue's thread polls before it naps. On a CPU device it would take a core from the kernel. */
const SPIN_MICROSECONDS = { gpu: 2000, other: 2000, cpu: 20 } as const;
const NO_BINARY = new Uint8Array(0);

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

class NativeDevice<Device> extends Queue implements BackendDevice<NativeAllocation, NativeProgram> {
  readonly interop: Interop<NativeAllocation> | undefined;
  readonly #dialect: Dialect;
  readonly #start: (command: Float64Array, wake: () => void, sibling?: NativeQueue, isUrgent?: boolean) => NativeQueue;
  readonly #programs: NativeProgram[];
  readonly #otherQueues = new Set<Queue>();
  readonly #unpin = new FinalizationRegistry<NativeAllocation>((allocation) => this.free(allocation));
  #allocatedBytes = 0;

  constructor(addon: QueueAddon<Device>, device: Device, info: DeviceInfo, dialect: Dialect) {
    const programs: NativeProgram[] = [];
    const explain = (report: NativeReport) => {
      const program = report.program === undefined ? undefined : programs[report.program];
      if (report.call === 'malloc') return new OutOfMemoryError(`the host has no room to stage ${report.amount} bytes`);
      if (report.call !== 'load') return dialect.explain(report, program);
      const cause = `none of its code loads on ${info.name}\n${report.log.trimEnd()}`;
      return new DriverError(`in kernel ${JSON.stringify(program?.name)}: ${cause}`);
    };
    const start = (command: Float64Array, wake: () => void, sibling?: NativeQueue, isUrgent = false) =>
      new addon.Queue(device, SPIN_MICROSECONDS[info.type], command, wake, sibling, isUrgent);
    const { hasGraphs = false, hasPointers } = dialect;
    super({ info, chunkBytes: addon.chunkBytes, hasGraphs, pinned: new WeakMap(), explain }, start);
    this.#dialect = dialect;
    this.#start = start;
    this.#programs = programs;
    this.interop = hasPointers
      ? { wrap: (pointer, bytes) => this.#wrap(pointer, bytes), handleOf: ({ id }) => this.native.addressOf(id) }
      : undefined;
  }

  allocate(byteLength: number): NativeAllocation {
    this.assertOpen();
    // Some drivers promise more memory than there is, and fail or swap on first use.
    const { name, memoryBytes = Number.POSITIVE_INFINITY } = this.shared.info;
    if (this.#allocatedBytes + byteLength > memoryBytes) {
      throw new OutOfMemoryError(
        `${name} has no room for ${byteLength} bytes: ${this.#allocatedBytes} of its ${memoryBytes} are in use. ` +
          'Dispose of buffers that are no longer needed.',
      );
    }
    const allocation = this.#prepare(this.native.declareAllocation(byteLength), byteLength);
    const code = byteLength >= LARGE_ALLOCATION_BYTES ? this.native.allocationStatus() : 0;
    if (code === 0) return allocation;
    this.free(allocation);
    throw this.shared.explain({ call: 'allocation', code, log: '', amount: byteLength });
  }

  allocatePinned(byteLength: number): ArrayBuffer | undefined {
    this.assertOpen();
    const pinned = this.#dialect.hasPointers ? this.native.declarePinned(byteLength) : undefined;
    if (!pinned) return undefined;
    const allocation = this.#prepare(pinned.id, 0);
    this.shared.pinned.set(pinned.buffer, allocation);
    this.#unpin.register(pinned.buffer, allocation);
    return pinned.buffer;
  }

  free({ id, byteLength }: NativeAllocation): void {
    if (this.closed) return;
    this.letGo(Opcode.free, id);
    this.#count(-byteLength);
  }

  /** The driver compiles on a queue's thread. If it refuses, every launch of the program fails with its log. */
  compile(kernel: IrKernel, binaries?: BinaryCache): NativeProgram {
    this.assertOpen();
    const { source, dynamicSharedBytes = 0, tensorMaps = [], patches = [] } = this.#dialect.print(kernel);
    const { name, groupSize, argumentWords } = kernel;
    const { binaryKey } = this.#dialect;
    const entry = binaryKey === undefined ? undefined : binaries?.(`${binaryKey}\n${source}`);
    const id = this.native.declareProgram(
      source,
      entry?.read() ?? NO_BINARY,
      ...groupSize,
      dynamicSharedBytes,
      tensorMaps,
      patches,
    );
    this.begin(Opcode.compile).add(id);
    this.native.submit();
    const program = { id, name, groupSize, argumentWords };
    this.#programs.push(program);
    if (entry) this.#describe(program, 'binary', ({ binary }) => binary.length > 0 && entry.write(binary));
    return program;
  }

  load(kernel: NativeKernel): LoadedKernel<NativeProgram> {
    this.assertOpen();
    const { name, modules, argumentWords } = kernel;
    const id = this.native.declareNative({ ...kernel, modules: this.#dialect.bestFirst?.(modules) ?? modules });
    this.begin(Opcode.compile).add(id);
    this.native.submit();
    const program = { id, name, argumentWords };
    this.#programs.push(program);
    return { program, binding: this.#dialect.binding };
  }

  resources(program: NativeProgram): Promise<Partial<KernelResources>> {
    return new Promise((resolve) => this.#describe(program, 'resources', ({ figures }) => resolve(figures)));
  }

  createQueue(priority: Priority): BackendQueue<NativeAllocation, NativeProgram> {
    this.assertOpen();
    const queue = new Queue(this.shared, (command, wake) =>
      this.#start(command, wake, this.native, priority === 'high'),
    );
    this.#otherQueues.add(queue);
    queue.onClosed = () => this.#otherQueues.delete(queue);
    if (priority === 'high') queue.onWrite = this.#expectReplies;
    return queue;
  }

  override async close(): Promise<void> {
    if (!this.closed) this.#count(-this.#allocatedBytes);
    await Promise.all([...[...this.#otherQueues].map((queue) => queue.close()), super.close()]);
  }

  readonly #expectReplies = () => {
    for (const queue of [this, ...this.#otherQueues]) queue.expectSoon();
  };

  #wrap(pointer: unknown, byteLength: number): NativeAllocation {
    if (typeof pointer !== 'bigint' || pointer <= 0n || pointer >= 2n ** 64n || pointer % 16n !== 0n) {
      throw new ArgumentError(
        `wrap() takes a device pointer as a bigint that is a multiple of 16, not ${String(pointer)}`,
      );
    }
    return { id: this.native.declareAllocation(byteLength, pointer), byteLength: 0 };
  }

  #prepare(id: number, byteLength: number): NativeAllocation {
    this.#count(byteLength);
    this.begin(Opcode.allocate).add(id);
    this.native.submit();
    return { id, byteLength };
  }

  /** Once half of the device is in use, the garbage collector is told of the rest, so that it finds forgotten buffers. */
  #count(bytes: number): void {
    const pressure = () => Math.max(0, this.#allocatedBytes - Math.floor((this.shared.info.memoryBytes ?? 0) / 2));
    const before = pressure();
    this.#allocatedBytes += bytes;
    if (pressure() !== before) this.native.addPressure(pressure() - before);
  }

  #describe({ id }: NativeProgram, what: 'binary' | 'resources', describe: (description: Description) => void): void {
    this.begin(Opcode.describe)
      .add(id)
      .add(Number(what === 'binary'));
    this.native.submit();
    this.replies.expect({ describe });
  }
}
