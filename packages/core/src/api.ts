/** Devices, buffers and launches as users see them. They refer to one another, so they are declared together. */
/// <reference lib="esnext.disposable" preserve="true" />
import type { BufferParam, DataType, Params, ScalarType, ValueOf } from '@lockstep-gpu/compiler';
import type { DeviceInfo, KernelResources, Priority } from './backend.ts';
import type { ElementOf, HostArray, HostValues, TypedArray, TypedArrayOf } from './host-data.ts';
import type { Extent, Kernel } from './kernel.ts';
import type { MemoryStatistics } from './pool.ts';
import type { Profile } from './profiler.ts';
import type { Support } from './support.ts';

/** How much to run: one of `threads`, `groups` and `items`. */
export type LaunchConfig = {
  readonly groupSize?: Extent | undefined;
  readonly stream?: Stream | undefined;
  /** The size of the job, by which a tuned launch box is chosen; `items` by default. */
  readonly size?: number | undefined;
} & (
  | {
      /** Exactly this many threads; whole groups if the kernel has barriers or subgroup operations. */
      readonly threads: Extent;
      readonly groups?: undefined;
      readonly items?: undefined;
    }
  | { readonly groups: Extent; readonly threads?: undefined; readonly items?: undefined }
  | {
      /** For a kernel with a launch box: `ceil(items / (nt * vt))` groups. */
      readonly items: number;
      readonly threads?: undefined;
      readonly groups?: undefined;
    }
);

type Argument<P> =
  P extends BufferParam<infer T>
    ? Buffer<T> | (P extends { readonly nullable: true } ? null : never)
    : ValueOf<P> | (P extends ScalarType ? Variable<P> : never);
type OptionalNames<P> = { [K in keyof P]: P[K] extends { readonly optional: true } ? K : never }[keyof P];

/** What a launch passes for a kernel's parameters. Only the launch can check those of a kernel of unknown type. */
export type Arguments<P extends Params> = string extends keyof P
  ? Readonly<Record<string, unknown>>
  : { readonly [K in Exclude<keyof P, OptionalNames<P>>]: Argument<P[K]> } & {
      readonly [K in OptionalNames<P>]?: Argument<P[K]> | undefined;
    };

/** For `device.alloc`. */
export interface AllocOptions {
  /**
   * A promise that the first launch to be given the whole buffer to write will write all of it, or at least all that
   * is ever read. That spares zeroing it. Any other first use sees zeros.
   */
  readonly overwritten?: boolean | undefined;
  /** Allows `writeNow`. */
  readonly live?: boolean | undefined;
}

/** For `device.createStream`. */
export interface StreamOptions {
  /** Where the device has priorities, a high one's groups start ahead of others that are waiting. */
  readonly priority?: Priority | undefined;
  /** For profiles. */
  readonly name?: string | undefined;
}

/** For `recording.replay`. */
export interface ReplayOptions {
  readonly stream?: Stream | undefined;
}

/** The types of a recording's variables, by name. */
export type VariableTypes = Readonly<Record<string, ScalarType>>;
/** The stand-ins that a recording's function is given. */
export type Variables<V extends VariableTypes> = { readonly [K in keyof V]: Variable<V[K]> };

/** Where a buffer's bytes are, for other users of the driver. */
export interface Exposure<Handle> {
  /** On cuda the allocation's address, as a bigint; on webgpu a `GPUBuffer`. */
  readonly handle: Handle;
  readonly byteOffset: number;
  readonly byteLength: number;
}

/** The queue that a launch went to. */
export interface LaunchQueue {
  /** `settled` resolves once its commands so far have ended, and leaves their failures to be reported as usual. */
  signal(): { readonly settled: Promise<void> };
}

/** An open device. Its calls, and those of its buffers, take effect in order; only those that return a promise wait. */
export abstract class Device {
  abstract readonly info: DeviceInfo;
  /** What the device does natively and what is emulated. Kernels mean the same either way. */
  abstract readonly support: Support;

  /** Where calls go unless they are given another stream. */
  abstract readonly defaultStream: Stream;
  /** Whether streams run side by side. If not, they are all one queue, which is slower but means the same. */
  abstract readonly hasConcurrentStreams: boolean;
  abstract readonly memory: MemoryStatistics;
  /** The driver's own object: on webgpu the `GPUDevice`. */
  abstract readonly handle: unknown;

  /** A zeroed buffer. */
  abstract alloc<T extends DataType>(type: T, length: number, options?: AllocOptions): Buffer<T>;
  /** A zeroed typed array that `writeFrom` and `readInto` move at the bus's speed, where the backend can pin memory. */
  abstract allocPinned<T extends DataType>(type: T, length: number): TypedArrayOf<T, ArrayBuffer>;
  /** A buffer in memory that someone else owns: a `GPUBuffer`, or a CUDA device pointer as a bigint. */
  abstract wrap<T extends DataType>(type: T, handle: unknown, length: number): Buffer<T>;
  /** Disposes the buffers that `action` makes before it returns, but for those in its result. */
  abstract scope<R>(action: () => R): R;
  /**
   * For libraries: the constant buffer kept under `key`, which `make` gives if there is none. `make` runs at once, outside
   * any recording or scope. The device owns the buffer and may drop it, so ask again for each launch.
   */
  abstract cached<T extends DataType>(key: string, make: (device: Device) => Buffer<T>): Buffer<T>;
  /** Drops the cached buffers, and gives the pool's idle memory back to the driver. */
  abstract trim(): void;
  /** A sequence of commands that may run beside the others. */
  abstract createStream(options?: StreamOptions): Stream;
  /** Captures the commands that `body` enqueues, without running them. */
  abstract record(body: () => void): Recording<Record<never, ScalarType>>;
  /** `body` gets a stand-in for each variable, to pass to launches as a scalar argument. */
  abstract record<V extends VariableTypes>(variables: V, body: (variables: Variables<V>) => void): Recording<V>;
  /** Times every command that is enqueued until `action` settles. */
  abstract profile(action: () => unknown): Promise<Profile>;
  /** A new buffer holding a copy of the values, which the caller may change at once. */
  abstract upload<A extends TypedArray>(values: A): Buffer<ElementOf<A>>;
  abstract upload<T extends DataType>(type: T, values: NoInfer<HostValues<T>>): Buffer<T>;
  /** Checks the arguments, compiles the kernel if this is its first such launch, and enqueues it. */
  abstract launch<P extends Params>(kernel: Kernel<P>, args: NoInfer<Arguments<P>>, config: LaunchConfig): void;
  /** The registers, memory and occupancy of the code that this launch would run. It runs nothing. */
  abstract resources<P extends Params>(
    kernel: Kernel<P>,
    args: NoInfer<Arguments<P>>,
    config: LaunchConfig,
  ): Promise<KernelResources>;
  /** For schedulers: calls `listener` just before each launch or replay is enqueued. Returns the way to stop. */
  abstract onLaunch(listener: (queue: LaunchQueue) => void): () => void;
  /** Waits for all enqueued work, on every stream. Rejects with the first failure since the previous call. */
  abstract synchronize(): Promise<void>;
  /** Waits for enqueued work, then frees every buffer. Reads already started still finish. */
  abstract close(): Promise<void>;

  /** Closes it, for `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Starts closing it, for `using`. */
  [Symbol.dispose](): void {
    void this.close();
  }
}

/**
 * Elements in a device's memory. Positions count elements, and ranges stop before `end`. A read gives the contents at
 * its own place in the device's order, and rejects if they come from work that failed.
 */
export abstract class Buffer<T extends DataType = DataType> {
  abstract readonly type: T;
  abstract readonly length: number;
  abstract readonly byteLength: number;
  abstract readonly device: Device;

  /** Part of this buffer, sharing its memory. */
  abstract view(start: number, end?: number): Buffer<T>;
  /** The elements, in a new array. */
  abstract read(start?: number, end?: number): Promise<HostArray<T>>;
  /** Fills `target` with the elements from `start` on. Leave it alone until the promise settles. */
  abstract readInto<A extends TypedArrayOf<T>>(target: A, start?: number): Promise<A>;
  /** The contents, laid out as on the device. */
  abstract readBytes(): Promise<Uint8Array<ArrayBuffer>>;
  /** Copies the values in, from `start` on. The caller may change them at once. */
  abstract write(values: HostValues<T>, start?: number): this;
  /** Replaces the contents with bytes such as `readBytes` gives. */
  abstract writeBytes(bytes: Uint8Array): this;
  /** As `write`, but with no copy of a pinned array. Leave `values` alone until the promise settles. */
  abstract writeFrom(values: TypedArrayOf<T>, start?: number): Promise<void>;
  /**
   * Writes a `live` buffer without waiting for earlier work, which may see the values while it runs. Later work does see
   * them. Without concurrent streams it is an ordinary write.
   */
  abstract writeNow(values: HostValues<T>, start?: number): this;
  /** Copies a buffer of the same type and length from any device. Leave both alone until the promise settles. */
  abstract transferFrom(source: Buffer<T>): Promise<this>;
  /** Waits for the buffer's contents, then tells where they are. That holds until it is disposed. */
  abstract expose<Handle = unknown>(): Promise<Exposure<Handle>>;
  /** Copies a buffer of the same type and length, which may overlap this one. */
  abstract copyFrom(source: Buffer<T>): this;
  /** Sets every element. */
  abstract fill(value: ValueOf<T>): this;
  /** Whether the two share any byte. */
  abstract overlaps(other: Buffer): boolean;
  /** Frees the memory, for its views too, once enqueued work is done with it. On a view, ends only that view. */
  abstract dispose(): void;

  /** For `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}

/**
 * A sequence of commands that may run beside those of other streams. A command waits for earlier commands of other
 * streams that write its buffers, or read those that it writes, so results never depend on the streams that were chosen.
 */
export abstract class Stream {
  abstract readonly priority: Priority;

  /** Sends here every call that `action` makes on the device and its buffers before it returns. */
  abstract run<R>(action: () => R): R;
  /** An event that happens once the commands so far have ended. */
  abstract mark(): StreamEvent;
  /** Holds back later commands, but not the caller, until the event. */
  abstract wait(event: StreamEvent): void;
  /** Waits for this stream's work. Rejects with its first failure since the previous call. */
  abstract synchronize(): Promise<void>;
  /** Work already enqueued still runs. */
  abstract dispose(): void;

  /** For `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** A place in a stream. */
export abstract class StreamEvent {
  abstract readonly isDone: boolean;
  /** Resolves whether or not the work succeeded; rejects only if the device is lost. */
  abstract readonly done: Promise<void>;
}

/** Stands for a scalar argument that each replay supplies. */
export abstract class Variable<T extends ScalarType = ScalarType> {
  readonly kind = 'variable';
  abstract readonly type: T;
}

/** Commands that can be enqueued again and again. It keeps the memory of their buffers until it is disposed. */
export abstract class Recording<V extends VariableTypes = VariableTypes> {
  /** Enqueues the commands, with a value for each variable. */
  abstract replay(values?: { readonly [K in keyof V]: ValueOf<V[K]> }, options?: ReplayOptions): void;
  /** Releases its buffers' memory. */
  abstract dispose(): void;

  /** For `using`. */
  [Symbol.dispose](): void {
    this.dispose();
  }
}
