/** The launch that counts a function's results, and the choice of its tally. */
import { type Buffer, i32, inout, type Kernel, kernel, type Params, type Target } from '@lockstep-gpu/core';
import { tileOf } from '../group/tile.ts';
import { isSerial, specialize } from '../specialize.ts';
import { answered, type BoundMapping, hasTables, type Mapping, mappedSource, mappingParams } from './lambda.ts';
import { cachingTally, directTally, OVERFLOW_WORDS, packedTally, sharedTally } from './tallies.ts';

/** The function gives a bin, which may be out of range; or with `several`, an array of bins that are all in range. */
type Results = 'one' | 'several';

/** A tally, with its words of shared memory, and the bits that it has there for a bin. */
type Counting = readonly [kind: 'direct' | 'caching' | 'shared', words: number, bits: number];

/** Many groups may each count this many bins. With more, a few large groups leave less to add up at the end. */
const FEW_BINS = 2048;
/** A job needs some shared memory too. */
const SPARE_WORDS = 64;
const MOST_CACHE_WORDS = 2 ** 14;
/** Each slice of the bins reads all the input. */
const MOST_SLICES = 4;
/** With fewer items for each bin, adding up the groups' counts would cost more than they save. */
const LEAST_ITEMS_PER_BIN = 16;

function countingFor(target: Target, bins: number, items: number): Counting {
  if (bins <= FEW_BINS) return ['shared', FEW_BINS, 32];
  if (isSerial(target)) return ['direct', 0, 32];
  const most = (target.limits.maxSharedBytes >> 2) - OVERFLOW_WORDS - SPARE_WORDS;
  if (bins > 4 * most * MOST_SLICES || items < LEAST_ITEMS_PER_BIN * bins) {
    return ['caching', Math.min(2 ** Math.floor(Math.log2(most)), MOST_CACHE_WORDS), 32];
  }
  const bits = bins <= most ? 32 : bins <= 2 * most ? 16 : 8;
  return ['shared', Math.min(2 ** Math.ceil(Math.log2((bins * bits) / 32)), most), bits];
}

const countKernel = specialize((checked, mapping: Mapping, results: Results, ...[kind, words, bits]: Counting) => {
  const sourceOf = mappedSource<number | number[]>(mapping);
  const inShared = bits === 32 ? sharedTally(words) : packedTally(words, bits);
  const tally = { direct: directTally, caching: cachingTally(words), shared: inShared }[kind];
  const counter = kernel({
    name: 'histogram',
    params: { $counts: inout(i32), $bins: i32, $clears: i32, ...mappingParams(mapping) },
    launchBox: ({ limits }) => ({
      default: { nt: 256, vt: mapping.types.length > 1 ? 8 : 16, groups: words > FEW_BINS ? 256 : 1024 },
      nvidia: words > FEW_BINS ? { nt: Math.min(1024, limits.maxGroupThreads), vt: 8, groups: 128 } : {},
      javascript: { nt: 64, groups: 1 },
    }),
    checked: checked || hasTables(mapping),
    uses: () => [sourceOf, answered, results, tally, tileOf],
    body(args, gpu, { nt, vt }) {
      const { $counts, $bins } = args;
      const source = sourceOf(args);
      const thread = gpu.localId.x;
      if (args.$clears !== 0) {
        for (let bin = thread; bin < $bins; bin += nt) $counts[bin] = 0;
        gpu.barrier();
      }
      const { add, flush } = tally($counts, $bins);
      const count = (found: number | number[]) => {
        if (results === 'several') for (const bin of found as number[]) add(bin);
        else if (answered(found as number) >= 0 && (found as number) < $bins && !Number.isNaN(found)) {
          add(gpu.i32(found as number));
        }
      };
      for (let index = gpu.groupId.y; index < Math.ceil(source.length / (nt * vt)); index += gpu.groupCount.y) {
        const tile = tileOf(source.length, vt, index);
        if (tile.count === nt * vt) {
          const quads = gpu.unroll(vt / 4).map((step) => source.four(tile.start + (step * nt + thread) * 4));
          for (const quad of quads) for (const found of quad) count(found);
        } else {
          for (let i = thread; i < tile.count; i += nt) count(source.one(tile.start + i));
        }
      }
      flush();
    },
  });
  return counter as Kernel<Params, { groups: number }>;
});

/** Up to this many bins, a group that is alone clears them sooner than a command of its own would. */
const MOST_BINS_TO_CLEAR = 2 ** 16;

/** Adds to the first `$bins` elements of `$counts`, or fills a buffer of them that `isUnwritten`. */
export function countBins(
  { mapping, inputs, argumentsWith }: BoundMapping,
  results: Results,
  $counts: Buffer,
  $bins: number,
  isUnwritten = false,
): void {
  const { device, length } = inputs[0]!;
  const [kind, words, bits] = countingFor(device.info, $bins, length);
  const counter = countKernel(mapping, results, kind, words, bits);
  const { nt, vt, groups } = counter.boxFor(device.info);
  const slices = bits < 32 ? Math.ceil(($bins * bits) / (32 * words)) : 1;
  const shares = Math.min(Math.floor(groups / slices), Math.ceil(length / (nt * vt)));
  const $clears = Number(isUnwritten && slices * shares === 1 && $bins <= MOST_BINS_TO_CLEAR && !isSerial(device.info));
  if (isUnwritten && !$clears) $counts.fill(0);
  device.launch(counter, argumentsWith({ $counts, $bins, $clears }), { groups: [slices, shares, 1] });
}
