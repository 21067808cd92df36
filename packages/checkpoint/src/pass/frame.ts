/**
 * Where a stopped group is kept: its shared arrays, then columns with a word for each thread, so that a subgroup's
 * accesses coalesce. The first columns are fixed; each yield point lays out the later ones in its own way.
 */
import { type Address, type IrKernel, threadsIn, type Value, type Variable } from '@lockstep-gpu/compiler';
import { int, wordAt } from '@lockstep-gpu/compiler/passes';
import { forEachPiece, type WordArray } from './arrays.ts';
import type { JobBuilder } from './context.ts';

export const GROUP_POINT = 0;
export const THREAD_POINT = 1;
export const POSITION = 2;

const wordsIn = ({ type }: Variable) => (type.endsWith('64') ? 2 : 1);

export const columnsFor = (variables: readonly Variable[]): number =>
  variables.reduce((sum, variable) => sum + wordsIn(variable), 0);

export class Frame {
  /** The first column that yield points may use. */
  readonly free: number;
  readonly #b: JobBuilder;
  readonly #kernel: IrKernel;
  readonly #threads: number;
  /** Each array with its first word (shared) or column (local). */
  readonly #arrays: readonly (readonly [WordArray, number])[];
  readonly #sharedWords: number;
  #columns: number;

  constructor(b: JobBuilder, kernel: IrKernel, arrays: readonly WordArray[], position: readonly Variable[]) {
    const used = { shared: 0, local: POSITION + columnsFor(position) };
    this.#arrays = arrays.map((array) => {
      const start = used[array.memory.space];
      used[array.memory.space] += array.memory.length * array.lanes;
      return [array, start];
    });
    this.#b = b;
    this.#kernel = kernel;
    this.#threads = threadsIn(kernel.groupSize);
    this.#sharedWords = used.shared;
    this.free = this.#columns = used.local;
  }

  get words(): number {
    return this.#sharedWords + this.#columns * this.#threads;
  }

  store(column: number, values: readonly Value[]): void {
    const words = values.flatMap((value) => this.#b.toWords(value));
    const at = this.#columnsFrom(column);
    for (const [i, word] of words.entries()) this.#b.store(at(i), 'u32', [word]);
    this.#columns = Math.max(this.#columns, column + words.length);
  }

  save(column: number, variables: readonly Variable[]): void {
    const values = variables.map((variable) => this.#b.get(variable));
    this.store(column, values);
  }

  load(column: number, variables: readonly Variable[]): Value[] {
    const b = this.#b;
    const at = this.#columnsFrom(column);
    let next = 0;
    return variables.map((variable) => {
      const words = Array.from({ length: wordsIn(variable) }, () => b.load(at(next++), 'u32')[0]!);
      return b.fromWords(words, variable.type);
    });
  }

  saveArrays(): void {
    const b = this.#b;
    if (this.#sharedWords > 0) b.barrier();
    this.#forEachPiece((piece, words) => {
      for (const [i, word] of b.load(piece, 'u32', words.length).entries()) b.store(words[i]!, 'u32', [word]);
    });
  }

  /** Clears them unless `isHolding`, so that what is saved later is never another program's leavings. */
  restoreArrays(isHolding: Value): void {
    const b = this.#b;
    this.#forEachPiece((piece, words) => {
      const values = words.flatMap((word) => b.load(word, 'u32', 1, isHolding));
      b.store(piece, 'u32', values);
    });
    if (this.#sharedWords > 0) b.barrier();
  }

  #start(): Value {
    const b = this.#b;
    return b.op('add', b.job('framesAt'), b.op('mul', b.builtin('groupId', 0), b.job('frameWords')));
  }

  #columnsFrom(column: number, displacement = int(0)): (i: number) => Address {
    const b = this.#b;
    const index = b.op('add', b.op('add', this.#start(), b.thread()), displacement);
    return (i) => wordAt(b.state, index, this.#sharedWords + (column + i) * this.#threads);
  }

  #forEachPiece(build: (piece: Address, words: readonly Address[]) => void): void {
    const b = this.#b;
    for (const [array, start] of this.#arrays) {
      forEachPiece(b, this.#kernel, array, (piece) => {
        const word = b.op('mul', piece.index, int(array.lanes));
        const at =
          array.memory.space === 'shared'
            ? (i: number) => wordAt(b.state, b.op('add', this.#start(), word), start + i)
            : this.#columnsFrom(start, b.op('mul', word, int(this.#threads)));
        build(
          piece,
          Array.from({ length: array.lanes }, (_, i) => at(i)),
        );
      });
    }
  }
}
