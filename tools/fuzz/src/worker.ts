import { fork } from 'node:child_process';
import { once } from 'node:events';
import { extname } from 'node:path';
import type { Service } from './worker-main.ts';

const ENTRY = new URL(`./worker-main${extname(import.meta.url)}`, import.meta.url);
/** Random kernels never come again, so drivers should not spend time and disk on keeping them. */
const NO_CACHES = { CUDA_CACHE_DISABLE: '1', POCL_KERNEL_CACHE: '0', __GL_SHADER_DISK_CACHE: '0' };
/** Nearly all that a compilation allocates dies with it. */
const YOUNG_GENERATION = '--max-semi-space-size=64';
const OUTPUT_KEPT = 1000;

/** The parent's side of a worker process. After a call rejects, the process is gone. */
export class Worker {
  readonly #process = fork(ENTRY, {
    silent: true,
    serialization: 'advanced',
    execArgv: [...process.execArgv, YOUNG_GENERATION],
    env: { ...NO_CACHES, ...process.env },
  });
  readonly #ended = new AbortController();
  #output = '';

  constructor() {
    for (const stream of [this.#process.stdout!, this.#process.stderr!]) {
      stream.on('data', (text) => {
        this.#output = `${this.#output}${text}`.slice(-OUTPUT_KEPT);
      });
    }
    this.#process.on('close', (code, signal) => {
      this.#ended.abort(`the worker ended with ${signal ?? `code ${code}`}\n${this.#output}`.trim());
    });
    process.setMaxListeners(0).on('exit', this.stop);
  }

  async call<Method extends keyof Service>(seconds: number, method: Method, ...args: Parameters<Service[Method]>) {
    const { signal } = this.#ended;
    const timer = setTimeout(() => this.#ended.abort(`no result after ${seconds} s`), seconds * 1000);
    try {
      this.#process.send([method, args], () => {});
      const [reply] = await once(this.#process, 'message', { signal });
      if ('error' in reply) throw new Error(reply.error);
      return reply.value as Awaited<ReturnType<Service[Method]>>;
    } catch (error) {
      this.stop();
      throw signal.aborted ? new Error(signal.reason) : error;
    } finally {
      clearTimeout(timer);
    }
  }

  readonly stop = (): void => {
    this.#process.kill('SIGKILL');
    process.off('exit', this.stop);
  };
}
