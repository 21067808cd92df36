import { type DataType, isDataType, type Params, type ScalarType } from '@lockstep-gpu/compiler';
import {
  type AllocOptions,
  type Arguments,
  type Buffer,
  Device,
  type LaunchConfig,
  type LaunchQueue,
  type Recording,
  type Stream,
  type StreamOptions,
  type Variables,
  type VariableTypes,
} from './api.ts';
import type { BackendDevice, ByteRange, DeviceInfo, KernelResources } from './backend.ts';
import { DeviceBuffer } from './buffer.ts';
import { ALIGNMENT, padded, subrange } from './byte-range.ts';
import { describe, isCount, tagOf } from './describe.ts';
import { ArgumentError, LimitError } from './errors.ts';
import {
  decode,
  type ElementOf,
  encode,
  type HostValues,
  isStoredAsIs,
  type TypedArray,
  type TypedArrayOf,
  typeOfArray,
} from './host-data.ts';
import { isKernel, type Kernel } from './kernel.ts';
import { type LaunchContext, Launcher } from './launcher.ts';
import { Memory } from './memory.ts';
import { NativeLauncher } from './native-launcher.ts';
import type { Block, MemoryStatistics } from './pool.ts';
import { type Profile, Profiler } from './profiler.ts';
import { Recorder } from './recorder.ts';
import { DeviceRecording } from './recording.ts';
import { Runtime, type RuntimeOptions } from './runtime.ts';
import { buffersIn } from './scope.ts';
import { DeviceStream } from './stream.ts';
import { type Support, supportOf } from './support.ts';

const MAX_LENGTH = 2 ** 31 - 1;

const NO_OPTIONS = {};

function checkElements(call: string, type: unknown, length: unknown): void {
  if (!isDataType(type)) throw new ArgumentError(`${call} takes a type first, such as f32, not ${describe(type)}`);
  if (!isCount(length)) {
    throw new ArgumentError(`${call}: the length must be an integer of 0 or more, not ${describe(length)}`);
  }
}

function checkAction(call: string, action: unknown): void {
  if (typeof action !== 'function') throw new ArgumentError(`${call} takes a function, not ${describe(action)}`);
}

export class OpenDevice extends Device {
  readonly info: DeviceInfo;
  readonly support: Support;
  readonly defaultStream: Stream;
  readonly #runtime: Runtime;
  readonly #context: LaunchContext;
  readonly #launchers = new WeakMap<Kernel, Launcher | NativeLauncher>();
  /** The buffers of the innermost scope. */
  #scoped: Buffer[] | undefined;
  #streamCount = 0;

  constructor(info: DeviceInfo, backend: BackendDevice, options: RuntimeOptions) {
    super();
    this.info = info;
    this.support = supportOf(info);
    this.#runtime = new Runtime(info, backend, options, () => this.#forgetBuffers());
    this.defaultStream = new DeviceStream(this.#runtime, this.#runtime.main, 'normal', true);
    // One for each place, since a backend may refuse to bind the same writable bytes twice.
    const spares: ByteRange[] = [];
    const spare = (n: number) =>
      (spares[n] ??= { allocation: backend.allocate(ALIGNMENT), byteOffset: 0, byteLength: ALIGNMENT });
    this.#context = { device: this, backend, spare, holders: new Set() };
  }

  get hasConcurrentStreams(): boolean {
    return this.#runtime.hasQueues;
  }

  get memory(): MemoryStatistics {
    return { ...this.#runtime.pool.statistics };
  }

  get handle(): unknown {
    return this.#runtime.backend.interop?.device;
  }

  alloc<T extends DataType>(type: T, length: number, { overwritten, live }: AllocOptions = NO_OPTIONS): Buffer<T> {
    checkElements('alloc()', type, length);
    this.#checkSize(type, length);
    const runtime = this.#runtime;
    const bytes = length * type.size;
    const block = live ? runtime.allocateLive(bytes) : runtime.allocate(bytes, overwritten ? 'overwrite' : 'zeros');
    return this.#create(type, block, block.range, Boolean(live));
  }

  allocPinned<T extends DataType>(type: T, length: number): TypedArrayOf<T, ArrayBuffer> {
    checkElements('allocPinned()', type, length);
    this.#checkSize(type, length);
    if (type.kind === 'struct' || !isStoredAsIs(type)) {
      throw new ArgumentError(`allocPinned(): no typed array holds ${type.name} as the device does`);
    }
    const bytes = length * type.size;
    const memory = (bytes > 0 && this.#runtime.backend.allocatePinned?.(bytes)) || new ArrayBuffer(bytes);
    return decode(type, new DataView(memory)) as TypedArrayOf<T, ArrayBuffer>;
  }

  wrap<T extends DataType>(type: T, handle: unknown, length: number): Buffer<T> {
    checkElements('wrap()', type, length);
    this.#checkSize(type, length);
    const { backend, pool } = this.#runtime;
    if (!backend.interop) throw new ArgumentError(`wrap(): the ${this.info.backend} backend does not share memory`);
    const byteLength = length * type.size;
    const block = pool.adopt(backend.interop.wrap(handle, byteLength));
    return this.#create(type, block, subrange(block.whole, 0, byteLength), false);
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
    const buffer = this.alloc(type, bytes.byteLength / type.size);
    try {
      this.#runtime.sink.write(DeviceBuffer.memoryOf(buffer).block.range, bytes);
      return buffer;
    } catch (error) {
      buffer.dispose();
      throw error;
    }
  }

  scope<R>(action: () => R): R {
    checkAction('scope()', action);
    if (tagOf(action) === 'AsyncFunction') {
      throw new ArgumentError(
        'scope() would end at the first await, so its function must not be async; use `using` there',
      );
    }
    const outer = this.#scoped;
    const made: Buffer[] = [];
    let result: R | undefined;
    this.#scoped = made;
    try {
      result = action();
      return result;
    } finally {
      this.#scoped = outer;
      const kept = new Set(buffersIn(result).map(DeviceBuffer.memoryOf));
      for (const buffer of made) {
        if (kept.has(DeviceBuffer.memoryOf(buffer))) outer?.push(buffer);
        else buffer.dispose();
      }
    }
  }

  cached<T extends DataType>(key: string, make: (device: Device) => Buffer<T>): Buffer<T> {
    const runtime = this.#runtime;
    const known = runtime.cache.get(key);
    if (known) return known as Buffer<T>;
    checkAction('cached()', make);
    const outer = this.#scoped;
    this.#scoped = undefined;
    try {
      return runtime.within(runtime.sink instanceof Recorder ? runtime.main : runtime.sink, () => {
        const buffer = this.scope(() => make(this));
        runtime.cache.add(key, buffer as Buffer);
        return buffer;
      });
    } finally {
      this.#scoped = outer;
    }
  }

  trim(): void {
    this.#runtime.health.assertUsable();
    this.#runtime.cache.clear();
    this.#runtime.pool.trim(0);
  }

  createStream({ priority = 'normal', name }: StreamOptions = NO_OPTIONS): Stream {
    this.#runtime.health.assertUsable();
    if (priority !== 'normal' && priority !== 'high') {
      throw new ArgumentError(`createStream(): \`priority\` must be 'normal' or 'high', not ${describe(priority)}`);
    }
    const queue = this.#runtime.openQueue(String(name ?? `stream ${++this.#streamCount}`), priority);
    return new DeviceStream(this.#runtime, queue, priority);
  }

  launch<P extends Params>(kernel: Kernel<P>, args: NoInfer<Arguments<P>>, config: LaunchConfig): void {
    const runtime = this.#runtime;
    runtime.health.assertUsable();
    const launcher = this.#launchers.get(kernel) ?? this.#addLauncher(kernel);
    const sink = config?.stream === undefined ? runtime.sink : DeviceStream.queueOf(config.stream, runtime, 'launch()');
    launcher.launch(sink, sink instanceof Recorder ? sink.bind(kernel, args) : args, config);
  }

  record(body: () => void): Recording<Record<never, ScalarType>>;
  record<V extends VariableTypes>(variables: V, body: (variables: Variables<V>) => void): Recording<V>;
  record(first: unknown, second?: unknown): Recording {
    const [variables, body] = second === undefined ? [{}, first] : [first, second];
    checkAction('record()', body);
    return new DeviceRecording(this, this.#runtime, variables as VariableTypes, body as () => unknown);
  }

  async profile(action: () => unknown): Promise<Profile> {
    checkAction('profile()', action);
    const runtime = this.#runtime;
    const { backend, name } = this.info;
    if (!runtime.queueFor('profile()').backend.time) {
      throw new ArgumentError(`profile(): ${name} offers no timestamps through ${backend}`);
    }
    if (runtime.profiler) throw new ArgumentError('profile(): another profile of this device is under way');
    const profiler = new Profiler();
    runtime.profiler = profiler;
    try {
      await action();
    } finally {
      runtime.profiler = undefined;
    }
    await runtime.synchronize();
    return profiler.profile(`${backend}: ${name}`);
  }

  async resources<P extends Params>(
    kernel: Kernel<P>,
    args: NoInfer<Arguments<P>>,
    config: LaunchConfig,
  ): Promise<KernelResources> {
    this.#runtime.health.assertUsable();
    return (this.#launchers.get(kernel) ?? this.#addLauncher(kernel)).resources(args, config);
  }

  onLaunch(listener: (queue: LaunchQueue) => void): () => void {
    const runtime = this.#runtime;
    runtime.launchListeners = [...runtime.launchListeners, listener];
    return () => {
      runtime.launchListeners = runtime.launchListeners.filter((other) => other !== listener);
    };
  }

  synchronize(): Promise<void> {
    if (this.#runtime.sink instanceof Recorder) this.#runtime.queueFor('synchronize()');
    return this.#runtime.synchronize();
  }

  close(): Promise<void> {
    this.#forgetBuffers();
    return this.#runtime.close();
  }

  #addLauncher(kernel: Kernel): Launcher | NativeLauncher {
    if (!isKernel(kernel)) throw new ArgumentError(`launch() takes a kernel first, not ${describe(kernel)}`);
    const native = this.#context.backend.load && kernel.native?.[this.info.backend];
    const launcher = native ? new NativeLauncher(kernel, native, this.#context) : new Launcher(kernel, this.#context);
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
    this.#runtime.health.assertUsable();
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

  #create<T extends DataType>(type: T, block: Block, range: ByteRange, isLive: boolean): Buffer<T> {
    const buffer = new DeviceBuffer(type, new Memory(this, this.#runtime, block, isLive), range, false);
    this.#scoped?.push(buffer as Buffer);
    return buffer;
  }
}
