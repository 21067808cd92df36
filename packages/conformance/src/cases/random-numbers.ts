/** The counter-based generator gives one stream everywhere. */
import { f32, u32 } from '@lockstep-gpu/compiler';
import { input, kernel, output } from '@lockstep-gpu/core';
import { batchOf, type Case, type Context } from '../case.ts';
import { expectValues } from '../expect.ts';
import { times } from '../values.ts';

/** Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3". */
function philox(words: readonly number[]): number[] {
  let [a, b, c, d, k0, k1] = words.map(BigInt) as [bigint, bigint, bigint, bigint, bigint, bigint];
  const low = (value: bigint) => value & 0xffffffffn;
  for (let round = 0; round < 10; round++) {
    const [p, q] = [a * 0xd2511f53n, c * 0xcd9e8d57n];
    [a, b, c, d] = [(q >> 32n) ^ b ^ k0, low(q), (p >> 32n) ^ d ^ k1, low(p)];
    [k0, k1] = [low(k0 + 0x9e3779b9n), low(k1 + 0xbb67ae85n)];
  }
  return [a, b, c, d].map(Number);
}

/** The authors' test vectors: a counter and a key, and their four words. */
const KNOWN_ANSWERS = [
  { words: [0, 0, 0, 0, 0, 0], answer: [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8] },
  { words: times(6, () => 0xffffffff), answer: [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd] },
  {
    words: [0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0],
    answer: [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1],
  },
];

const draw = kernel({
  name: 'draw',
  params: { blocks: output(u32), integers: output(u32), fractions: output(f32), words: input(u32), seed: u32 },
  body({ blocks, integers, fractions, words, seed }, gpu) {
    const i = gpu.globalId.x;
    gpu.store4(blocks, 4 * i, gpu.philox(gpu.load4(words, 6 * i), [words[6 * i + 4]!, words[6 * i + 5]!]));
    integers[i] = gpu.randomU32(seed, i);
    fractions[i] = gpu.random(seed, i, 7);
  },
});

const COUNT = 100;

const drawn = ({ device, upload, poisoned, shared }: Context) =>
  shared(async (random) => {
    const rows = times(COUNT, (i) => KNOWN_ANSWERS[i]?.words ?? times(6, () => random.u32()));
    const [blocks, integers, fractions] = [poisoned(u32, 4 * COUNT), poisoned(u32, COUNT), poisoned(f32, COUNT)];
    const seed = random.u32();
    device.launch(draw, { blocks, integers, fractions, words: upload(u32, rows.flat()), seed }, { threads: COUNT });
    return {
      rows,
      seed,
      blocks: await blocks.read(),
      integers: await integers.read(),
      fractions: await fractions.read(),
    };
  });

export const randomNumberCases: Case[] = batchOf('random', {
  async 'known-answers'(context) {
    const { blocks } = await drawn(context);
    expectValues(
      'blocks',
      blocks.subarray(0, 12),
      KNOWN_ANSWERS.flatMap(({ answer }) => answer),
    );
  },
  async philox(context) {
    const { blocks, rows } = await drawn(context);
    expectValues('blocks', blocks, rows.flatMap(philox));
  },
  async streams(context) {
    const { integers, fractions, seed } = await drawn(context);
    expectValues(
      'integers',
      integers,
      times(COUNT, (i) => philox([i, 0, 0, 0, seed, 0])[0]),
    );
    expectValues(
      'fractions',
      fractions,
      times(COUNT, (i) => (philox([i, 7, 0, 0, seed, 0])[0]! >>> 8) / 2 ** 24),
    );
  },
});
