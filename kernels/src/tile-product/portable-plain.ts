/** The tile product in plain arithmetic. Each thread adds outer products to a block of results in its registers. */
import { gpu, helper } from '@lockstep-gpu/core';
import { type Form, type Layout, loadQuads, type Side, sumTypeOf } from './portable-side.ts';

/** Lines of a stage are this much longer than the tile, which spreads transposing stores over the banks. */
const PADDING = 4;

/**
 * One operand's way through shared memory, where a stage is `depth` lines of `width`. Along this side of a part lie
 * `threads` threads with `count` places each, and this one is number `rank`.
 */
const stager = helper({
  uses: () => [gpu, PADDING, loadQuads, sumTypeOf],
  body(side: Side, width: number, { depth, stages }: Layout, rank: number, threads: number, count: number) {
    const [type, pitch, nt] = [sumTypeOf(side), width + PADDING, gpu.groupSize.x];
    const staged = gpu.unchecked(gpu.shared(type, stages * depth * pitch));
    const [quads, quadsPerLine] = [(width * depth) / 4, (side.alongDepth ? depth : width) / 4];
    const sources = gpu.unroll(0, quads, nt).map((start) => {
      const quad = (start + gpu.localId.x) & (quads - 1);
      const [line, along] = [Math.floor(quad / quadsPerLine), (quad % quadsPerLine) * 4];
      return side.alongDepth ? { across: line, deep: along } : { across: along, deep: line };
    });
    const indexOf = (stage: number, deep: number, across: number) => (stage * depth + deep) * pitch + across;
    // Neighbouring threads read neighbouring runs of 16 bytes, free of bank conflicts.
    const run = Math.min(count, 16 / type.size);
    const places = gpu.unroll(count).map((i) => rank * run + (i - (i % run)) * threads + (i % run));
    const rest = { origin: side.origin, depth: side.depth };
    const loadNext = () => {
      const { data, alongDepth, stride } = side;
      const from = { data, alongDepth, stride, width: side.width, origin: rest.origin, depth: rest.depth };
      const next = loadQuads(from, sources, { across: width, deep: depth });
      rest.origin += alongDepth ? depth : depth * stride;
      rest.depth -= depth;
      return next;
    };
    let loaded = loadNext();

    return {
      run,
      load() {
        loaded = loadNext();
      },
      land(stage: number) {
        if (quads < nt && gpu.localId.x >= quads) return;
        sources.forEach(({ across, deep }, i) => {
          const to = indexOf(stage, deep, across);
          if (side.alongDepth) for (const lane of gpu.unroll(4)) staged[to + lane * pitch] = loaded[i]![lane]!;
          else gpu.store4(staged, to, loaded[i]!);
        });
      },
      placesFrom: (start: number) => places.map((place) => start + place),
      read(stage: number, deep: number, start: number) {
        const runs = gpu.unroll(0, count, run).map((i) => {
          const index = indexOf(stage, deep, start + places[i]!);
          return run === 4 ? gpu.load4(staged, index) : run === 2 ? gpu.load2(staged, index) : [staged[index]!];
        });
        return places.map((_, i) => runs[Math.floor(i / run)]![i % run]!);
      },
    };
  },
});

export const plainForm = helper({
  uses: () => [gpu, stager, sumTypeOf],
  body(a: Side, b: Side, layout: Layout): Form {
    const { part, depth, unroll } = layout;
    // A part's threads form a 4×8 patch, whose reads of a stage are mostly broadcasts.
    const [down, across] = [part.rows / 4, part.columns / 8];
    const left = stager(a, layout.rows, layout, (gpu.localId.x >> 3) & 3, 4, down);
    const right = stager(b, layout.columns, layout, gpu.localId.x & 7, 8, across);
    const sums = gpu.unroll(down).map(() => gpu.unroll(across).map(() => gpu.cast(sumTypeOf(a), 0)));
    const step = (stage: number, deep: number) => {
      const [column, row] = [left.read(stage, deep, part.top), right.read(stage, deep, part.left)];
      for (const i of gpu.unroll(down)) {
        for (const j of gpu.unroll(across)) sums[i]![j] = gpu.fma(column[i]!, row[j]!, sums[i]![j]!);
      }
    };

    return {
      // Loads start in `accumulate`: carrying their registers around the loop costs WebGPU a fifth of its speed.
      fetch() {},
      land(stage) {
        left.land(stage);
        right.land(stage);
      },
      start() {},
      accumulate(stage, turn) {
        left.load();
        right.load();
        if (unroll === depth) for (const deep of gpu.unroll(depth)) step(stage, deep);
        else for (let deep = 0; deep < depth; deep += unroll) for (const i of gpu.unroll(unroll)) step(stage, deep + i);
        turn();
      },
      results: () => ({ rows: left.placesFrom(part.top), columns: right.placesFrom(part.left), run: right.run, sums }),
    };
  },
});
