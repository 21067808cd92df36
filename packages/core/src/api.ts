/** Devices, buffers and launches as users see them. They refer to one another, so they are declared together. */
/// <reference lib="esnext.disposable" preserve="true" />
import type { BufferParam, DataType, Params, ValueOf } from '@lockstep-gpu/compiler';
import type { DeviceInfo, KernelResources } from './backend.ts';
import type { ElementOf, HostArray, HostValues, TypedArray, TypedArrayOf } from './host-data.ts';
import type { Extent, Kernel } from './kernel.ts';
import type { Support } from './support.ts';

/** How much to run: one of `threads`, `groups` and `items`. */
export type LaunchConfig = {
  readonly groupSize?: Extent | undefined;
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

type Argument<P> = P extends BufferParam<infer T> ? Buffer<T> : ValueOf<P>;
type OptionalNames<P> = { [K in keyof P]: P[K] extends { readonly optional: true } ? K : never }[keyof P];

/** What a launch passes for a kernel's parameters. Only the launch can check those of a kernel of unknown type. */
export type Arguments<P extends Params> = string extends keyof P
  ? Readonly<Record<string, unknown>>
  : { readonly [K in Exclude<keyof P, OptionalNames<P>>]: Argument<P[K]> } & {
      readonly [K in OptionalNames<P>]?: Argument<P[K]> | undefined;
    };

/** An open device. Its calls, and those of its buffers, take effect in order; only those that return a promise wait. */
export abstract class Device {
  abstract readonly info: DeviceInfo;
  /** What the device does natively and what is emulated. Kernels mean the same either way. */
  abstract readonly support: Support;

  /** A zeroed buffer. */
  abstract alloc<T extends DataType>(type: T, length: number): Buffer<T>;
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
  /** Waits for all enqueued work. Rejects with the first failure since the previous call. */
  abstract synchronize(): Promise<void>;
  /** Waits for enqueued work, then frees every buffer. Reads already started still finish. */
  abstract close(): Promise<void>;

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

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
  abstract read(start?: number, end?: number): Promise<HostArray<T>>;
  /** Fills `target` with the elements from `start` on. Leave it alone until the promise settles. */
  abstract readInto<A extends TypedArrayOf<T>>(target: A, start?: number): Promise<A>;
  abstract readBytes(): Promise<Uint8Array<ArrayBuffer>>;
  /** Copies the values in, from `start` on. The caller may change them at once. */
  abstract write(values: HostValues<T>, start?: number): this;
  /** Replaces the contents with bytes such as `readBytes` gives. */
  abstract writeBytes(bytes: Uint8Array): this;
  /** Copies a buffer of the same type and length, which may overlap this one. */
  abstract copyFrom(source: Buffer<T>): this;
  abstract fill(value: ValueOf<T>): this;
  /** Whether the two share any byte. */
  abstract overlaps(other: Buffer): boolean;
  /** Frees the memory, for its views too, once enqueued work is done with it. On a view, ends only that view. */
  abstract dispose(): void;

  [Symbol.dispose](): void {
    this.dispose();
  }
}
