import { type Remote, wrap } from 'comlink';
import type { Problem } from '../problem.ts';

/** A worker that takes longer to answer an empty call is stuck in something that earlier code began. */
const ANSWER_SECONDS = 3;

interface Running<Api> {
  readonly worker: Worker;
  readonly api: Remote<Api>;
  readonly pending: Set<(reason: Problem) => void>;
  isReady: boolean;
}

/** A worker that starts when it is first needed, and is replaced if it hangs. */
export class Supervised<Api extends { ready(): unknown }> {
  readonly #script: string;
  #running: Running<Api> | undefined;

  constructor(script: string) {
    this.#script = script;
  }

  /** Resolves once a worker is loaded and answers. Loading has no deadline, since networks can be slow. */
  async ensureReady(): Promise<void> {
    const ready = (api: Remote<Api>) => (api as Remote<{ ready(): unknown }>).ready();
    if (this.#running?.isReady) {
      await this.callWithin(ANSWER_SECONDS, 'an earlier run never ended', ready).catch(() => {});
    }
    this.#running ??= this.#start();
    const running = this.#running;
    if (running.isReady) return;
    await this.call(ready).catch((error) => {
      if (this.#running === running) this.end();
      throw error;
    });
    running.isReady = true;
  }

  /** Rejects if the worker is ended first. */
  call<Result>(action: (api: Remote<Api>) => Promise<Result>): Promise<Result> {
    this.#running ??= this.#start();
    const { api, pending } = this.#running;
    return new Promise((resolve, reject) => {
      pending.add(reject);
      action(api)
        .then(resolve, reject)
        .finally(() => pending.delete(reject));
    });
  }

  callWithin<Result>(seconds: number, message: string, action: (api: Remote<Api>) => Promise<Result>): Promise<Result> {
    const timer = setTimeout(() => this.end({ name: 'Timeout', message }), seconds * 1000);
    return this.call(action).finally(() => clearTimeout(timer));
  }

  end(reason: Problem = { name: 'AbortError', message: 'stopped' }): void {
    this.#running?.worker.terminate();
    for (const reject of this.#running?.pending ?? []) reject(reason);
    this.#running = undefined;
  }

  #start(): Running<Api> {
    const worker = new Worker(this.#script, { type: 'module' });
    const running = { worker, api: wrap<Api>(worker), pending: new Set<() => void>(), isReady: false };
    worker.addEventListener('error', () => {
      const message = `${this.#script} did not load. Check the connection, and try again.`;
      if (!running.isReady) this.end({ name: 'NetworkError', message });
    });
    return running;
  }
}
