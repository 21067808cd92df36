import { type ChildProcess, fork } from 'node:child_process';
import { extname } from 'node:path';
import type { service } from './service.ts';
import { cleanUpOnExit, printable } from './terminal.ts';

type Service = typeof service;
export type Request = { readonly method: keyof Service; readonly args: readonly unknown[] };
export type Reply = { readonly value: unknown } | { readonly error: string };

const ENTRY = new URL(`./child-main${extname(import.meta.url)}`, import.meta.url);
/** Compiling makes much short-lived garbage. */
const ROOMY_HEAP = '--max-semi-space-size=64';
/** Loading modules and a driver is slow on a busy machine, however short the limit for other calls. */
export const OPEN_SECONDS = 120;
const OUTPUT_KEPT = 2000;
const living = new Set<ChildProcess>();

// A child that is stuck in a driver cannot notice that its parent has gone.
cleanUpOnExit(() => {
  for (const child of living) child.kill('SIGKILL');
});

/** A process that serves one call at a time. A call rejects if the process dies, or takes too long and is killed. */
export class Child {
  readonly #process = fork(ENTRY, {
    execArgv: [...process.execArgv, ROOMY_HEAP],
    silent: true,
    serialization: 'advanced',
  });
  readonly #closed = new Promise((resolve) => this.#process.once('close', resolve));
  /** The end of what it has printed, where a driver explains a crash. */
  #output = '';
  #death: Error | undefined;
  #pending: ((reply: Reply) => void) | undefined;

  constructor() {
    const child = this.#process;
    living.add(child);
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        this.#output = (this.#output + text).slice(-OUTPUT_KEPT);
      });
    }
    child.on('message', (reply: Reply) => this.#pending?.(reply));
    child.on('error', (error) => this.#die(`the process failed: ${error.message}`));
    child.on('close', (code, signal) => {
      this.#die(
        `the process ${signal ? `crashed with ${signal}` : `exited with code ${code}`}\n${this.#output}`.trim(),
      );
    });
  }

  call<Method extends keyof Service>(timeoutSeconds: number, method: Method, ...args: Parameters<Service[Method]>) {
    return new Promise<Awaited<ReturnType<Service[Method]>>>((resolve, reject) => {
      if (this.#death) return reject(this.#death);
      const timer = setTimeout(() => this.#die(`no result after ${timeoutSeconds} s`), timeoutSeconds * 1000);
      this.#pending = (reply) => {
        clearTimeout(timer);
        if ('error' in reply) reject(new Error(reply.error));
        else resolve(reply.value as Awaited<ReturnType<Service[Method]>>);
      };
      this.#output = '';
      // A failed send means that the process is dying, which `close` reports better.
      this.#process.send({ method, args } satisfies Request, () => {});
    });
  }

  stop(): void {
    this.#die('the process was stopped');
  }

  /** Stops it, and gives what it printed during its last call. */
  async lastWords(): Promise<string> {
    this.stop();
    await this.#closed;
    return printable(this.#output).trim();
  }

  #die(cause: string): void {
    this.#death ??= new Error(cause);
    this.#pending?.({ error: this.#death.message });
    this.#process.kill('SIGKILL');
    living.delete(this.#process);
  }
}
