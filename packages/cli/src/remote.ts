/** Calls to an object in a child process, so that a driver's crash or hang costs one call. The fuzzer uses it too. */
import { type ChildProcess, fork } from 'node:child_process';

type Methods = Readonly<Record<string, (...args: never[]) => Promise<unknown>>>;
type Request = { readonly method: string; readonly args: never[] };
type Reply = { readonly value: unknown } | { readonly error: string; readonly name?: string };

/** Compiling makes much short-lived garbage. */
const ROOMY_HEAP = '--max-semi-space-size=64';
const OUTPUT_KEPT = 2000;
const living = new Set<ChildProcess>();

// A child that is stuck in a driver cannot notice that its parent has gone.
process.on('exit', () => {
  for (const child of living) child.kill('SIGKILL');
});

/** For the child's entry: answers its parent's calls, and ends with the parent. */
export function serve(service: Methods, describe: (error: unknown) => string): void {
  process.on('message', async ({ method, args }: Request) => {
    const reply: Reply = await service[method]!(...args).then(
      (value) => ({ value }),
      (error) => ({ error: describe(error), name: error?.name }),
    );
    process.send!(reply);
  });
  process.on('disconnect', () => process.exit());
}

/** A process that serves one call at a time. A call rejects if the process dies, or takes too long and is killed. */
export class Remote<Service extends Methods> {
  readonly #process: ChildProcess;
  readonly #closed: Promise<unknown>;
  /** The end of what it has printed, where a driver explains a crash. */
  #output = '';
  #death: Error | undefined;
  #pending: ((reply: Reply) => void) | undefined;

  constructor(entry: URL, env = process.env) {
    const execArgv = [...process.execArgv, ROOMY_HEAP];
    const child = fork(entry, { execArgv, env, silent: true, serialization: 'advanced' });
    this.#process = child;
    this.#closed = new Promise((resolve) => child.once('close', resolve));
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
        if ('error' in reply) reject(Object.assign(new Error(reply.error), { name: reply.name ?? 'Error' }));
        else resolve(reply.value as Awaited<ReturnType<Service[Method]>>);
      };
      this.#output = '';
      // A failed send means that the process is dying, which `close` reports better.
      this.#process.send({ method, args }, () => {});
    });
  }

  stop(): void {
    this.#die('the process was stopped');
  }

  /** Stops it, and gives what it printed during its last call. */
  async lastWords(): Promise<string> {
    this.stop();
    await this.#closed;
    return this.#output.trim();
  }

  #die(cause: string): void {
    this.#death ??= new Error(cause);
    this.#pending?.({ error: this.#death.message });
    this.#process.kill('SIGKILL');
    living.delete(this.#process);
  }
}
