/**
 * The contract between core and a backend. Core checks every argument and limit first, so a backend may trust what it
 * is given: ranges are in bounds and never empty, and allocations are live.
 */
import type { Dim3, Features, IrKernel, ScalarName } from '@lockstep-gpu/compiler';

/** The most that a device allows. */
export interface Limits {
  /** The largest buffer that can be allocated and passed to a kernel. */
  readonly maxBufferBytes: number;
  /** Buffers in one launch, the report buffer of a checked kernel included. */
  readonly maxBuffers: number;
  readonly maxGroupThreads: number;
  readonly maxGroupSize: Dim3;
  /** Core folds larger grids, for which x and y must each allow 65535. */
  readonly maxGroupCount: Dim3;
  readonly maxSharedBytes: number;
  /** Local arrays of one thread. */
  readonly maxLocalBytes: number;
}

/** All that code generation needs to know about a device, as plain data. */
export interface Target {
  readonly backend: string;
  /** In lower case: `nvidia`, `amd`, `intel`, `apple`, or whatever else the driver says. */
  readonly vendor: string;
  /** `sm_90` and the like on NVIDIA, through any backend that can tell. */
  readonly architecture?: string;
  readonly features: Features;
  readonly limits: Limits;
}

export interface DeviceInfo extends Target {
  /** Its place in the list that `Backend.devices` gives. */
  readonly index: number;
  readonly name: string;
  readonly type: 'gpu' | 'cpu' | 'other';
  /** The platform and version of the driver, for people to read. */
  readonly driver: string;
  readonly memoryBytes?: number;
}

/** What `openDevice` takes: a way to find devices, open them and print code for them. */
export interface Backend {
  readonly name: string;
  /** At least one device, the best first. Otherwise rejects with a `BackendUnavailableError` that says why. */
  devices(): Promise<readonly DeviceInfo[]>;
  /** Opens one that `devices` listed. */
  open(device: DeviceInfo): Promise<BackendDevice>;
  /** A typical target, for generating code where there is no device. Needs no driver. */
  offlineTarget(architecture?: string): Target;
  /** The code that `compile` would hand to the driver for this lowered kernel. Needs no driver. */
  emit(kernel: IrKernel, target: Target): string;
}

/** Bytes of an allocation. Offset and length are multiples of the element size only, which may be 1. */
export interface ByteRange<Allocation = unknown> {
  readonly allocation: Allocation;
  readonly byteOffset: number;
  readonly byteLength: number;
}

/**
 * Core's number for a command, by which a backend reports that it failed after it was enqueued. The pieces of a
 * transfer of more than 1 GiB share one.
 */
export type Ticket = number;

/** A command that failed after it was enqueued. */
export interface CommandFailure {
  readonly ticket: Ticket;
  readonly error: Error;
}

/** What a compiled kernel takes of its device. A figure that the driver does not give is absent. */
export interface KernelResources {
  readonly groupSize: Dim3;
  /** Of one group. */
  readonly sharedBytes: number;
  /** One thread's local arrays, with spilled registers where the driver counts them. */
  readonly localBytes: number;
  /** Of one thread. */
  readonly registers?: number;
  /** How many groups fit on one multiprocessor at once. */
  readonly groupsPerMultiprocessor?: number;
  /** The share of a multiprocessor's threads that those groups fill, from 0 to 1. */
  readonly occupancy?: number;
}

/** A place in the disk cache. Neither method throws. */
export interface CacheEntry<T> {
  /** Exactly what was written, perhaps by another process, or undefined. */
  read(): T | undefined;
  /** Keeps the value, if it can. */
  write(value: T): void;
}

/** The place for the driver's binary of a source text. Core adds the device and the driver to the key. */
export type BinaryCache = (source: string) => CacheEntry<Uint8Array>;

/** Of a stream. */
export type Priority = 'normal' | 'high';

/** Milliseconds on the device's clock, from any origin that all its queues share. */
export interface TimeSpan {
  start: number;
  end: number;
}

/** One command of a graph. */
export type GraphCommand<Allocation = unknown, Program = unknown> =
  | { readonly kind: 'clear'; readonly target: ByteRange<Allocation> }
  | { readonly kind: 'copy'; readonly target: ByteRange<Allocation>; readonly source: ByteRange<Allocation> }
  | {
      readonly kind: 'launch';
      readonly program: Program;
      readonly buffers: readonly ByteRange<Allocation>[];
      readonly words: Uint32Array;
      readonly groups: Dim3;
    };

/** Recorded commands in a form that the driver replays quickly. */
export interface BackendGraph {
  /** Enqueues its commands, which fail as one. `changed` lists those whose `words` have changed since the last call. */
  launch(changed: readonly number[], ticket: Ticket): void;
  /** May come after its queue was closed. */
  free(): void;
}

/** Order between the queues of one device. */
export interface Concurrency<Mark = unknown> {
  /** Marks the present end of this queue. */
  signal(): Mark;
  /** Holds back this queue's later commands until another has passed a mark. */
  wait(mark: Mark): void;
}

/**
 * Commands take effect in the order of the calls, and start without a call to `finish`. No method but `drain` waits for
 * the device: only the promises do, holding neither the event loop nor libuv's pool. A command that cannot be enqueued
 * throws; one that fails later is reported by `finish`. An idle queue lets the process exit.
 */
export interface BackendQueue<Allocation = unknown, Program = unknown> {
  /**
   * The caller may change or detach `bytes` as soon as this returns; if `isLent`, it means to leave them alone until the
   * next `finish` resolves. They may be a view of shared memory.
   */
  write(target: ByteRange<Allocation>, bytes: Uint8Array, ticket: Ticket, isLent?: boolean): void;
  /** `into` holds the bytes by the time the next `finish` resolves. */
  read(source: ByteRange<Allocation>, into: Uint8Array, ticket: Ticket): void;
  /** The ranges have one length and do not overlap, but may lie in one allocation. */
  copy(target: ByteRange<Allocation>, source: ByteRange<Allocation>, ticket: Ticket): void;
  /** Sets every byte to zero. */
  clear(target: ByteRange<Allocation>, ticket: Ticket): void;
  /**
   * `buffers` follow the order of the kernel's buffer memories; an empty one is given as 16 spare bytes. `words` are
   * its argument words. The caller reuses both arrays. No axis of `groups` is 0.
   */
  launch(
    program: Program,
    buffers: readonly ByteRange<Allocation>[],
    words: Uint32Array,
    groups: Dim3,
    ticket: Ticket,
  ): void;

  /**
   * Resolves, in the order of the calls, once everything enqueued so far is done, with the failures not yet reported.
   * After a failure that cannot be pinned on one command, this and every later call reject with a `DeviceLostError`.
   */
  finish(): Promise<readonly CommandFailure[]>;
  /** Waits for enqueued work, and ends the queue. Never rejects for a lost device. */
  close(): Promise<void>;

  /** On every queue of a device that has `createQueue`. */
  readonly concurrency?: Concurrency | undefined;
  /** For replaying faster than by the methods above. The caller keeps `commands`, and changes only their `words`. */
  createGraph?(commands: readonly GraphCommand<Allocation, Program>[]): BackendGraph;
  /** For the profiler: calls `enqueue`, and fills in `span` for its commands by the time the next `finish` resolves. */
  time?(span: TimeSpan, enqueue: () => void): void;
  /** For debug mode: a `finish` that blocks. Later calls of `finish` still report the failures that it returns. */
  drain?(): readonly CommandFailure[];
}

/** Code for a driver to run untouched. */
export interface NativeModule {
  /** Its key in the user's map of targets, such as `sm_90`. */
  readonly target: string;
  readonly language: 'ptx' | 'cubin' | 'fatbin' | 'cuda' | 'opencl' | 'wgsl';
  readonly code: string | Uint8Array;
  /** The kernel's name in the code. */
  readonly entry: string;
  /** Those of all the kernels that share the module. */
  readonly entries: readonly string[];
  /** For its compiler. */
  readonly options: readonly string[];
  /** Whether the arguments are already known to match its signature. */
  readonly isChecked: boolean;
}

/** Where a native kernel's argument is found in a launch. */
export type NativeArgument = {
  readonly name: string;
  /** Its type or that of its elements, if that is known to be a scalar. */
  readonly scalar?: ScalarName | undefined;
  /** In WGSL, its group and binding. Absent if the kernel does not use it. */
  readonly slot?: readonly [group: number, binding: number] | undefined;
} & (
  | {
      readonly kind: 'buffer';
      /** Its place among the launch's buffers. */
      readonly buffer: number;
      /** Holds 0 for a null pointer. */
      readonly word: number;
      readonly isWritable: boolean;
    }
  /** `word` holds the number of elements. */
  | { readonly kind: 'shared'; readonly word: number; readonly elementBytes: number }
  /** Each piece copies bytes from the start of a word to an offset in the value. The rest of the value is zero. */
  | {
      readonly kind: 'value';
      readonly bytes: number;
      readonly pieces: readonly { readonly word: number; readonly offset: number; readonly bytes: number }[];
    }
);

/** A kernel in the driver's own languages, with the places of its arguments. */
export interface NativeKernel {
  readonly name: string;
  /** Alternatives, in no order. */
  readonly modules: readonly NativeModule[];
  /** In the order of the signature. */
  readonly arguments: readonly NativeArgument[];
  readonly argumentWords: number;
  /** In WGSL, values for `override` declarations. */
  readonly constants?: Readonly<Record<string, number>> | undefined;
}

/** A native kernel that a driver has been given. */
export interface LoadedKernel<Program = unknown> {
  readonly program: Program;
  /** Absent if any range can be passed. Core passes copies of those that cannot, or refuses the launch. */
  readonly binding?: {
    /** What must divide a range's offset. */
    readonly alignment: number;
    /** Whether ranges that both start an allocation may overlap though one is written. */
    readonly allowsAliases: boolean;
    /** Whether the code can tell a range's length, so that spare bytes cannot stand in for an empty one. */
    readonly seesLengths: boolean;
  };
}

/** An open device, which is also its first queue. Closing it closes the others, and releases all that it holds. */
export interface BackendDevice<Allocation = unknown, Program = unknown> extends BackendQueue<Allocation, Program> {
  /**
   * Memory with any contents, aligned to 16 bytes; `byteLength` is a positive multiple of 16. Throws an
   * `OutOfMemoryError`; a backend that learns of it later fails every command that touches the allocation instead.
   */
  allocate(byteLength: number): Allocation;
  /** Frees it once the commands already enqueued on the first queue are done. No other queue still uses it. */
  free(allocation: Allocation): void;
  /** `kernel` is lowered for this device's features: `lower` in the compiler lists what that guarantees. */
  compile(kernel: IrKernel, binaries?: BinaryCache): Program;

  /**
   * Loads the best module that the driver accepts; if none, every launch fails with each attempt and its log. The
   * program's launches run whole groups, whose size follows from the header of their words.
   */
  load?(kernel: NativeKernel): LoadedKernel<Program>;
  /** What the driver knows of a program, once it has compiled it. */
  resources?(program: Program): Promise<Partial<KernelResources>>;
  /** A queue that makes progress while the others are busy. It can use every allocation and program at once. */
  createQueue?(priority: Priority): BackendQueue<Allocation, Program>;
  /** Zeroed host memory that `read` and a lent `write` reach directly. Undefined where there is none to be had. */
  allocatePinned?(byteLength: number): ArrayBuffer | undefined;
  readonly interop?: Interop<Allocation> | undefined;
}

/** Sharing memory with other users of the same driver. */
export interface Interop<Allocation = unknown> {
  /** The driver's own object for the device, if it has one. */
  readonly device?: unknown;
  /** An allocation that `free` leaves intact. Checks `handle`, which comes from the user, and throws an `ArgumentError`. */
  wrap(handle: unknown, byteLength: number): Allocation;
  /** For an allocation that a finished command has used. */
  handleOf(allocation: Allocation): unknown;
}
