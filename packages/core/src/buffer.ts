import { type DataType, sameType, type ValueOf } from '@lockstep-gpu/compiler';
import { Buffer, type Device, type Exposure } from './api.ts';
import type { ByteRange } from './backend.ts';
import { ALIGNMENT, overlap, padded, subrange } from './byte-range.ts';
import { describe, isCount } from './describe.ts';
import { ArgumentError } from './errors.ts';
import { block, fillWithBlock, fillWithBlocks } from './fill.ts';
import {
  decode,
  decodeHalves,
  elementsIn,
  encode,
  encodeElements,
  type HostArray,
  type HostValues,
  isStoredAsIs,
  type TypedArrayOf,
} from './host-data.ts';
import type { Memory } from './memory.ts';
import { type RelayEnd, relay } from './relay.ts';
import type { Sink } from './sink.ts';

const BLOCKS_PER_FILL = 2 ** 30;

const greatestCommonDivisor = (a: number, b: number): number => (b === 0 ? a : greatestCommonDivisor(b, a % b));

export class DeviceBuffer<T extends DataType = DataType> extends Buffer<T> {
  readonly type: T;
  readonly length: number;
  readonly byteLength: number;
  readonly #memory: Memory;
  readonly #range: ByteRange;
  readonly #isView: boolean;
  #disposed = false;

  constructor(type: T, memory: Memory, range: ByteRange, isView: boolean) {
    super();
    this.type = type;
    this.length = range.byteLength / type.size;
    this.byteLength = range.byteLength;
    this.#memory = memory;
    this.#range = range;
    this.#isView = isView;
  }

  /** The bytes of `value` if it is a live buffer of `type` on `device`; otherwise what is wrong with it. */
  static rangeOf(value: unknown, type: DataType, device: Device): ByteRange | string {
    if (!(value instanceof DeviceBuffer)) {
      const fix = ArrayBuffer.isView(value) || Array.isArray(value) ? '; pass it through device.upload() first' : '';
      return `must be a buffer of ${type.name}, not ${describe(value)}${fix}`;
    }
    if (value.type !== type && !sameType(value.type, type)) {
      return `must be a buffer of ${type.name}, not one of ${value.type.name}`;
    }
    if (value.#memory.device !== device) {
      return `belongs to another device (${value.device.info.backend}: ${value.device.info.name}); copy it to this one with transferFrom()`;
    }
    return value.#disposed || value.#memory.freed ? 'was disposed' : value.#range;
  }

  get device(): Device {
    return this.#memory.device;
  }

  view(start: number, end = this.length): Buffer<T> {
    return new DeviceBuffer(this.type, this.#memory, this.#select('view()', start, end), true);
  }

  async read(start = 0, end = this.length): Promise<HostArray<T>> {
    return decode(this.type, await this.#download(this.#select('read()', start, end))) as HostArray<T>;
  }

  async readInto<A extends TypedArrayOf<T>>(target: A, start = 0): Promise<A> {
    const source = this.#selectCount('readInto()', start, elementsIn('readInto()', this.type, target));
    if (isStoredAsIs(this.type)) await this.#sink.read(source, target);
    else decodeHalves(await this.#download(source), target);
    return target;
  }

  async readBytes(): Promise<Uint8Array<ArrayBuffer>> {
    return new Uint8Array((await this.#download(this.#whole('readBytes()'))).buffer);
  }

  write(values: HostValues<T>, start = 0): this {
    const bytes = encode('write()', this.type, values);
    this.#sink.write(this.#selectCount('write()', start, bytes.byteLength / this.type.size), bytes);
    return this;
  }

  writeBytes(bytes: Uint8Array): this {
    const range = this.#whole('writeBytes()');
    if (!ArrayBuffer.isView(bytes) || bytes.byteLength !== range.byteLength) {
      throw new ArgumentError(`writeBytes() takes a Uint8Array of ${range.byteLength} bytes, not ${describe(bytes)}`);
    }
    this.#sink.write(range, bytes);
    return this;
  }

  async writeFrom(values: TypedArrayOf<T>, start = 0): Promise<void> {
    const queue = this.#memory.runtime.queueFor('writeFrom()');
    const bytes = encode('writeFrom()', this.type, values);
    await queue.lend(this.#selectCount('writeFrom()', start, bytes.byteLength / this.type.size), bytes);
  }

  writeNow(values: HostValues<T>, start = 0): this {
    const { runtime, isLive } = this.#memory;
    runtime.queueFor('writeNow()');
    if (!isLive) throw new ArgumentError('writeNow() needs a buffer from alloc(type, length, { live: true })');
    // The queue's thread may be asleep, and takes as long to wake as the rest of this call takes to run.
    runtime.urgent.backend.concurrency?.signal();
    const bytes = encode('writeNow()', this.type, values);
    const target = this.#selectCount('writeNow()', start, bytes.byteLength / this.type.size);
    if (target.byteLength > 0) runtime.urgent.overtake(target, bytes);
    return this;
  }

  async transferFrom(source: Buffer<T>): Promise<this> {
    if (!(source instanceof Buffer) || source.device === this.device) return this.copyFrom(source);
    const call = 'transferFrom()';
    const endOf = (buffer: DeviceBuffer<T>, range: ByteRange): RelayEnd => ({
      range,
      memory: buffer.#memory,
      assertLive: () => buffer.#whole(call),
    });
    const target = endOf(this, this.#whole(call));
    await relay(call, target, endOf(source as DeviceBuffer<T>, this.#rangeOfSource(call, source, source.device)));
    return this;
  }

  async expose<Handle>(): Promise<Exposure<Handle>> {
    const range = this.#whole('expose()');
    const { runtime, block } = this.#memory;
    const { interop } = runtime.backend;
    if (!interop) throw new ArgumentError(`expose(): the ${this.device.info.backend} backend does not share memory`);
    const queue = runtime.queueFor('expose()');
    block.neverReuse();
    // The caller may keep the handle alone, and the collector cannot see who uses that.
    runtime.forgotten.unregister(this.#memory);
    await queue.handOver(range);
    this.#whole('expose()');
    return {
      handle: interop.handleOf(range.allocation) as Handle,
      byteOffset: range.byteOffset,
      byteLength: range.byteLength,
    };
  }

  copyFrom(source: Buffer<T>): this {
    const to = this.#whole('copyFrom()');
    const from = this.#rangeOfSource('copyFrom()', source, this.device);
    if (!overlap(to, from)) this.#sink.copy(to, from);
    else if (to.byteOffset !== from.byteOffset) this.#inSteps(() => this.#copyThroughStaging(from));
    return this;
  }

  fill(value: ValueOf<T>): this {
    const range = this.#whole('fill()');
    const element = encodeElements(this.type, [value], () => 'fill(): value');
    if (element.every((byte) => byte === 0)) this.#sink.clear(range);
    else if (this.length > 0) this.#inSteps(() => this.#repeat(element));
    return this;
  }

  overlaps(other: Buffer): boolean {
    if (!(other instanceof DeviceBuffer)) throw new ArgumentError(`overlaps() takes a buffer, not ${describe(other)}`);
    return (
      this.#memory.block === other.#memory.block &&
      !this.#memory.freed &&
      !other.#memory.freed &&
      overlap(this.#range, other.#range)
    );
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    if (!this.#isView) this.#memory.free();
  }

  get [Symbol.toStringTag](): string {
    return `buffer of ${this.type.name}`;
  }

  /** What a buffer and its views have in common. */
  static memoryOf(buffer: Buffer): Memory {
    return (buffer as DeviceBuffer).#memory;
  }

  get #sink(): Sink {
    return this.#memory.runtime.sink;
  }

  #rangeOfSource(call: string, source: Buffer<T>, device: Device): ByteRange {
    const from = DeviceBuffer.rangeOf(source, this.type, device);
    if (typeof from === 'string') throw new ArgumentError(`${call}: the source ${from}`);
    if (source.length !== this.length) {
      const lengths = `the source has ${source.length} elements and the target ${this.length}`;
      throw new ArgumentError(`${call}: ${lengths}; use view() to copy a part`);
    }
    return from;
  }

  #whole(call: string): ByteRange {
    this.#memory.runtime.health.assertUsable();
    if (this.#disposed || this.#memory.freed) throw new ArgumentError(`${call}: the buffer was disposed`);
    return this.#range;
  }

  #select(call: string, start: number, end: number): ByteRange {
    const range = this.#whole(call);
    if (!isCount(start) || !isCount(end) || start > end || end > this.length) {
      const asked = `the range from ${describe(start)} to ${describe(end)}`;
      throw new ArgumentError(`${call}: ${asked} is not within the buffer's ${this.length} elements`);
    }
    return subrange(range, start * this.type.size, (end - start) * this.type.size);
  }

  #selectCount(call: string, start: number, count: number): ByteRange {
    return this.#select(call, start, isCount(start) ? start + count : count);
  }

  async #download(source: ByteRange): Promise<DataView<ArrayBuffer>> {
    const bytes = new DataView(new ArrayBuffer(source.byteLength));
    await this.#sink.read(source, bytes);
    return bytes;
  }

  /** Overwrites the buffer with several commands. If one throws, no part is left readable with its old contents. */
  #inSteps(steps: () => void): void {
    try {
      steps();
    } catch (error) {
      this.#sink.abandon(this.#range, error);
      throw error;
    }
  }

  #copyThroughStaging(source: ByteRange): void {
    const { runtime } = this.#memory;
    const staging = runtime.allocate(source.byteLength, 'zeros');
    try {
      this.#sink.copy(staging.range, source);
      this.#sink.copy(this.#range, staging.range);
    } finally {
      runtime.release(staging);
    }
  }

  /** A kernel fills the aligned blocks. The host writes the bytes before them, and the pattern if it needs a buffer. */
  #repeat(element: Uint8Array): void {
    const { device } = this;
    const range = this.#range;
    this.#sink.touch(range, 'overwrite');
    const pattern = (offset: number, length: number) =>
      new Uint8Array(length).map((_, i) => element[(offset + i) % element.length]!);
    const write = (offset: number, length: number) =>
      this.#sink.write(subrange(range, offset, length), pattern(offset, length));
    const blocks = (offset: number, count: number) =>
      new DeviceBuffer(block, this.#memory, subrange(range, offset, count * ALIGNMENT), true);

    const period = element.length / greatestCommonDivisor(element.length, ALIGNMENT);
    const head = padded(range.byteOffset) - range.byteOffset;
    let done = Math.min(period === 1 ? head : head + period * ALIGNMENT, range.byteLength);
    write(0, done);
    const [x, y, z, w] = new Uint32Array(pattern(head, ALIGNMENT).buffer);
    while (range.byteLength - done >= ALIGNMENT) {
      const left = Math.floor((range.byteLength - done) / ALIGNMENT);
      const threads = Math.min(left, BLOCKS_PER_FILL - (BLOCKS_PER_FILL % period));
      const target = blocks(done, threads);
      if (period === 1) device.launch(fillWithBlock, { target, pattern: { x: x!, y: y!, z: z!, w: w! } }, { threads });
      else device.launch(fillWithBlocks, { target, pattern: blocks(head, period) }, { threads });
      done += threads * ALIGNMENT;
    }
    // On WebGPU a write would have to submit the kernel first, which costs more than a copy.
    const [rest, source] = [range.byteLength - done, done - period * ALIGNMENT];
    if (rest > 0 && source >= 0) this.#sink.copy(subrange(range, done, rest), subrange(range, source, rest));
    else write(done, rest);
  }
}
