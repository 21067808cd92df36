import { Stream, StreamEvent } from './api.ts';
import type { Priority } from './backend.ts';
import { describe } from './describe.ts';
import { ArgumentError } from './errors.ts';
import type { Queue, Signal } from './queue.ts';
import type { Runtime } from './runtime.ts';

class QueueEvent extends StreamEvent {
  readonly #runtime: Runtime;
  readonly #signal: Signal;

  constructor(runtime: Runtime, signal: Signal) {
    super();
    this.#runtime = runtime;
    this.#signal = signal;
  }

  static signalOf(event: unknown, runtime: Runtime): Signal {
    if (!(event instanceof QueueEvent)) {
      throw new ArgumentError(`wait() takes an event from a stream's mark(), not ${describe(event)}`);
    }
    if (event.#runtime !== runtime) {
      throw new ArgumentError('wait(): the event belongs to another device; await its `done` instead');
    }
    return event.#signal;
  }

  get isDone(): boolean {
    return this.#signal.queue.settledBatches > this.#signal.batch;
  }

  get done(): Promise<void> {
    return this.#signal.settled.then(() => {
      if (!this.isDone) throw this.#runtime.health.lost;
    });
  }
}

export class DeviceStream extends Stream {
  readonly priority: Priority;
  readonly #runtime: Runtime;
  readonly #queue: Queue;
  readonly #isDefault: boolean;
  #disposed = false;

  constructor(runtime: Runtime, queue: Queue, priority: Priority, isDefault = false) {
    super();
    this.#isDefault = isDefault;
    this.priority = priority;
    this.#runtime = runtime;
    this.#queue = queue;
    runtime.forgottenStreams.register(this, queue);
  }

  static queueOf(stream: unknown, runtime: Runtime, call: string): Queue {
    if (!(stream instanceof DeviceStream)) {
      throw new ArgumentError(`${call}: \`stream\` must come from device.createStream(), not ${describe(stream)}`);
    }
    if (stream.#runtime !== runtime) throw new ArgumentError(`${call}: the stream belongs to another device`);
    return stream.#queueFor(call);
  }

  run<R>(action: () => R): R {
    if (typeof action !== 'function') throw new ArgumentError(`run() takes a function, not ${describe(action)}`);
    return this.#runtime.within(this.#queueFor('run()'), action);
  }

  mark(): StreamEvent {
    return new QueueEvent(this.#runtime, this.#queueFor('mark()').signal());
  }

  wait(event: StreamEvent): void {
    this.#queueFor('wait()').follow(QueueEvent.signalOf(event, this.#runtime));
  }

  async synchronize(): Promise<void> {
    await this.#queueFor('synchronize()').synchronize();
  }

  dispose(): void {
    if (this.#disposed || this.#isDefault) return;
    if (this.#runtime.sink === this.#queue && this.#queue !== this.#runtime.main) {
      throw new ArgumentError('dispose(): a stream cannot be disposed inside its own run()');
    }
    this.#disposed = true;
    this.#runtime.closeQueue(this.#queue);
  }

  #queueFor(call: string): Queue {
    this.#runtime.queueFor(`${call} on a stream`);
    if (this.#disposed) throw new ArgumentError(`${call}: the stream was disposed`);
    return this.#queue;
  }
}
