/** Gets f32 operands ready for `wgmma`, which takes them only along k, and only as tf32. */
import { TILE_STEP_BYTES } from '@lockstep-gpu/compiler';
import { immediate, type Writer } from '../ptx-writer.ts';
import type { Operand, Panel } from './pipeline.ts';

/** A `wgmma` takes 64 rows of its left operand, which are this many bytes in every layout, and a quarter of a step. */
export const BLOCK_BYTES = 64 * TILE_STEP_BYTES;
export const QUARTERS = [0, 1, 2, 3] as const;
/** 32 values of k for 32 rows or columns. */
const SQUARE_BYTES = 32 * TILE_STEP_BYTES;
const CHUNK_BYTES = 16;

/** Both parts of a split value are this much too large, so that the low part of a tiny value keeps its bits. */
export const SPLIT_SCALE = 2 ** 13;

export const float = (value: number): string => immediate({ type: 'f32', value });
export const vector = (names: readonly string[]): string => `{${names.join(', ')}}`;
export const temporaries = (w: Writer, length: number): string[] => Array.from({ length }, () => w.temporary('b32'));

/** The sum of fields of an integer, each `[first bit, number of bits, weight]`. */
export function weighBits(w: Writer, value: string, ...fields: [number, number, number][]): string {
  let sum: Operand = 0;
  for (const [first, bits, weight] of fields) {
    sum = w.compute('b32', 'mad.lo.u32', w.compute('b32', 'bfe.u32', value, first, bits), weight, sum);
  }
  return sum as string;
}

/** The offset of a chunk in swizzled rows. */
export function chunkAt(w: Writer, row: string, chunk: Operand): string {
  const swizzled = w.compute('b32', 'xor.b32', w.compute('b32', 'and.b32', row, 7), chunk);
  return w.compute('b32', 'mad.lo.u32', row, TILE_STEP_BYTES, w.compute('b32', 'mul.lo.u32', swizzled, CHUNK_BYTES));
}

/** Veltkamp's splitting: the top 11 bits of each value, rounded, and the rest. */
export function split(w: Writer, values: readonly string[]): { high: string[]; low: string[] } {
  const shift = SPLIT_SCALE * 2 ** 13;
  const high = values.map((x) =>
    w.compute('b32', 'fma.rn.f32', x, float(-shift), w.compute('b32', 'mul.rn.f32', x, float(shift + SPLIT_SCALE))),
  );
  const low = values.map((x, i) =>
    w.compute('b32', 'fma.rn.f32', x, float(SPLIT_SCALE), w.compute('b32', 'neg.f32', high[i]!)),
  );
  return { high, low };
}

/** Which two of a block's 64 rows a thread has sums for. */
export interface ThreadRows {
  readonly first: string;
  readonly step: number;
}

/** The rows in the hardware's own order. */
export const plainRows = (w: Writer, thread: string): ThreadRows => ({
  first: weighBits(w, thread, [2, 3, 1], [5, 2, 16]),
  step: 8,
});

export interface FragmentLoader {
  readonly rows: ThreadRows;
  /** For each quarter of a step, the thread's four values of the block at this address. */
  load(block: string): string[][];
}

export function fragmentLoader(w: Writer, thread: string, { isAlongK }: Panel): FragmentLoader {
  const at = (block: string, offset: string, flip: number, bytes: number) =>
    `[${w.compute('b32', 'add.u32', block, w.compute('b32', 'xor.b32', offset, flip * CHUNK_BYTES))}+${bytes}]`;
  if (isAlongK) {
    const offset = chunkAt(w, weighBits(w, thread, [0, 4, 1], [5, 2, 16]), weighBits(w, thread, [4, 1, 1]));
    const load = (block: string) =>
      QUARTERS.map((quarter) => {
        const values = temporaries(w, 4);
        w.emit('ldmatrix.sync.aligned.m8n8.x4.shared.b16', vector(values), at(block, offset, 2 * quarter, 0));
        return values;
      });
    return { rows: plainRows(w, thread), load };
  }

  // Rows are dealt out so that a thread's two are adjacent, and a half subgroup's loads meet in no bank.
  const first = weighBits(w, thread, [2, 1, 2], [3, 1, 16], [4, 2, 4], [6, 1, 32]);
  const chunk = chunkAt(w, weighBits(w, thread, [0, 2, 1]), weighBits(w, first, [2, 3, 1]));
  const offset = w.compute('b32', 'add.u32', chunk, weighBits(w, first, [0, 2, 4], [5, 1, SQUARE_BYTES]));
  const load = (block: string) =>
    QUARTERS.map((quarter) =>
      [0, 4].flatMap((k) => {
        const pair = temporaries(w, 2);
        w.emit('ld.shared.v2.b32', vector(pair), at(block, offset, k, (8 * quarter + k) * TILE_STEP_BYTES));
        return pair;
      }),
    );
  return { rows: { first, step: 1 }, load };
}

/**
 * Gives a function by which the group copies a panel so that it lies along k. If it `splits`, the copy is the high
 * parts, then the low parts. Each 64 threads take a square at a time, and each thread four chunks of it.
 */
export function panelConverter(w: Writer, thread: string, threads: number, panel: Panel, splits: boolean) {
  const square = weighBits(w, thread, [6, 2, SQUARE_BYTES]);
  const inSquare = (offset: string) => w.compute('b32', 'add.u32', square, offset);
  const chunksOf = (rowGroup: string, chunk: string) =>
    QUARTERS.map((i) => inSquare(chunkAt(w, w.compute('b32', 'mad.lo.u32', rowGroup, 4, i), chunk)));
  // A thread transposes four by four values. Eight neighbours work along a diagonal, so that they meet in no bank.
  const across = weighBits(w, thread, [0, 3, 1]);
  const along = w.compute('b32', 'xor.b32', across, weighBits(w, thread, [3, 3, 1]));
  const inOrder = inSquare(weighBits(w, thread, [0, 6, CHUNK_BYTES]));
  const straight = QUARTERS.map((i) => w.compute('b32', 'add.u32', inOrder, (i * SQUARE_BYTES) / 4));
  const [reads, writes] = panel.isAlongK ? [straight, straight] : [chunksOf(along, across), chunksOf(across, along)];
  const panelBytes = panel.width * TILE_STEP_BYTES;

  return (stage: string, copy: string): void => {
    for (let done = 0; done < panelBytes; done += (threads / 64) * SQUARE_BYTES) {
      const at = (base: string, offset: string, bytes: number) =>
        `[${w.compute('b32', 'add.u32', base, offset)}+${done + bytes}]`;
      const chunks = reads.map((offset) => {
        const values = temporaries(w, 4);
        w.emit('ld.shared.v4.b32', vector(values), at(stage, offset, panel.offset));
        return values;
      });
      for (const [i, offset] of writes.entries()) {
        const values = panel.isAlongK ? chunks[i]! : chunks.map((chunk) => chunk[i]!);
        const parts = splits ? Object.values(split(w, values)) : [values];
        for (const [j, part] of parts.entries())
          w.emit('st.shared.v4.b32', at(copy, offset, j * panelBytes), vector(part));
      }
    }
    w.emit('fence.proxy.async.shared::cta');
  };
}
