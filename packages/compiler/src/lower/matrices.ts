/** `mma` and `spread` as plain arithmetic, on values that the threads of a subgroup exchange. */
import { type Features, threadsIn } from '../features.ts';
import type { Builder } from '../ir/builder.ts';
import { MATRIX_LANES, packHalves, unpackHalves } from '../ir/matrix.ts';
import type { IrKernel, Mma, ScratchMemory, Spread, Statement, Value } from '../ir/types.ts';
import { contains, rewrite } from '../ir/walk.ts';
import { countedLoop, int, uint, wordAt } from './emit.ts';

/** Offers values to the subgroup. The function that comes back reads value `i` of a lane, until the next offer. */
type Offer = (values: readonly Value[]) => (i: number, lane: Value) => Value;

const TF32_BITS = 0xffffe000;

const byShuffles =
  (b: Builder): Offer =>
  (values) =>
  (i, lane) => {
    const words = b.toWords(values[i]!).map((value) => {
      const result = b.register('u32');
      b.emit({ kind: 'shuffle', value, lane, result });
      return result;
    });
    return b.fromWords(words, values[i]!.type);
  };

/** Costs two barriers, where shuffles that the device lacks would cost one for each word read. */
class SharedExchange {
  readonly #id: number;
  readonly #kernel: IrKernel;
  #wordsPerThread = 0;

  constructor(kernel: IrKernel, id: number) {
    this.#kernel = kernel;
    this.#id = id;
  }

  get memories(): ScratchMemory[] {
    const length = this.#wordsPerThread * threadsIn(this.#kernel.groupSize);
    return length ? [{ id: this.#id, name: 'fragments', space: 'shared', elementSize: 4, length }] : [];
  }

  offer(b: Builder, values: readonly Value[]): ReturnType<Offer> {
    const { groupSize } = this.#kernel;
    const thread = b.localIndex(groupSize);
    const words = values.map((value) => b.toWords(value));
    const width = words[0]!.length;
    const place = (owner: Value, word: number) => wordAt(this.#id, owner, word * threadsIn(groupSize));
    this.#wordsPerThread = Math.max(this.#wordsPerThread, values.length * width);
    b.emit({ kind: 'barrier', scope: 'shared' });
    for (const [i, word] of words.flat().entries()) b.store(place(thread, i), 'u32', [word]);
    b.emit({ kind: 'barrier', scope: 'shared' });
    return (i, lane) => {
      const owner = b.op('add', b.op('and', thread, int(-MATRIX_LANES)), lane);
      const read = words[i]!.flatMap((_, part) => b.load(place(owner, i * width + part), 'u32'));
      return b.fromWords(read, values[i]!.type);
    };
  }
}

/** A row of the left tile lies in the thread's own four lanes, and column n of the right one in the four from 4n. */
function multiply(b: Builder, { format, left, right, sum }: Mma, lane: Value, offer: Offer): Value[] {
  const numbersIn = (register: Value) => {
    if (format === 'f16') return unpackHalves(b, register).map((half) => b.op('fromHalf', half));
    if (format !== 'tf32') return [register];
    return [b.bitcast(b.op('and', b.bitcast(register, 'u32'), uint(TF32_BITS)), 'f32')];
  };
  const totals = sum.map((value) => b.declare(value));
  const rowLanes = b.op('and', lane, int(-4));
  const columnLanes = b.op('mul', b.op('and', lane, int(3)), int(8));
  for (let tile = 0; tile < left.length / 4; tile++) {
    const read = offer([...left.slice(4 * tile, 4 * tile + 4), ...right.slice(2 * tile, 2 * tile + 2)]);
    countedLoop(b, int(0), 4, 1, (step) => {
      const from = (i: number, first: Value) => numbersIn(read(i, b.op('add', first, step)));
      for (const half of [0, 1]) {
        const rows = [0, 1].map((row) => from(2 * half + row, rowLanes));
        const columns = [0, 4].map((skip) => from(4 + half, b.op('add', columnLanes, int(skip))));
        for (const [i, total] of totals.entries()) {
          const column = columns[i & 1]!;
          b.set(
            total,
            rows[i >> 1]!.reduce((running, x, k) => b.op('fma', x, column[k]!, running), b.get(total)),
          );
        }
      }
    });
  }
  return totals.map((total) => b.get(total));
}

function spread(b: Builder, { transposed, values, results }: Spread, lane: Value, offer: Offer): Value[] {
  const halves = () => values.map((value) => b.op('and', value, int(0xffff)));
  const read = offer(values[0]!.type === 'f32' ? values : packHalves(b, halves()));
  const [quad, inQuad] = [b.op('shr', lane, uint(2)), b.op('and', lane, int(3))];
  const word = (index: Value, source: Value) =>
    [0, 1, 2, 3]
      .map((i) => read(i, source))
      .reduce((chosen, value, i) => b.op('select', b.op('eq', index, int(i)), value, chosen));
  return results.map((_, block) => {
    if (!transposed) return word(inQuad, b.op('add', quad, int(8 * block)));
    const pair = [0, 1].map((i) => {
      const source = b.op('add', b.op('mul', inQuad, int(2)), int(8 * block + i));
      const [low, high] = unpackHalves(b, word(b.op('shr', quad, uint(1)), source));
      return b.op('select', b.op('eq', b.op('and', quad, int(1)), int(0)), low!, high!);
    });
    return packHalves(b, pair)[0]!;
  });
}

/** Replaces each `mma` and `spread` that the device cannot run. */
export function lowerMatrices(kernel: IrKernel, { subgroupSize, matrixFormats, matrixLoads }: Features): IrKernel {
  const isEmulated = (s: Statement): s is Mma | Spread =>
    s.kind === 'mma' ? !matrixFormats?.includes(s.format) : s.kind === 'spread' && !matrixLoads;
  if (!contains(kernel.body, isEmulated)) return kernel;
  const shared = new SharedExchange(kernel, kernel.nextId);
  const lowered = rewrite({ ...kernel, nextId: kernel.nextId + 1 }, (s, b) => {
    if (!isEmulated(s)) return undefined;
    const lane = b.op('and', b.localIndex(kernel.groupSize), int(MATRIX_LANES - 1));
    const offer: Offer = subgroupSize === MATRIX_LANES ? byShuffles(b) : (values) => shared.offer(b, values);
    return s.kind === 'mma' ? multiply(b, s, lane, offer) : spread(b, s, lane, offer);
  });
  return { ...lowered, memories: [...kernel.memories, ...shared.memories] };
}
