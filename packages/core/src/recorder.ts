/** Captures commands instead of running them. */
import { type DataType, type Dim3, layOutArguments, type Params, type ScalarType } from '@lockstep-gpu/compiler';
import { Variable } from './api.ts';
import { inKernel } from './describe.ts';
import { ArgumentError } from './errors.ts';
import type { JournalEntry } from './journal.ts';
import type { Kernel } from './kernel.ts';
import type { Block, Debt, Pool } from './pool.ts';
import { type Dispatch, Sink, type Transfer } from './sink.ts';

/** A launch's argument word that takes the value of one of the variables' words. */
export interface Binding {
  readonly word: number;
  readonly variableWord: number;
}

interface RecordedLaunch {
  readonly kind: 'launch';
  readonly dispatch: Dispatch;
  readonly words: Uint32Array;
  readonly groups: Dim3;
  readonly bindings: readonly Binding[];
}

/** A command whose error the recording's function caught. Each replay poisons what it was to write. */
interface RecordedFailure {
  readonly kind: 'failure';
  readonly entry: JournalEntry;
  readonly error: unknown;
}

export type Step = RecordedLaunch | RecordedFailure | Transfer;

export class RecordedVariable extends Variable {
  readonly type: ScalarType;
  readonly recorder: Recorder;
  readonly firstWord: number;

  constructor(type: ScalarType, recorder: Recorder, firstWord: number) {
    super();
    this.type = type;
    this.recorder = recorder;
    this.firstWord = firstWord;
  }

  get [Symbol.toStringTag](): string {
    return 'variable, which only a launch in its own recording takes';
  }

  [Symbol.toPrimitive](): never {
    throw new ArgumentError('a variable has no value until replay(); pass it to a launch as it is');
  }
}

const NO_BINDINGS: readonly Binding[] = [];

export class Recorder extends Sink {
  readonly steps: Step[] = [];
  /** The blocks that the recording holds, and whether it writes each. */
  readonly blocks = new Map<Block, boolean>();
  hasReports = false;
  /** Of buffers made while recording. Every replay pays them anew. */
  readonly #debts = new Map<Block, Debt | undefined>();
  /** Temporaries that were disposed while recording, by size. */
  readonly #spare = new Map<number, Block[]>();
  readonly #outer: Sink;
  #bindings = NO_BINDINGS;

  constructor(pool: Pool, outer: Sink) {
    super(pool);
    this.#outer = outer;
  }

  /** Readies the next launch, and gives its arguments with a zero for each variable. */
  bind(
    { name: kernel, params, fixedParams }: Kernel,
    args: Readonly<Record<string, unknown>>,
  ): Readonly<Record<string, unknown>> {
    const bindings: Binding[] = [];
    const zeros: Record<string, unknown> = {};
    for (const [name, value] of Object.entries(args ?? {})) {
      if (!(value instanceof RecordedVariable) || value.recorder !== this || !Object.hasOwn(params, name)) continue;
      const { type, firstWord } = value;
      if ((params[name] as DataType).name !== type.name) {
        throw new ArgumentError(`${inKernel(kernel)}: argument \`${name}\` cannot take a variable of ${type.name}`);
      }
      if (fixedParams?.includes(name)) {
        throw new ArgumentError(
          `${inKernel(kernel)}: its code depends on argument \`${name}\`, so that cannot be a variable`,
        );
      }
      const word = layOutArguments(params as Params).firstWord.get(name)!;
      for (let i = 0; i < type.size / 4; i++) bindings.push({ word: word + i, variableWord: firstWord + i });
      zeros[name] = type.name === 'i64' || type.name === 'u64' ? 0n : 0;
    }
    this.#bindings = bindings;
    this.wordsMayChange = bindings.length > 0;
    return this.wordsMayChange ? { ...args, ...zeros } : args;
  }

  allocate(byteLength: number, debt: Debt): Block {
    const spare = this.#spare.get(this.pool.sizeFor(byteLength))?.pop();
    const block = spare?.lend(byteLength) ?? this.#outer.allocate(byteLength, debt);
    // Until the first replay, a buffer that outlives the recording reads as zeros like any other.
    block.debt = 'zeros';
    this.#debts.set(block, debt);
    return block;
  }

  release(block: Block): void {
    const isSpare = this.#debts.has(block) && this.blocks.has(block) && block.holders === 2;
    if (isSpare) {
      const size = block.whole.byteLength;
      (this.#spare.get(size) ?? this.#spare.set(size, []).get(size)!).push(block);
      block.debt = undefined;
      this.#debts.set(block, undefined);
    } else if (block.holders === 1) this.#debts.delete(block);
    this.#outer.release(block);
  }

  async read(): Promise<void> {
    throw new ArgumentError('a read cannot be recorded; read after replay()');
  }

  launch(dispatch: Dispatch, words: Uint32Array, groups: Dim3): void {
    this.touchArguments(dispatch);
    this.hasReports ||= dispatch.reports !== undefined;
    this.steps.push({ kind: 'launch', dispatch, words: words.slice(), groups: [...groups], bindings: this.#bindings });
  }

  transfer(transfer: Transfer): void {
    if (transfer.kind !== 'write') this.steps.push(transfer);
    else {
      const { buffer, byteOffset, byteLength } = transfer.from;
      const from = new Uint8Array(new Uint8Array(buffer, byteOffset, byteLength));
      this.steps.push({ kind: 'write', target: transfer.target, from });
    }
  }

  abandonTouched(entry: JournalEntry, error: unknown): void {
    this.steps.push({ kind: 'failure', entry, error });
  }

  /** Zeroes the new buffers that no step has used, which may lie where a temporary was. */
  finish(): void {
    for (const [block, debt] of this.#debts) if (debt) this.touch(block.range, 'read');
  }

  settleIfDue(): void {}

  protected order(block: Block, isWritten: boolean): void {
    if (!this.blocks.has(block)) block.holders++;
    this.blocks.set(block, isWritten || this.blocks.get(block) === true);
  }

  protected takeDebt(block: Block): Debt | undefined {
    const debt = this.#debts.get(block);
    if (debt) this.#debts.set(block, undefined);
    return debt;
  }
}
