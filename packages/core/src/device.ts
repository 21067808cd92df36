import { type DataType, isDataType, type Params } from '@lockstep-gpu/compiler';
import { type Arguments, type Buffer, Device, type LaunchConfig } from './api.ts';
import type { BackendDevice, ByteRange, DeviceInfo, KernelResources } from './backend.ts';
import { DeviceBuffer, type Memory } from './buffer.ts';
import { ALIGNMENT, padded, subrange } from './byte-range.ts';
import { describe, isCount } from './describe.ts';
import { ArgumentError, LimitError } from './errors.ts';
import { type ElementOf, encode, type HostValues, type TypedArray, typeOfArray } from './host-data.ts';
import { isKernel, type Kernel } from './kernel.ts';
import { type LaunchContext, Launcher } from './launcher.ts';
import { Queue } from './queue.ts';
import { type Support, supportOf } from './support.ts';

const MAX_LENGTH = 2 ** 31 - 1;

export class OpenDevice extends Device {
  readonly info: DeviceInfo;
  readonly support: Support;
  readonly #queue: Queue;
  readonly #context: LaunchContext;
  readonly #launchers = new WeakMap<Kernel, Launcher>();

  constructor(info: DeviceInfo, backend: BackendDevice, onLog: (line: string) => void) {
    super();
    this.info = info;
    this.support = supportOf(info);
    this.#queue = new Queue(backend, onLog);
    // One for each place, since a backend may refuse to bind the same writable bytes twice.
    const spares: ByteRange[] = [];
    const spare = (n: number) => (spares[n] ??= this.#queue.allocate(ALIGNMENT));
    this.#context = { device: this, backend, spare, holders: new Set() };
  }

  alloc<T extends DataType>(type: T, length: number): Buffer<T> {
    if (!isDataType(type)) throw new ArgumentError(`alloc() takes a type first, such as f32, not ${describe(type)}`);
    if (!isCount(length)) {
      throw new ArgumentError(`alloc(): the length must be an integer of 0 or more, not ${describe(length)}`);
    }
    return this.#create(type, length, (allocated) => this.#queue.clear(allocated));
  }

  upload<A extends TypedArray>(values: A): Buffer<ElementOf<A>>;
  upload<T extends DataType>(type: T, values: NoInfer<HostValues<T>>): Buffer<T>;
  upload(first: unknown, second?: unknown): Buffer {
    const [type, values] = isDataType(first) ? [first, second] : [typeOfArray(first), first];
    if (!type) {
      const forms = 'a typed array, or a type and values, as in upload(f32, [1, 2])';
      throw new ArgumentError(`upload() takes ${forms}, not ${describe(first)}`);
    }
    const bytes = encode('upload()', type, values);
    return this.#create(type, bytes.byteLength / type.size, (allocated) =>
      this.#queue.write(subrange(allocated, 0, bytes.byteLength), bytes),
    );
  }

  launch<P extends Params>(kernel: Kernel<P>, args: NoInfer<Arguments<P>>, config: LaunchConfig): void {
    this.#queue.assertUsable();
    (this.#launchers.get(kernel) ?? this.#addLauncher(kernel)).launch(this.#queue, args, config);
  }

  async resources<P extends Params>(
    kernel: Kernel<P>,
    args: NoInfer<Arguments<P>>,
    config: LaunchConfig,
  ): Promise<KernelResources> {
    this.#queue.assertUsable();
    return (this.#launchers.get(kernel) ?? this.#addLauncher(kernel)).resources(args, config);
  }

  synchronize(): Promise<void> {
    return this.#queue.synchronize();
  }

  close(): Promise<void> {
    this.#forgetBuffers();
    return this.#queue.close();
  }

  #addLauncher(kernel: Kernel): Launcher {
    if (!isKernel(kernel)) throw new ArgumentError(`launch() takes a kernel first, not ${describe(kernel)}`);
    const launcher = new Launcher(kernel, this.#context);
    this.#launchers.set(kernel, launcher);
    return launcher;
  }

  #forgetBuffers(): void {
    const { holders } = this.#context;
    if (holders.size === 0) return;
    for (const launcher of holders) launcher.forgetBuffers();
    holders.clear();
  }

  #checkSize(type: DataType, length: number): void {
    const bytes = length * type.size;
    const { maxBufferBytes } = this.info.limits;
    if (padded(bytes) > maxBufferBytes) {
      const requested = bytes > maxBufferBytes ? bytes : padded(bytes);
      throw new LimitError(
        `the size in bytes of a buffer of ${length} ${type.name}`,
        requested,
        'maxBufferBytes',
        maxBufferBytes,
      );
    }
    if (length > MAX_LENGTH)
      throw new LimitError(`the length of a buffer of ${type.name}`, length, 'limit', MAX_LENGTH);
  }

  #create<T extends DataType>(type: T, length: number, initialize: (allocated: ByteRange) => void): Buffer<T> {
    this.#queue.assertUsable();
    this.#checkSize(type, length);
    const allocated = this.#queue.allocate(length * type.size);
    const memory: Memory = {
      device: this,
      queue: this.#queue,
      freed: false,
      free: () => {
        memory.freed = true;
        this.#forgetBuffers();
        this.#queue.free(allocated);
      },
    };
    try {
      initialize(allocated);
    } catch (error) {
      memory.free();
      throw error;
    }
    return new DeviceBuffer(type, memory, subrange(allocated, 0, length * type.size), false);
  }
}
