/** Keeps freed allocations for reuse, so that allocating costs no driver call and waits for nothing. */
import type { BackendDevice, ByteRange, DeviceInfo } from './backend.ts';
import { ALIGNMENT, subrange } from './byte-range.ts';
import { OutOfMemoryError } from './errors.ts';

/** What a device's pool holds and has served. */
export interface MemoryStatistics {
  /** Held by buffers and recordings, rounded up to the pool's sizes. */
  readonly usedBytes: number;
  readonly peakUsedBytes: number;
  /** Free, and kept for reuse. */
  readonly pooledBytes: number;
  readonly allocations: number;
  /** The allocations that the pool could not serve. */
  readonly driverAllocations: number;
  /** Buffers that were garbage-collected without having been disposed. */
  readonly reclaimedBuffers: number;
}

/** A queue, as far as the memory that it uses is concerned. Its commands come in batches, numbered from 0. */
export interface Timeline {
  /** The number of batches that are known to have ended. */
  readonly settledBatches: number;
}

/** The last batches in which one queue touched and wrote a block; -1 for never. */
export interface Use {
  readonly queue: Timeline;
  touched: number;
  written: number;
}

/** What a new buffer is owed before its first use: zeros, or zeros unless that use is a launch that writes it. */
export type Debt = 'zeros' | 'overwrite';

/** One allocation of the backend. It outlives the buffers that borrow it. */
export class Block {
  readonly whole: ByteRange;
  /** The bytes of the buffer that has it. A buffer of the same size gets the same object, which launches cache by. */
  range: ByteRange;
  debt: Debt | undefined;
  /** Buffers and recordings. */
  holders = 0;
  /** It returns to the pool only if this is still the pool's generation. */
  generation: number;
  /** When it became idle, counted in releases. */
  idleSince = 0;
  readonly uses: Use[] = [];

  constructor(allocation: unknown, byteLength: number, generation: number) {
    this.whole = this.range = { allocation, byteOffset: 0, byteLength };
    this.generation = generation;
  }

  lend(byteLength: number): this {
    if (this.range.byteLength !== byteLength) this.range = subrange(this.whole, 0, byteLength);
    this.holders++;
    return this;
  }

  /** For memory that others know of. */
  neverReuse(): void {
    this.generation = -1;
  }

  /** Whether `queue` can use it without waiting for another. */
  isFreeFor(queue: Timeline): boolean {
    for (const use of this.uses) if (use.queue !== queue && use.touched >= use.queue.settledBatches) return false;
    return true;
  }
}

const LEAST_BYTES = 256;
const LARGEST_STEP = 2 ** 21;
const SIZES_PER_DOUBLING = 8;
const SEARCHED_BLOCKS = 32;
/** For a device that does not say how much memory it has. */
const ASSUMED_BYTES = { gpu: 2 ** 33, cpu: 2 ** 30, other: 2 ** 30 };

export class Pool {
  readonly #backend: BackendDevice;
  readonly #free: (block: Block) => void;
  readonly #maxBytes: number;
  readonly #deviceBytes: number;
  readonly #blocks = new Map<unknown, Block>();
  /** By size, the most recently freed last. */
  readonly #idle = new Map<number, Block[]>();
  #generation = 0;
  #releases = 0;
  readonly statistics = {
    usedBytes: 0,
    peakUsedBytes: 0,
    pooledBytes: 0,
    allocations: 0,
    driverAllocations: 0,
    reclaimedBuffers: 0,
  } satisfies MemoryStatistics;

  /** `free` gives a block back to the backend, after the work that uses it. */
  constructor(backend: BackendDevice, info: DeviceInfo, free: (block: Block) => void) {
    this.#backend = backend;
    this.#free = free;
    this.#maxBytes = info.limits.maxBufferBytes - (info.limits.maxBufferBytes % ALIGNMENT);
    this.#deviceBytes = info.memoryBytes ?? ASSUMED_BYTES[info.type];
  }

  blockOf({ allocation }: ByteRange): Block {
    return this.#blocks.get(allocation)!;
  }

  /** Wastes at most an eighth, and at most 2 MiB. */
  sizeFor(byteLength: number): number {
    if (byteLength <= LEAST_BYTES) return LEAST_BYTES;
    const isHuge = byteLength >= LARGEST_STEP * SIZES_PER_DOUBLING;
    const step = isHuge ? LARGEST_STEP : (1 << (31 - Math.clz32(byteLength))) / SIZES_PER_DOUBLING;
    return Math.min(Math.ceil(byteLength / step) * step, this.#maxBytes);
  }

  /** A block with any contents, which `queue` can use at once. With no queue, one that has never been used. */
  take(byteLength: number, queue: Timeline | undefined): Block {
    const size = this.sizeFor(byteLength);
    const block = (queue && this.#reuse(size, queue)) ?? this.#allocate(size);
    this.statistics.allocations++;
    this.#countUsed(size);
    return block.lend(byteLength);
  }

  /** Memory for the runtime's own use, which the caller frees. Idle blocks make way for it. */
  allocateApart(byteLength: number): ByteRange {
    return { allocation: this.#askBackend(byteLength), byteOffset: 0, byteLength };
  }

  /** Tracks an allocation that the backend has wrapped around someone else's memory. */
  adopt(allocation: unknown): Block {
    const block = this.#blocks.get(allocation) ?? new Block(allocation, 0, -1);
    this.#blocks.set(allocation, block);
    block.holders++;
    return block;
  }

  release(block: Block): void {
    if (--block.holders > 0) return;
    const size = block.whole.byteLength;
    this.#countUsed(-size);
    if (block.generation !== this.#generation) {
      this.#discard(block);
      return;
    }
    block.idleSince = this.#releases++;
    (this.#idle.get(size) ?? this.#idle.set(size, []).get(size)!).push(block);
    this.statistics.pooledBytes += size;
    // A call's temporaries can be as large as its operands, and would otherwise be allocated anew at every call.
    this.#limit(this.#deviceBytes / 4 + this.statistics.usedBytes);
  }

  /** Gives idle blocks back to the backend, the longest idle first, until at most `keptBytes` are left. */
  trim(keptBytes: number): void {
    if (this.statistics.pooledBytes <= keptBytes) return;
    const blocks = [...this.#idle.values()].flat().sort((a, b) => a.idleSince - b.idleSince);
    this.#idle.clear();
    for (const block of blocks) {
      const size = block.whole.byteLength;
      if (this.statistics.pooledBytes > keptBytes) {
        this.statistics.pooledBytes -= size;
        this.#discard(block);
      } else (this.#idle.get(size) ?? this.#idle.set(size, []).get(size)!).push(block);
    }
  }

  /** After a late lack of memory. Any block that exists may be one that the driver never made, so none is reused. */
  distrust(): void {
    this.#generation++;
    this.trim(0);
  }

  forget(): void {
    this.#blocks.clear();
    this.#idle.clear();
    this.statistics.usedBytes = this.statistics.pooledBytes = 0;
  }

  #reuse(size: number, queue: Timeline): Block | undefined {
    const idle = this.#idle.get(size);
    if (!idle) return undefined;
    // The latest are likely this queue's own, and the oldest is the likeliest to be done with.
    let at = idle.length - 1;
    while (at >= 0 && !idle[at]!.isFreeFor(queue)) at = at > 0 && at <= idle.length - SEARCHED_BLOCKS ? 0 : at - 1;
    if (at < 0) return undefined;
    this.statistics.pooledBytes -= size;
    return at === idle.length - 1 ? idle.pop() : idle.splice(at, 1)[0];
  }

  #allocate(size: number): Block {
    // Some backends learn too late that they are full, so idle memory is given back well before that.
    this.#limit(Math.max(0, this.#deviceBytes * 0.75 - this.statistics.usedBytes - size));
    const allocation = this.#askBackend(size);
    this.statistics.driverAllocations++;
    const block = new Block(allocation, size, this.#generation);
    this.#blocks.set(allocation, block);
    return block;
  }

  #askBackend(size: number): unknown {
    try {
      return this.#backend.allocate(size);
    } catch (error) {
      if (!(error instanceof OutOfMemoryError) || this.statistics.pooledBytes === 0) throw error;
      this.trim(0);
      return this.#backend.allocate(size);
    }
  }

  /** Going to half of the limit makes trimming rare. */
  #limit(idleBytes: number): void {
    if (this.statistics.pooledBytes > idleBytes) this.trim(idleBytes / 2);
  }

  #discard(block: Block): void {
    this.#free(block);
    this.#blocks.delete(block.whole.allocation);
  }

  #countUsed(bytes: number): void {
    const { statistics } = this;
    statistics.usedBytes += bytes;
    statistics.peakUsedBytes = Math.max(statistics.peakUsedBytes, statistics.usedBytes);
  }
}
