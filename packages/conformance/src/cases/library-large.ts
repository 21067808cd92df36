/** The library on the largest buffers. Devices without the memory for them run the same checks on small ones. */
import { type Buffer, type Device, i32, u8, u32 } from '@lockstep-gpu/core';
import { compact, map, mapReduce, scan, sort, sum } from '@lockstep-gpu/kernels';
import { type Case, casesOf, thorough } from '../case.ts';
import { expectValues } from '../expect.ts';
import { times } from '../values.ts';

const lengthOn = ({ info }: Device, large: number) =>
  info.type === 'gpu' && info.limits.maxBufferBytes > 2 ** 33 && (info.memoryBytes ?? 0) > 2 ** 35 ? large : 30_011;

/** Compares stretches at both ends, in the middle and, in a buffer that long, across element 2^30. */
async function expectSamples(what: string, buffer: Buffer, end: number, expected: (index: number) => number) {
  for (const start of [0, end >> 1, Math.min(2 ** 30 - 50, end - 100), end - 100]) {
    const wanted = times(100, (i) => expected(start + i));
    expectValues((i) => `${what}[${start + i}]`, await buffer.read(start, start + 100), wanted);
  }
}

/** The sum of the integers below `end`, modulo 2^32. */
const triangle = (end: number) => Number(((BigInt(end) * BigInt(end - 1)) / 2n) % 2n ** 32n);

export const libraryLargeCases: readonly Case[] = thorough(
  casesOf('library/scan', {
    async 'over-4-GiB'({ device, keep }) {
      const length = lengthOn(device, 1_200_000_007);
      const [items, out] = [keep(device.alloc(u32, length)), keep(device.alloc(u32, length))];
      map(items, (_, i) => i, { out: items });
      expectValues('the sum', await keep(sum(items)).read(), [triangle(length)]);
      await expectSamples('the sums', scan(items, { out }), length, triangle);

      const kept = length - Math.ceil(length / 64);
      expectValues('the count', await keep(compact(items, (x) => x % 64 !== 0, { out }).count).read(), [kept]);
      await expectSamples('what was kept', out, kept, (i) => i + Math.floor(i / 63) + 1);

      sort(items, { descending: true });
      const misplaced = mapReduce(items, (x, i, { last }) => x !== last - i, {
        params: { last: i32 },
        args: { last: length - 1 },
      });
      expectValues('the number of misplaced keys', await keep(misplaced).read(), [0]);
    },
    async 'longest-buffer'({ device, keep }) {
      const length = lengthOn(device, 2 ** 31 - 1);
      const [items, out] = [keep(device.alloc(u8, length).fill(1)), keep(device.alloc(u8, length))];
      expectValues('the sum', await keep(sum(items)).read(), [length % 256]);
      await expectSamples('the sums', scan(items, { out }), length, (i) => i % 256);
      expectValues('the count', await keep(compact(items, (x) => x > 0, { out }).count).read(), [length]);
      sort(out.write([7]));
      await expectSamples('the keys', out, length, (i) => (i === length - 1 ? 7 : 1));
    },
  }),
);
