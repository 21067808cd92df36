/**
 * The ring of stages through which the operands pass. A stage holds one step of A, then one of B, in rows of 128
 * bytes whose 16-byte chunks are swizzled by the row's number modulo 8. An operand that lies along k has a row for each
 * of the tile's rows or columns. Any other is cut into squares, with a row for each k.
 */
import { type LaunchCount, TILE_STEP_BYTES, type TileProduct, tileElementBytes } from '@lockstep-gpu/compiler';
import type { Writer } from '../ptx-writer.ts';

export type Operand = string | number;

/** The elements of k in one step. */
export const depthOf = (s: TileProduct): number => TILE_STEP_BYTES / tileElementBytes(s);

/** One operand's part of each stage. */
export interface Panel {
  /** The number of the tile's rows or columns, and the first of them. */
  readonly width: number;
  readonly start: string;
  readonly isAlongK: boolean;
  /** In bytes from the start of the stage. */
  readonly offset: number;
}

/** A way to fill stages. */
export interface Copier {
  /** Whether every thread copies, and arrives at the stage's mbarrier. Otherwise one does, for the copy engine. */
  readonly isByThreads: boolean;
  /** Every thread calls this. It starts copying the step at `k`, and the mbarrier's phase ends when that is done. */
  request(stage: string, barrier: string, k: string): void;
}

/** What the kernel around a tile product supplies. */
export interface Surroundings {
  /** The address of the `sums` array. */
  readonly workspace: string;
  /** The statement's own, in registers. */
  readonly args: readonly string[];
  count(count: LaunchCount): string;
  /** Called ahead of a barrier, after which the workspace is the pipeline's. */
  createCopier(panels: readonly [a: Panel, b: Panel], batch: string, thread: string): Copier;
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

const BARRIER_BYTES = 8;
const SWIZZLE_PERIOD = 1024;
/** Seconds' worth. A copy that never arrives then ends in an error, and not in a device that hangs. */
const MOST_TRIES = 2 ** 26;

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
  readonly #copier: Copier;
  readonly #firstK: string;
  /** The next step to be requested, and its stage. */
  readonly #requested: string;
  readonly #free: Cursor;

  /** Waits for the group to be done with the workspace, and requests the first steps. */
  constructor(w: Writer, s: TileProduct, around: Surroundings, copiesBytes: number) {
    const int = (opcode: string, ...operands: Operand[]) => w.compute('b32', opcode, ...operands);
    const [tileRow, tileColumn, batch, slice] = around.args as [string, string, string, string];
    const [top, left] = [int('mul.lo.s32', tileRow, s.rows), int('mul.lo.s32', tileColumn, s.columns)];
    this.#w = w;
    this.#s = s;
    this.a = { width: s.rows, start: top, isAlongK: s.a.isAlongK, offset: 0 };
    this.b = { width: s.columns, start: left, isAlongK: s.b.isAlongK, offset: s.rows * TILE_STEP_BYTES };
    this.#stageBytes = (s.rows + s.columns) * TILE_STEP_BYTES;
    this.#stages = int('and.b32', int('add.u32', around.workspace, SWIZZLE_PERIOD - 1), -SWIZZLE_PERIOD);
    this.copies = int('add.u32', this.#stages, s.stages * this.#stageBytes);
    this.#barriers = int('add.u32', this.copies, copiesBytes);
    this.prepared = int('add.u32', this.#barriers, s.stages * BARRIER_BYTES);
    this.thread = int('mov.u32', '%tid.x');
    this.#copier = around.createCopier([this.a, this.b], batch, this.thread);

    const [k, sliceLength] = [around.count(s.k), around.count(s.sliceLength)];
    const skipped = w.compute('b64', 'mul.wide.u32', slice, sliceLength);
    this.#firstK = int('cvt.u32.u64', w.compute('b64', 'min.u64', skipped, w.compute('b64', 'cvt.u64.u32', k)));
    const length = int('min.u32', int('sub.u32', k, this.#firstK), sliceLength);
    this.steps = int('shr.u32', int('add.u32', length, depthOf(s) - 1), Math.log2(depthOf(s)));
    this.#requested = int('mov.u32', 0);
    this.#free = new Cursor(w, s.stages);
    this.#start();
  }

  #start(): void {
    const w = this.#w;
    const { stages, rows } = this.#s;
    const threads = 2 * rows;
    w.emit('bar.sync', 0);
    skipUnless(w, w.compute('pred', 'setp.eq.u32', this.thread, 0), () => {
      for (let i = 0; i <= stages; i++) {
        const arrivals = i === stages ? threads / 32 : this.#copier.isByThreads ? threads : 1;
        w.emit('mbarrier.init.shared::cta.b64', `[${this.#barriers}+${i * BARRIER_BYTES}]`, arrivals);
      }
      w.emit('fence.proxy.async.shared::cta');
    });
    w.emit('bar.sync', 0);
    const again = w.label();
    w.place(again);
    this.#requestBelow(stages, () => w.emit('bra', again));
  }

  /** Requests one more step, if its stage is free now that the group has finished with the first `finished` steps. */
  refill(finished: Operand): void {
    this.#requestBelow(this.#w.compute('b32', 'add.s32', finished, this.#s.stages));
  }

  #requestBelow(limit: Operand, then?: () => void): void {
    const w = this.#w;
    const end = w.compute('b32', 'min.s32', this.steps, limit);
    skipUnless(w, w.compute('pred', 'setp.lt.s32', this.#requested, end), () => {
      const k = w.compute('b32', 'mad.lo.u32', this.#requested, depthOf(this.#s), this.#firstK);
      this.#copier.request(this.stageAt(this.#free), this.#free.slot(this.#barriers, BARRIER_BYTES), k);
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

  /** Comes between waiting for a stage and a `wgmma` that reads it. */
  showToTensorCores(): void {
    if (this.#copier.isByThreads) this.#w.emit('fence.proxy.async.shared::cta');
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
