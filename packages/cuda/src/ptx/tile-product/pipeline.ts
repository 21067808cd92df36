/**
 * The ring of stages that the tensor copy engine fills. A stage holds one step of A, then one of B, in rows of 128
 * bytes whose 16-byte chunks are swizzled by the row's number modulo 8. An operand that lies along k has a row for each
 * of the tile's rows or columns. Any other is cut into squares, with a row for each k.
 */
import { type LaunchCount, TILE_STEP_BYTES, type TileProduct } from '@lockstep-gpu/compiler';
import type { Writer } from '../writer.ts';
import { depthOf, TENSOR_MAP_BYTES } from './tensor-maps.ts';

export type Operand = string | number;

/** Where the kernel keeps what a tile product needs. */
export interface Surroundings {
  /** The address of the `sums` array. */
  readonly workspace: string;
  /** The generic address of A's tensor map, which B's follows. */
  readonly tensorMaps: string;
  /** Whether threads may have written to the operands' memory. */
  readonly mayBeWritten: boolean;
  readonly count: (count: LaunchCount) => string;
}

/** One operand's part of each stage. */
export interface Panel {
  /** The tile's rows or columns. */
  readonly width: number;
  readonly isAlongK: boolean;
  /** In bytes from the start of the stage. */
  readonly offset: number;
}

/** A place in a ring, and the parity of the laps that it has made. */
export class Cursor {
  readonly index: string;
  readonly parity: string;
  readonly #w: Writer;
  readonly #length: number;

  constructor(w: Writer, length: number) {
    this.#w = w;
    this.#length = length;
    this.index = w.compute('b32', 'mov.u32', 0);
    this.parity = w.compute('b32', 'mov.u32', 0);
  }

  advance(): void {
    const w = this.#w;
    const wraps = w.compute('pred', 'setp.eq.u32', this.index, this.#length - 1);
    w.emit('selp.u32', this.index, 0, w.compute('b32', 'add.u32', this.index, 1), wraps);
    w.emit(`@${wraps} xor.b32`, this.parity, this.parity, 1);
  }

  /** The address of its slot, among slots of `bytes` from `base` on. */
  slot(base: string, bytes: number): string {
    return this.#w.compute('b32', 'mad.lo.u32', this.index, bytes, base);
  }
}

export const BARRIER_BYTES = 8;
const SWIZZLE_PERIOD = 1024;
/** Seconds' worth. A copy that never arrives then ends in an error, and not in a device that hangs. */
const MOST_TRIES = 2 ** 18;

export function skipUnless(w: Writer, condition: string, emit: () => void): void {
  const end = w.label();
  w.emit(`@!${condition} bra`, end);
  emit();
  w.place(end);
}

/** Waits until an mbarrier has finished the phase of this parity. */
export function awaitPhase(w: Writer, barrier: string, parity: Operand): void {
  const [again, end] = [w.label(), w.label()];
  const tries = w.compute('b32', 'mov.u32', 0);
  w.place(again);
  w.emit(`@${w.compute('pred', 'mbarrier.try_wait.parity.shared::cta.b64', `[${barrier}]`, parity)} bra`, end);
  w.emit('add.u32', tries, tries, 1);
  w.emit(`@${w.compute('pred', 'setp.lt.u32', tries, MOST_TRIES)} bra`, again);
  w.emit('trap');
  w.place(end);
}

export class Pipeline {
  readonly a: Panel;
  readonly b: Panel;
  readonly thread: string;
  /** The number of steps that the slice of k takes. */
  readonly steps: string;
  /** The address of the converted copies, which follow the stages. */
  readonly copies: string;
  /** An mbarrier at which each subgroup arrives once in a step. */
  readonly prepared: string;
  readonly #w: Writer;
  readonly #s: TileProduct;
  readonly #stageBytes: number;
  readonly #stages: string;
  /** For each stage, an mbarrier that counts its bytes in. */
  readonly #barriers: string;
  readonly #isLeader: string;
  readonly #firstK: string;
  readonly #sources: readonly { panel: Panel; map: string; start: string }[];
  readonly #batch: string;
  /** The next step to be requested, and its stage. */
  readonly #requested: string;
  readonly #free: Cursor;

  /** Waits for the group to be done with the workspace, and requests the first steps. */
  constructor(w: Writer, s: TileProduct, around: Surroundings, copiesBytes: number) {
    const int = (opcode: string, ...operands: Operand[]) => w.compute('b32', opcode, ...operands);
    const [tileRow, tileColumn, batch, slice] = s.args.map((arg) => w.inRegister(arg)) as [string, ...string[]];
    this.#w = w;
    this.#s = s;
    this.a = { width: s.rows, isAlongK: s.a.isAlongK, offset: 0 };
    this.b = { width: s.columns, isAlongK: s.b.isAlongK, offset: s.rows * TILE_STEP_BYTES };
    this.#stageBytes = (s.rows + s.columns) * TILE_STEP_BYTES;
    this.#stages = int('and.b32', int('add.u32', around.workspace, SWIZZLE_PERIOD - 1), -SWIZZLE_PERIOD);
    this.copies = int('add.u32', this.#stages, s.stages * this.#stageBytes);
    this.#barriers = int('add.u32', this.copies, copiesBytes);
    this.prepared = int('add.u32', this.#barriers, s.stages * BARRIER_BYTES);
    this.thread = int('mov.u32', '%tid.x');
    this.#isLeader = w.compute('pred', 'setp.eq.u32', this.thread, 0);
    this.#batch = batch!;
    this.#sources = [this.a, this.b].map((panel, i) => ({
      panel,
      map: w.compute('b64', 'add.u64', around.tensorMaps, i * TENSOR_MAP_BYTES),
      start: int('mul.lo.s32', i ? tileColumn! : tileRow, panel.width),
    }));

    const [k, sliceLength] = [around.count(s.k), around.count(s.sliceLength)];
    const skipped = w.compute('b64', 'mul.wide.u32', slice!, sliceLength);
    this.#firstK = int('cvt.u32.u64', w.compute('b64', 'min.u64', skipped, w.compute('b64', 'cvt.u64.u32', k)));
    const length = int('min.u32', int('sub.u32', k, this.#firstK), sliceLength);
    this.steps = int('shr.u32', int('add.u32', length, depthOf(s) - 1), Math.log2(depthOf(s)));
    this.#requested = int('mov.u32', 0);
    this.#free = new Cursor(w, s.stages);
    this.#start(around.mayBeWritten);
  }

  #start(mayBeWritten: boolean): void {
    const w = this.#w;
    const { stages, rows } = this.#s;
    for (const { map } of this.#sources) w.emit(`@${this.#isLeader} prefetch.tensormap`, `[${map}]`);
    w.emit(mayBeWritten ? 'fence.proxy.async' : 'fence.proxy.async.shared::cta');
    w.emit('bar.sync', 0);
    skipUnless(w, this.#isLeader, () => {
      for (let i = 0; i <= stages; i++) {
        const arrivals = i < stages ? 1 : (2 * rows) / 32;
        w.emit('mbarrier.init.shared::cta.b64', `[${this.#barriers}+${i * BARRIER_BYTES}]`, arrivals);
      }
      w.emit('fence.proxy.async.shared::cta');
    });
    const again = w.label();
    w.place(again);
    this.#requestBelow(stages, () => w.emit('bra', again));
    w.emit('bar.sync', 0);
  }

  /** Requests one more step, if its stage is free now that the group has finished with the first `finished` steps. */
  refill(finished: Operand): void {
    this.#requestBelow(this.#w.compute('b32', 'add.s32', finished, this.#s.stages));
  }

  #requestBelow(limit: Operand, then?: () => void): void {
    const w = this.#w;
    const depth = depthOf(this.#s);
    const end = w.compute('b32', 'min.s32', this.steps, limit);
    skipUnless(w, w.compute('pred', 'setp.lt.s32', this.#requested, end), () => {
      skipUnless(w, this.#isLeader, () => {
        const stage = this.stageAt(this.#free);
        const barrier = `[${this.#free.slot(this.#barriers, BARRIER_BYTES)}]`;
        const k = w.compute('b32', 'mad.lo.u32', this.#requested, depth, this.#firstK);
        w.emit('mbarrier.arrive.expect_tx.shared::cta.b64', '_', barrier, this.#stageBytes);
        for (const { panel, map, start } of this.#sources) {
          for (let done = 0; done < panel.width; done += panel.isAlongK ? panel.width : depth) {
            const across = w.compute('b32', 'add.s32', start, done);
            const corner = panel.isAlongK ? [k, across] : [across, k];
            w.emit(
              'cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes',
              `[${stage}+${panel.offset + done * TILE_STEP_BYTES}]`,
              `[${map}, {${corner.join(', ')}, ${this.#batch}}]`,
              barrier,
            );
          }
        }
      });
      w.emit('add.u32', this.#requested, this.#requested, 1);
      this.#free.advance();
      then?.();
    });
  }

  stageAt(cursor: Cursor): string {
    return cursor.slot(this.#stages, this.#stageBytes);
  }

  /** Waits for the cursor's stage to be full, and gives its address. */
  awaitStage(cursor: Cursor): string {
    awaitPhase(this.#w, cursor.slot(this.#barriers, BARRIER_BYTES), cursor.parity);
    return this.stageAt(cursor);
  }

  /** Runs `emit` for each step, with its number. */
  eachStep(emit: (step: string) => void): void {
    const w = this.#w;
    const step = w.compute('b32', 'mov.u32', 0);
    const isLeft = () => w.compute('pred', 'setp.lt.s32', step, this.steps);
    skipUnless(w, isLeft(), () => {
      const top = w.label();
      w.place(top);
      w.emit('.pragma "nounroll"');
      emit(step);
      w.emit('add.u32', step, step, 1);
      w.emit(`@${isLeft()} bra`, top);
    });
  }

  /** After this the whole workspace is plain memory again. */
  finish(): void {
    const w = this.#w;
    w.emit('bar.sync', 0);
    skipUnless(w, w.compute('pred', 'setp.le.u32', this.thread, this.#s.stages), () => {
      const barrier = w.compute('b32', 'mad.lo.u32', this.thread, BARRIER_BYTES, this.#barriers);
      w.emit('mbarrier.inval.shared::cta.b64', `[${barrier}]`);
    });
    w.emit('bar.sync', 0);
  }
}
