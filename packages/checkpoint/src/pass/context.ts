import { Builder, type IrKernel, type Value } from '@lockstep-gpu/compiler';
import { atomic, int, wordAt } from '@lockstep-gpu/compiler/passes';
import { Control, JOB_WORDS, type JobWord } from '../protocol.ts';

/** The builder that all the steps of the pass share, with the job's own memory and arguments. */
export class JobBuilder extends Builder {
  readonly state: number;
  readonly #kernel: IrKernel;

  constructor(kernel: IrKernel) {
    super(kernel.nextId);
    this.#kernel = kernel;
    this.state = this.id();
  }

  wordOf(name: JobWord): number {
    return this.#kernel.argumentWords + 1 + JOB_WORDS.indexOf(name);
  }

  job(name: JobWord): Value {
    return this.count(this.wordOf(name));
  }

  unsigned(name: JobWord): Value {
    return this.argument(this.wordOf(name), 'u32');
  }

  control(word: keyof typeof Control, index = int(0)) {
    return wordAt(this.state, index, Control[word]);
  }

  thread(): Value {
    return this.localIndex(this.#kernel.groupSize);
  }

  isFirstThread(): Value {
    return this.op('eq', this.thread(), int(0));
  }

  /** False in threads that `guard` leaves out. */
  isAskedToStop(guard?: Value): Value {
    return this.op('le', this.unsigned('epoch'), atomic(this, 'load', this.control('stop'), [], guard));
  }

  /** Has the other groups stop too, so that a slice has no tail of groups that started late. */
  askOthersToStop(guard: Value): void {
    atomic(this, 'max', this.control('stop'), [this.unsigned('raise')], guard);
  }

  barrier(): void {
    this.emit({ kind: 'barrier', scope: 'shared' });
  }

  emitAll(statements: IrKernel['body']): void {
    for (const statement of statements) this.emit(statement);
  }
}
