/**
 * Joins a load with the statement that takes its values, where the device has one instruction for both. Until here they
 * are ordinary accesses, so bounds checks, launch proofs and checkpoints need know nothing of the instructions.
 */
import type { Features } from '../features.ts';
import { Builder } from '../ir/builder.ts';
import { sizeOf } from '../ir/scalars.ts';
import type { Address, Body, IrKernel, Load, Spread, Statement, Store, Value } from '../ir/types.ts';
import { contains, idOf, isAccess, mapBodies, visit } from '../ir/walk.ts';
import { eliminateDeadCode } from '../optimize/index.ts';
import { int } from './emit.ts';
import { lowerMatrices } from './matrices.ts';
import { alignmentTest, splitWideAccesses } from './wide-accesses.ts';

const RUN_BYTES = 16;
const COPY_SIZES = [16, 8, 4];

/** Whether `fuseLoads` has work to do, in which case wide accesses must reach it whole. */
export const hasFusibleLoads = ({ body }: IrKernel, { asyncCopies, matrixLoads }: Features): boolean =>
  contains(body, (s) => Boolean(s.kind === 'store' ? s.async && asyncCopies : s.kind === 'spread' && matrixLoads));

const moved = (address: Address, bytes: number): Address => ({ ...address, offset: address.offset + bytes });

class Fuser extends Builder {
  readonly #kernel: IrKernel;
  readonly #features: Features;
  readonly #isAligned: ReturnType<typeof alignmentTest>;
  /** By their first result. */
  readonly #loads = new Map<number, Load>();

  constructor(kernel: IrKernel, features: Features) {
    super(kernel.nextId);
    this.#kernel = kernel;
    this.#features = features;
    this.#isAligned = alignmentTest(kernel);
    visit(kernel.body, (s) => s.kind === 'load' && this.#loads.set(s.results[0]!.id, s));
  }

  readonly fuse = (body: Body): Body =>
    this.collect(() => {
      for (const [i, s] of body.entries()) {
        this.at = s.at;
        const fused = s.kind === 'store' ? this.#copy(s) : s.kind === 'spread' && this.#matrixLoad(s, body, i);
        if (!fused) this.emit(mapBodies(s, this.fuse));
      }
    });

  #memoryOf({ address }: Load | Store) {
    return this.#kernel.memories.find(({ id }) => id === address.memory)!;
  }

  /** The load whose results are exactly these values. */
  #loadOf(values: readonly Value[]): Load | undefined {
    const ids = values.map(idOf);
    const load = this.#loads.get(ids[0]!);
    return load?.results.length === ids.length && load.results.every(({ id }, i) => id === ids[i]) ? load : undefined;
  }

  /** The device reads the source at some later time, so only one that cannot change will do. */
  #copy(store: Store): boolean {
    const load = store.async && this.#features.asyncCopies && this.#loadOf(store.values);
    if (!load || load.type !== store.type) return false;
    const source = this.#memoryOf(load);
    if (source.space !== 'buffer' || source.writable || source.aliasGroup !== undefined) return false;
    const total = store.values.length * sizeOf(store.type);
    const bytes = COPY_SIZES.find((n) => n <= total && [load, store].every((s) => this.#isAligned(s.address, n)));
    if (!bytes) return false;
    const emitAll = () => {
      for (let at = 0; at < total; at += bytes) {
        const [target, source] = [moved(store.address, at), moved(load.address, at)];
        this.emit({ kind: 'copy', target, source, bytes, reads: load.guard });
      }
    };
    if (store.guard) this.if(store.guard, emitAll);
    else emitAll();
    return true;
  }

  #matrixLoad({ values, transposed, results }: Spread, body: Body, position: number): boolean {
    const load = this.#features.matrixLoads && this.#loadOf(values);
    if (!load || load.results.length * sizeOf(load.type) !== RUN_BYTES) return false;
    const { address, guard } = load;
    const memory = this.#memoryOf(load);
    const start = body.lastIndexOf(load, position);
    const mayWrite = (s: Statement) =>
      s.kind === 'barrier' ||
      s.kind === 'waitCopies' ||
      (isAccess(s) && s.kind !== 'load' && s.address.memory === memory.id);
    if (memory.space !== 'shared' || memory.length * memory.elementSize < RUN_BYTES) return false;
    if (!this.#isAligned(address, RUN_BYTES) || start < 0 || contains(body.slice(start, position), mayWrite))
      return false;

    let source = address;
    if (guard) {
      // Every thread must take part, so one that is guarded off reads the start of the array.
      const byte = this.op('add', this.op('mul', address.index, int(address.stride)), int(address.offset));
      source = { memory: memory.id, index: this.op('select', guard, byte, int(0)), stride: 1, offset: 0 };
    }
    this.emit({ kind: 'matrixLoad', source, transposed, results });
    return true;
  }
}

/** Also lowers the spreads, and splits the wide accesses, that are left over. */
export function fuseLoads(kernel: IrKernel, features: Features): IrKernel {
  const fuser = new Fuser(kernel, features);
  const body = fuser.fuse(kernel.body);
  const fused = eliminateDeadCode({ ...kernel, body, nextId: fuser.nextId });
  return splitWideAccesses(lowerMatrices(fused, { ...features, matrixLoads: false }));
}
