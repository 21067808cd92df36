/** The state behind one open device: its queues, its memory, and where the calls of the moment go. */
import type { BackendDevice, ByteRange, DeviceInfo, Priority } from './backend.ts';
import { BufferCache } from './buffer-cache.ts';
import { ArgumentError } from './errors.ts';
import { type Block, type Debt, Pool } from './pool.ts';
import type { Profiler } from './profiler.ts';
import { Queue, type QueueContext } from './queue.ts';
import { Health } from './settlement.ts';
import type { Sink } from './sink.ts';

export interface RuntimeOptions {
  readonly onLog: (line: string) => void;
  readonly debug: boolean;
}

export class Runtime implements QueueContext {
  readonly backend: BackendDevice;
  readonly pool: Pool;
  readonly cache = new BufferCache();
  readonly health: Health;
  readonly isDebugging: boolean;
  readonly main: Queue;
  /** The main queue, unless a stream's `run` or a recording is under way. */
  sink: Sink;
  profiler: Profiler | undefined;
  launchListeners: QueueContext['launchListeners'] = [];
  /** Lets go of blocks whose holder was collected. */
  readonly forgotten = new FinalizationRegistry<Block>((block) => {
    this.pool.statistics.reclaimedBuffers++;
    this.release(block);
  });
  readonly forgottenStreams = new FinalizationRegistry<Queue>((queue) => this.closeQueue(queue));
  readonly #queues = new Set<Queue>();
  #urgent: Queue | undefined;
  #closing: Promise<void> | undefined;

  /** `onFree` is called before memory goes back to the backend. */
  constructor(info: DeviceInfo, backend: BackendDevice, options: RuntimeOptions, onFree: () => void) {
    this.backend = backend;
    this.isDebugging = options.debug;
    this.health = new Health(options.onLog, () => {
      if (this.health.isGone) return;
      // A cached buffer whose memory was refused would fail every later call.
      this.cache.clear();
      this.pool.distrust();
    });
    this.pool = new Pool(backend, info, (block) => {
      onFree();
      this.main.free(block);
    });
    this.sink = this.main = new Queue('default', backend, this);
    this.#queues.add(this.main);
  }

  get hasQueues(): boolean {
    return this.backend.createQueue !== undefined && !this.isDebugging;
  }

  /** The queue of the moment, for a call that cannot be recorded. */
  queueFor(call: string): Queue {
    this.health.assertUsable();
    if (this.sink instanceof Queue) return this.sink;
    throw new ArgumentError(`${call} cannot be recorded; call it before record() or after replay()`);
  }

  within<R>(sink: Sink, action: () => R): R {
    const outer = this.sink;
    this.sink = sink;
    try {
      return action();
    } finally {
      this.sink = outer;
    }
  }

  allocate(byteLength: number, debt: Debt): Block {
    try {
      return this.sink.allocate(byteLength, debt);
    } catch (error) {
      throw this.health.noteLoss(error);
    }
  }

  /** A zeroed block on which no earlier work is pending, so that a write may overtake any queue but the urgent one. */
  allocateLive(byteLength: number): Block {
    this.queueFor('alloc() of a live buffer');
    const block = this.pool.take(byteLength, undefined);
    block.neverReuse();
    this.urgent.clear(block.range);
    return block;
  }

  get urgent(): Queue {
    this.#urgent ??= this.openQueue('live writes', 'high');
    return this.#urgent;
  }

  /** Does nothing once the device is gone, as its memory went with it. */
  release(block: Block): void {
    if (!this.health.isGone) this.sink.release(block);
  }

  /** For memory that is not the pool's, and that only `queue` uses. */
  freeAfter(queue: Queue, { allocation }: ByteRange): void {
    const free = () => this.health.isGone || this.backend.free(allocation);
    if (queue === this.main) free();
    else void queue.signal().settled.then(free);
  }

  /** The main queue stands in where there can be no others. */
  openQueue(name: string, priority: Priority): Queue {
    if (!this.hasQueues) return this.main;
    const queue = new Queue(name, this.backend.createQueue!(priority), this);
    this.#queues.add(queue);
    return queue;
  }

  closeQueue(queue: Queue): void {
    if (queue === this.main || queue.hasEnded || this.health.isGone) return;
    // Until then it stays in the set, so that `synchronize` covers it; after that the main queue has its failure.
    void queue.end().settled.then(() => {
      if (this.health.isGone) return;
      this.#queues.delete(queue);
      return queue.close(this.main);
    });
  }

  synchronize(): Promise<void> {
    if (this.#queues.size === 1) return this.main.synchronize();
    return Promise.allSettled([...this.#queues].map((queue) => queue.synchronize())).then((results) => {
      for (const result of results) if (result.status === 'rejected') throw result.reason;
    });
  }

  close(): Promise<void> {
    // The last waits print what kernels have logged.
    this.#closing ??= Promise.allSettled([...this.#queues].map((queue) => queue.wait())).then(() => {
      this.pool.forget();
      return this.backend.close();
    });
    this.health.isClosed = true;
    return this.#closing;
  }
}
