/** What a pass does to its lines before, between and after its transforms. */
import { gpu, helper } from '@lockstep-gpu/core';
import { butterfly, type Complex, conjugate, times } from './butterfly.ts';
import { exchange, type Group, type Held, powersOf, seatOf, turnsOf } from './group.ts';
import { densely, intoTarget, locate, sourceOf } from './memory.ts';
import type { Arguments, Filter, PassShape } from './pass.ts';
import { restingPitch, type Stage, type Tiling } from './stages.ts';
import { rootFrom } from './tables.ts';
import { untangle } from './untangle.ts';

export const loadLines = helper({
  uses: () => [gpu, locate, densely, sourceOf, turnsOf, untangle, times],
  body(shape: PassShape, args: Arguments, group: Group, stage: Stage): Held {
    const { format, reach, isShort, hasChirp, rows } = shape.source;
    const line = locate(shape, args, stage.seating);
    const { parts, part, outer } = line;
    const { inner, column } = densely(format === 'complex' ? rows : undefined, line.inner, line.column);
    const length = stage.count * stage.radix;
    const count = isShort || shape.isPart ? args.$sourceCount : length * reach;
    const pitch = format === 'half' ? (count >> 1) + 1 : format === 'tangled' ? (rows?.pitch ?? length + 1) : count;
    const get = sourceOf(shape, args, group, length, pitch);
    const zero = gpu.cast(shape.type, 0);
    const [row, rowsApart] = shape.isFolded ? [outer % gpu.i32(args.$parts), gpu.i32(args.$parts)] : [0, 1];
    // Half spectra are only ever inverted, so they are conjugated here. Their ends count as real.
    const read = (start: number, place: number, at: number): Complex => {
      if (format === 'half') {
        const { x, y } = get(start + Math.min(place, count - place));
        return { x, y: place === 0 || place === count - place ? zero : place < pitch ? -y : y };
      }
      if (format !== 'tangled') return get(at);
      const conjugated = ({ x, y }: Complex) => ({ x, y: place === 0 ? zero : -y });
      return untangle(conjugated(get(at)), conjugated(get(start + length - place)), args.$roots![place]!);
    };
    return gpu.unroll(shape.channels).map((channel) => {
      const start = ((outer - row) * shape.channels + channel * rowsApart + row) * pitch * inner + column;
      return turnsOf(shape.tiling, stage).map(({ index }) => {
        const first = part + index * parts;
        const base = start + first * inner;
        return gpu.unroll(0, length, stage.count).map((offset) => {
          if (offset >= reach * length) return { x: zero, y: zero };
          const place = first + offset * parts;
          const isCertain = !isShort && offset + stage.count <= reach * length;
          const at = base + offset * (parts * inner);
          const { x, y } = isCertain || place < count ? read(start, place, at) : { x: zero, y: zero };
          const value = { x, y: format === 'complex' ? y * args.$sign : y };
          return hasChirp ? times(value, args.$chirp![Math.min(place, args.$chirp!.length - 1)]!) : value;
        });
      });
    });
  },
});

/** Applies the filter to the spectrum, and conjugates it for the way back. */
export const filterLines = helper({
  uses: () => [gpu, locate, densely, turnsOf, times, conjugate],
  body(shape: PassShape, args: Arguments, stage: Stage, filter: Filter, held: Held): Held {
    const line = locate(shape, args, stage.seating);
    const { inner, column } = densely(shape.filterRows, line.inner, line.column);
    const filtered = turnsOf(shape.tiling, stage).map(({ index }, turn) =>
      gpu.unroll(stage.radix).map((leg) => {
        const values = held.map((channel) => channel[turn]![leg]!);
        const place = line.part + (index + leg * stage.count) * line.parts;
        const at = filter === 'place' ? place : place * inner + column;
        if (typeof filter === 'string') return values.map((value) => times(value, args.$spectrum![at]!));
        const results = filter.lambda(values, at, args as never);
        return results.map(({ x, y }) => ({ x: gpu.cast(shape.type, x), y: gpu.cast(shape.type, y) }));
      }),
    );
    gpu.assert(
      filtered[0]![0]!.length === shape.channels,
      'convolve(): the function must return a value for each channel',
    );
    return held.map((_, channel) =>
      filtered.map((legs) => legs.map((values) => conjugate(values[channel % values.length]!))),
    );
  },
});

/** For each of the thread's butterflies in a last stage, where it goes when the lines rest in order in shared memory. */
const restingRuns = helper({
  uses: () => [seatOf, turnsOf, restingPitch],
  body(tiling: Tiling, stage: Stage, placeOf: (index: number) => number) {
    const start = seatOf(tiling, stage.seating).line * restingPitch(tiling.threads, stage.count * stage.radix);
    return turnsOf(tiling, stage).map(({ index, isReal }) => ({
      first: start + placeOf(index),
      step: stage.count,
      legs: stage.radix,
      isReal,
    }));
  },
});

/** Hands the transformed rows of whole planes to the threads of their columns. */
export const rowsToColumns = helper({
  uses: () => [seatOf, turnsOf, restingPitch, restingRuns, exchange],
  body(rows: Group, last: Stage, columns: Group, first: Stage, held: Held): Held {
    const [width, height] = [last.count * last.radix, first.count * first.radix];
    const pitch = restingPitch(rows.tiling.threads, width);
    const { line } = seatOf(columns.tiling, first.seating);
    const from = turnsOf(columns.tiling, first).map(({ index, isReal }) => ({
      first: (Math.floor(line / width) * height + index) * pitch + (line % width),
      step: first.count * pitch,
      legs: first.radix,
      isReal,
    }));
    const to = restingRuns(rows.tiling, last, (index) => index);
    return exchange(rows, held, to, from, false);
  },
});

/** Turns the transform of pairs into twice the half spectrum, but for its last element. */
const untangleLines = helper({
  uses: () => [turnsOf, restingRuns, exchange, untangle],
  body(group: Group, args: Arguments, stage: Stage, held: Held): Held {
    const { radix, count } = stage;
    // The mirror image of a butterfly's legs is another's, backwards. The first is its own, moved on by one leg.
    const to = restingRuns(group.tiling, stage, (index) => index);
    const from = restingRuns(group.tiling, stage, (index) => (index === 0 ? 0 : count - index));
    const others = count === 1 ? held : exchange(group, held, to, from, false);
    return held.map((turns, channel) =>
      turnsOf(group.tiling, stage).map(({ index }, turn) =>
        turns[turn]!.map((own, leg) => {
          const other = others[channel]![turn]!;
          const mirrored = index === 0 ? other[(radix - leg) % radix]! : other[radix - 1 - leg]!;
          return untangle(own, mirrored, args.$roots![index + leg * count]!);
        }),
      ),
    );
  },
});

/** The twiddles between two passes: for each leg of a butterfly, the axis's root to the power `twist * place`. */
const twistsOf = helper({
  uses: () => [powersOf, times, rootFrom],
  body({ $roots }: Arguments, { radix, count }: Stage, twist: number, index: number) {
    const root = (place: number) => rootFrom($roots!, twist * place);
    const own = root(index);
    return powersOf(
      radix,
      (b) => root(b * count),
      (a) => (a === 0 ? own : times(own, root(4 * a * count))),
    );
  },
});

export const storeLines = helper({
  uses: () => [gpu, locate, intoTarget, turnsOf, twistsOf, untangleLines, butterfly, rootFrom, times, conjugate],
  body(shape: PassShape, args: Arguments, group: Group, stage: Stage, transformed: Held): void {
    const { format, reach, isShort, hasChirp, rows } = shape.target;
    const { exists, inner, parts, column, part, outer } = locate(shape, args, stage.seating);
    const length = stage.count * stage.radix;
    const isTangled = format === 'tangled';
    const count = isShort || shape.isPart ? args.$targetCount : length * reach;
    const pitch = isTangled ? (rows?.pitch ?? length + 1) : count;
    const done = shape.isTwisted ? gpu.i32(args.$done) : parts;
    // The part, rounded down to a multiple of `done`.
    const twist = shape.isTwisted ? part - gpu.i32(gpu.u32(part) % args.$done) : 0;
    const held = isTangled ? untangleLines(group, args, stage, transformed) : transformed;
    const folds = shape.isFolded
      ? gpu.unroll(1, shape.channels).map((c) => rootFrom(args.$foldRoots!, c * (outer % gpu.i32(args.$parts))))
      : undefined;
    intoTarget(shape, args, group, length, pitch, (set) => {
      const setChannels = (at: number, values: Complex[]) =>
        (folds ? butterfly(values) : values).forEach((value, channel) => {
          const { x, y } = folds && channel > 0 ? times(value, folds[channel - 1]!) : value;
          // Adding zero is free, and keeps the conjugation from turning 0 into -0.
          set(at + channel * (pitch * inner), { x: x * args.$scaleX, y: gpu.fma(y, args.$scaleY, 0) });
        });
      turnsOf(shape.tiling, stage).forEach(({ index, isReal }, turn) => {
        if (!exists || !isReal) return;
        const twists = shape.isTwisted ? twistsOf(args, stage, twist, index) : undefined;
        const first = twist * (length - 1) + part + index * done;
        const base = (outer * shape.channels * pitch + first) * inner + column;
        gpu.unroll(0, length, stage.count).forEach((offset, leg) => {
          const place = first + offset * done;
          const isCertain = !isShort && offset + stage.count <= reach * length;
          if (offset >= reach * length || !(isCertain || place < count)) return;
          const values = held.map((turns) => {
            const twisted = twists ? times(turns[turn]![leg]!, twists[leg]!) : turns[turn]![leg]!;
            return hasChirp ? times(twisted, conjugate(args.$chirp![place]!)) : twisted;
          });
          setChannels(base + offset * (done * inner), values);
        });
        // The last element of the half spectrum, and zeros in the slack after it.
        if (!isTangled || length + index >= pitch) return;
        const zero = gpu.cast(shape.type, 0);
        const ends = transformed.map((turns) => turns[turn]![0]!);
        setChannels(
          base + length,
          ends.map(({ x, y }) => ({ x: index === 0 ? 2 * (x - y) : zero, y: zero })),
        );
      });
    });
  },
});
