/** Transfers, views, copies and fills, at every offset and length that a word-based device finds awkward. */
import {
  type DataType,
  f16,
  f32,
  f64,
  i16,
  i32,
  i64,
  SCALAR_TYPES,
  struct,
  u8,
  u16,
  vec3,
} from '@lockstep-gpu/compiler';
import { kernel, output } from '@lockstep-gpu/core';
import { type Case, casesOf } from '../case.ts';
import { expectTrue, expectValues } from '../expect.ts';
import { edgesOf, elementsOf, poisonOf, randomValues, times } from '../values.ts';
import { wrapBackend } from '../wrap-backend.ts';

const count = kernel({
  name: 'count',
  params: { out: output(i32), from: i32 },
  body({ out, from }, gpu) {
    out[gpu.globalId.x] = from + gpu.globalId.x;
  },
});

/** Starts and lengths in bytes, around the edges of words and of 16-byte blocks. */
const RANGES = [0, 1, 2, 3, 4, 15, 17].flatMap((start) =>
  [0, 1, 2, 3, 5, 16, 38].map((length) => [start, length] as const),
);
const SIZE = 61;

export const bufferCases: Case[] = [
  ...casesOf('buffers', {
    async 'round-trip'({ upload }) {
      for (const type of Object.values(SCALAR_TYPES)) {
        const values = edgesOf(type.name);
        expectValues(type.name, await upload(type, values).read(), values);
      }
    },

    async empty({ device, keep, upload }) {
      const [nothing, some] = [keep(device.alloc(f32, 0)), upload(f32, [1, 2, 3])];
      nothing.write([]).fill(1).copyFrom(some.view(2, 2));
      expectValues('an empty buffer', await nothing.read(), []);
      expectValues('its neighbour', await some.read(), [1, 2, 3]);
    },

    async 'zeroed-after-reuse'({ device, keep, poisoned }) {
      for (const length of [1, 7, 4099]) {
        poisoned(u8, length).dispose();
        await device.synchronize();
        expectValues(`${length} new bytes`, await keep(device.alloc(u8, length)).read(), new Uint8Array(length));
      }
    },

    async 'partial-read'({ random, upload }) {
      const values = randomValues(u8, SIZE, random);
      const buffer = upload(u8, values);
      for (const [start, length] of RANGES) {
        const [end, expected] = [start + length, values.slice(start, start + length)];
        expectValues(`read(${start}, ${end})`, await buffer.read(start, end), expected);
        expectValues(`a view of a view from ${start}`, await buffer.view(start).view(0, length).readBytes(), expected);
      }
    },

    async 'partial-write'({ random, upload }) {
      const model = Uint8Array.from(randomValues(u8, SIZE, random));
      const buffer = upload(u8, model);
      for (const [start, length] of RANGES) {
        const values = Uint8Array.from(randomValues(u8, length + 1, random)).subarray(1);
        buffer.write(values, start);
        model.set(values, start);
        expectValues(`after writing ${length} bytes at ${start}, the buffer`, await buffer.read(), model);
      }
    },

    async copy({ random, upload }) {
      const [model, source] = times(2, () => Uint8Array.from(randomValues(u8, SIZE, random))) as [
        Uint8Array,
        Uint8Array,
      ];
      const [buffer, other] = [upload(u8, model), upload(u8, source)];
      for (const [start, length] of RANGES) {
        const from = random.integer(0, SIZE - length);
        buffer.view(start, start + length).copyFrom(other.view(from, from + length));
        model.set(source.subarray(from, from + length), start);
        expectValues(`after copying ${length} bytes from ${from} to ${start}, the buffer`, await buffer.read(), model);
      }
    },

    async 'copy-within'({ random, upload }) {
      for (const [start, length] of RANGES) {
        const model = Uint8Array.from(randomValues(u8, SIZE, random));
        const [buffer, from] = [upload(u8, model), random.integer(0, SIZE - length)];
        buffer.view(start, start + length).copyFrom(buffer.view(from, from + length));
        model.copyWithin(start, from, from + length);
        expectValues(`after moving ${length} bytes from ${from} to ${start}, the buffer`, await buffer.read(), model);
      }
    },

    async 'fill-bytes'({ poisoned }) {
      for (const [index, [start, length]] of RANGES.entries()) {
        for (const value of [0, index + 1]) {
          const buffer = poisoned(u8, SIZE);
          buffer.view(start, start + length).fill(value);
          const expected = new Uint8Array(SIZE).fill(poisonOf(u8)).fill(value, start, start + length);
          expectValues(`after filling ${length} bytes at ${start}, the buffer`, await buffer.read(), expected);
        }
      }
    },

    async 'fill-types'({ random, poisoned }) {
      const types: DataType[] = [f16, i16, f32, f64, i64, vec3(f32), struct({ a: u8, b: f64, c: i16 })];
      for (const type of types) {
        const [buffer, [value]] = [poisoned(type, 1003), randomValues(type, 1, random)];
        buffer.view(1, 1002).fill(value!);
        const expected = times(1003, (i) => (i % 1002 ? value : poisonOf(type)));
        expectValues(type.name, await elementsOf(buffer), expected);
      }
    },

    async large({ upload }) {
      const values = new Int32Array(5_000_011).map((_, i) => Math.imul(i, 0x9e3779b1));
      expectValues('the buffer', await upload(i32, values).read(), values);
    },

    async 'host-array-changed-at-once'({ upload }) {
      const [plain, shared] = [
        Int32Array.of(1, 2, 3),
        new Int32Array(new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(20), 4, 3),
      ];
      shared.set([4, 5, 6]);
      const [first, second] = [upload(i32, plain), upload(i32, shared)];
      structuredClone(plain, { transfer: [plain.buffer] });
      shared.fill(0);
      expectValues('the values', [...(await first.read()), ...(await second.read())], [1, 2, 3, 4, 5, 6]);
    },

    async 'commands-in-order'({ device, poisoned }) {
      const [buffer, copy] = [poisoned(i32, 3), poisoned(i32, 3)];
      const reads = times(50, (round) => {
        device.launch(count, { out: buffer, from: round }, { threads: 3 });
        buffer.write([-round - 1], 1);
        return copy.copyFrom(buffer).read();
      });
      buffer.dispose();
      expectValues(
        'the reads',
        await Promise.all(reads),
        times(50, (round) => [round, -round - 1, round + 2]),
      );
    },
  }),

  ...casesOf('faults', {
    async 'odd-byte-size'({ upload }) {
      const values = [1, 65535, 3, 40000, 5];
      expectValues('five u16', await upload(u16, values).read(), values);
    },

    async leaks({ backend, open }) {
      let held = 0;
      const counting = wrapBackend(backend, {
        device: (device) => ({
          allocate(byteLength) {
            held++;
            return device.allocate(byteLength);
          },
          free(allocation) {
            held--;
            device.free(allocation);
          },
        }),
      });
      const device = await open(counting);
      const heldAfter = async (rounds: number) => {
        for (let from = 0; from < rounds; from++) {
          const out = device.alloc(i32, 2);
          device.launch(count, { out, from }, { threads: 2 });
          expectValues(`round ${from}'s result`, await out.read(), [from, from + 1]);
          out.dispose();
        }
        return held;
      };
      const [early, late] = [await heldAfter(20), await heldAfter(200)];
      expectTrue(late <= early, `the device holds ${early} allocations after 20 rounds, and ${late} after 200 more`);
    },
  }),
];
