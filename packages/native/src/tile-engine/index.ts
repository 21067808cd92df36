/**
 * Prints a `tileProduct` for sm_90a. Each team of 128 threads multiplies blocks of 64 rows of a left operand by the whole
 * of a right one, with `wgmma`. Those are A and B, or their transposes in the other order.
 */
import {
  TILE_COPIES,
  TILE_ROW_PADDING,
  TILE_STAGES,
  TILE_STEP_BYTES,
  type TileProduct,
  tileCopyBytes,
} from '@lockstep-gpu/compiler';
import type { Writer } from '../ptx-writer.ts';
import { awaitPhase, Cursor, depthOf, type Panel, Pipeline, type Surroundings, skipUnless } from './pipeline.ts';
import {
  BLOCK_BYTES,
  float,
  fragmentLoader,
  panelConverter,
  plainRows,
  QUARTERS,
  SPLIT_SCALE,
  split,
  type ThreadRows,
  temporaries,
  vector,
  weighBits,
} from './staging.ts';

export { type Copier, depthOf, type Panel, type Surroundings, skipUnless } from './pipeline.ts';
export { chunkAt } from './staging.ts';

/** The high word of a matrix descriptor: 128-byte swizzling, and 1024 bytes from each eight rows to the next. */
const DESCRIPTOR_HIGH = 2 ** 30 + 1024 / 16;

class TilePrinter {
  readonly #w: Writer;
  readonly #s: TileProduct;
  readonly #pipeline: Pipeline;
  readonly #isSwapped: boolean;
  readonly #left: Panel;
  readonly #right: Panel;
  /** The number of the team's first block. */
  readonly #firstBlock: string;
  /** For each of the team's blocks, the thread's sums. */
  readonly #sums: string[][];

  constructor(w: Writer, s: TileProduct, around: Surroundings) {
    this.#w = w;
    this.#s = s;
    this.#pipeline = new Pipeline(w, s, around, TILE_COPIES * tileCopyBytes(s));
    const { a, b, thread } = this.#pipeline;
    // Only the left operand can pass through registers, and so be transposed for nothing.
    this.#isSwapped = s.operands === 'tf32' && !b.isAlongK;
    [this.#left, this.#right] = this.#isSwapped ? [b, a] : [a, b];
    const blocks = this.#left.width / s.rows;
    // The shuffle shows the assembler that a subgroup agrees on it.
    const firstBlock = weighBits(w, thread, [7, 1, blocks]);
    this.#firstBlock = w.compute('b32', 'shfl.sync.idx.b32', firstBlock, 0, 31, '0xffffffff');
    const zeros = () => Array.from({ length: this.#right.width / 2 }, () => w.compute('b32', 'mov.b32', 0));
    this.#sums = Array.from({ length: blocks }, zeros);

    const isDirect = s.operands === 'f16' || (s.operands === 'tf32' && a.isAlongK && b.isAlongK);
    const rows = isDirect ? this.#multiplyInPlace() : this.#multiplyThroughRegisters();
    this.#pipeline.finish();
    this.#storeSums(around.workspace, rows);
    w.emit('bar.sync', 0);
  }

  #blockAt(stage: string, block: number): string {
    const w = this.#w;
    const first = w.compute('b32', 'mad.lo.u32', this.#firstBlock, BLOCK_BYTES, stage);
    return w.compute('b32', 'add.u32', first, this.#left.offset + block * BLOCK_BYTES);
  }

  /** For each quarter of a step, the descriptor of the matrix at `offset` from an address. */
  #descriptors(address: string, offset: number, isAlongK: boolean): string[] {
    const w = this.#w;
    const quarterBytes = isAlongK ? TILE_STEP_BYTES / 4 : (depthOf(this.#s) / 4) * TILE_STEP_BYTES;
    const start = w.compute('b32', 'bfe.u32', address, 4, 14);
    return QUARTERS.map((quarter) => {
      const low = w.compute('b32', 'add.u32', start, (offset + quarter * quarterBytes + (BLOCK_BYTES << 16)) / 16);
      return w.compute('b64', 'mov.b64', `{${low}, ${DESCRIPTOR_HIGH}}`);
    });
  }

  #wgmma(sums: readonly string[], left: string, right: string, accumulates = true): void {
    const isHalf = this.#s.operands === 'f16';
    const shape = `m64n${this.#right.width}${isHalf ? 'k16.f32.f16.f16' : 'k8.f32.tf32.tf32'}`;
    const transposes = isHalf ? [this.#left, this.#right].map(({ isAlongK }) => Number(!isAlongK)) : [];
    const operands = [vector(sums), left, right, Number(accumulates), 1, 1, ...transposes];
    this.#w.emit(`wgmma.mma_async.sync.aligned.${shape}`, ...operands);
  }

  /** Starts the products that `issue` emits, and waits until only the last `pending` such batches are running. */
  #batch(pending: number, issue: () => void, meanwhile?: () => void): void {
    const w = this.#w;
    w.emit('wgmma.fence.sync.aligned');
    issue();
    w.emit('wgmma.commit_group.sync.aligned');
    meanwhile?.();
    w.emit('wgmma.wait_group.sync.aligned', pending);
  }

  /** The tensor cores read both operands from the stage, and always have the next step waiting. */
  #multiplyInPlace(): ThreadRows {
    const [w, pipeline] = [this.#w, this.#pipeline];
    const cursor = new Cursor(w, this.#s.stages);
    pipeline.eachStep((step) => {
      const stage = pipeline.awaitStage(cursor);
      pipeline.showToTensorCores();
      const left = this.#descriptors(this.#blockAt(stage, 0), 0, this.#left.isAlongK);
      const right = this.#descriptors(stage, this.#right.offset, this.#right.isAlongK);
      this.#batch(1, () => {
        for (const quarter of QUARTERS) this.#wgmma(this.#sums[0]!, left[quarter]!, right[quarter]!);
      });
      w.emit('bar.sync', 0);
      pipeline.refill(step);
      cursor.advance();
    });
    w.emit('wgmma.wait_group.sync.aligned', 0);
    return plainRows(w, pipeline.thread);
  }

  /**
   * Teams take turns at the tensor cores. Meanwhile the other loads its left operand, and converts its share of the
   * next step's right one. It hears of its partner only through `prepared`, a step late, so neither waits.
   */
  #multiplyThroughRegisters(): ThreadRows {
    const [w, s, pipeline] = [this.#w, this.#s, this.#pipeline];
    const { thread, prepared } = pipeline;
    const copyBytes = tileCopyBytes(s);
    const loader = fragmentLoader(w, thread, this.#left);
    const convert = panelConverter(w, thread, 2 * s.rows, this.#right, s.operands === 'split');
    const [current, next] = [new Cursor(w, s.stages), new Cursor(w, s.stages)];
    const copy = new Cursor(w, TILE_COPIES);
    const isFirstLane = w.compute('pred', 'setp.eq.u32', weighBits(w, thread, [0, 5, 1]), 0);
    const prepare = (step: string | number) => {
      if (copyBytes) {
        skipUnless(w, w.compute('pred', 'setp.gt.s32', pipeline.steps, step), () => {
          convert(pipeline.awaitStage(next), copy.slot(pipeline.copies, copyBytes));
          next.advance();
        });
      }
      w.emit('bar.warp.sync', '0xffffffff');
      w.emit(`@${isFirstLane} mbarrier.arrive.shared::cta.b64`, '_', `[${prepared}]`);
    };

    prepare(0);
    pipeline.eachStep((step) => {
      const stage = copyBytes ? pipeline.stageAt(current) : pipeline.awaitStage(current);
      const fragments = this.#sums.map((_, block) => loader.load(this.#blockAt(stage, block)));
      awaitPhase(w, prepared, w.compute('b32', 'and.b32', step, 1));
      if (!copyBytes) pipeline.showToTensorCores();
      // Unless it has been copied, the last step's right operand may still be in use.
      const refill = () => pipeline.refill(copyBytes ? step : w.compute('b32', 'sub.s32', step, 1));
      // With a stage to spare, the request can wait until the tensor cores have work.
      const isUrgent = s.stages === TILE_STAGES.least;
      if (isUrgent) refill();
      const meanwhile = isUrgent ? undefined : refill;
      const right = copyBytes
        ? copy.slot(pipeline.copies, copyBytes)
        : w.compute('b32', 'add.u32', stage, this.#right.offset);
      copy.advance();
      current.advance();
      prepare(w.compute('b32', 'add.u32', step, 1));
      if (s.operands === 'split') this.#addSplitProduct(fragments[0]!, right, meanwhile);
      else this.#addProduct(fragments, right, meanwhile);
    });
    return loader.rows;
  }

  #addProduct(fragments: string[][][], right: string, meanwhile?: () => void): void {
    const descriptors = this.#descriptors(right, 0, true);
    const issue = () => {
      for (const quarter of QUARTERS) {
        for (const [block, sums] of this.#sums.entries()) {
          this.#wgmma(sums, vector(fragments[block]![quarter]!), descriptors[quarter]!);
        }
      }
    };
    this.#batch(0, issue, meanwhile);
  }

  /** Tensor cores truncate as they add. So each step starts from zero, takes the small terms first, and is rounded in. */
  #addSplitProduct(fragments: string[][], right: string, meanwhile?: () => void): void {
    const w = this.#w;
    const left = fragments.map((values) => split(w, values));
    const high = this.#descriptors(right, 0, true);
    const low = this.#descriptors(right, this.#right.width * TILE_STEP_BYTES, true);
    const sums = this.#sums[0]!;
    const terms = temporaries(w, sums.length);
    const issue = () => {
      for (const quarter of QUARTERS) {
        this.#wgmma(terms, vector(left[quarter]!.low), high[quarter]!, quarter > 0);
        this.#wgmma(terms, vector(left[quarter]!.high), low[quarter]!);
      }
      for (const quarter of QUARTERS) this.#wgmma(terms, vector(left[quarter]!.high), high[quarter]!);
    };
    this.#batch(0, issue, meanwhile);
    for (const [i, sum] of sums.entries()) w.emit('fma.rn.f32', sum, terms[i]!, float(SPLIT_SCALE ** -2), sum);
  }

  /** Of each eight columns of the right operand, a thread has two, for each of its two rows. */
  #storeSums(workspace: string, rows: ThreadRows): void {
    const w = this.#w;
    const lineBytes = 4 * (this.#s.columns + TILE_ROW_PADDING);
    const [rowBytes, columnBytes] = this.#isSwapped ? [4, lineBytes] : [lineBytes, 4];
    const row = w.compute('b32', 'mad.lo.u32', this.#firstBlock, 64, rows.first);
    const column = w.compute('b32', 'add.u32', workspace, weighBits(w, this.#pipeline.thread, [0, 2, 2 * columnBytes]));
    const corner = w.compute('b32', 'mad.lo.u32', row, rowBytes, column);
    for (const [block, sums] of this.#sums.entries()) {
      for (let i = 0; i < sums.length; i += 4) {
        const start = 64 * block * rowBytes + 2 * i * columnBytes;
        for (const half of [0, 1]) {
          const pair = this.#isSwapped ? [i + half, i + half + 2] : [i + 2 * half, i + 2 * half + 1];
          const offset = start + half * (this.#isSwapped ? columnBytes : rows.step * rowBytes);
          w.emit('st.shared.v2.b32', `[${corner}+${offset}]`, vector(pair.map((j) => sums[j]!)));
        }
      }
    }
  }
}

export function printTileProduct(w: Writer, s: TileProduct, around: Surroundings): void {
  new TilePrinter(w, s, around);
}
