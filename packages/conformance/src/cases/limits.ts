/** Each limit that a device states holds, and going past it, or passing a wrong argument, is an error that says so. */
import { f32, f64, i32, u8, vec4 } from '@lockstep-gpu/compiler';
import {
  ArgumentError,
  DeviceLostError,
  DriverError,
  input,
  kernel,
  LimitError,
  OutOfMemoryError,
  output,
} from '@lockstep-gpu/core';
import { type Case, casesOf } from '../case.ts';
import { expectError, expectTrue, expectValues } from '../expect.ts';
import { poisonOf, sumOf, times } from '../values.ts';
import { withLimits, wrapBackend } from '../wrap-backend.ts';

const offset = kernel({
  name: 'offset',
  params: { out: output(f32), values: input(f32), amount: f32 },
  body({ out, values, amount }, gpu) {
    out[gpu.globalId.x] = values[gpu.globalId.x]! + amount;
  },
});

/** Fills a shared or local array, and reads its far end back. */
const hoard = (space: 'shared' | 'local', length: number) =>
  kernel({
    name: 'hoard',
    params: { out: output(i32), last: i32 },
    groupSize: 1,
    checked: false,
    uses: () => [space, length],
    body({ out, last }, gpu) {
      const cells = space === 'shared' ? gpu.shared(gpu.i32, length) : gpu.local(gpu.i32, length);
      for (let i = 0; i <= last; i++) cells[i] = 3 * i;
      out[0] = cells[last]! + cells[last >> 1]!;
    },
  });

function sumInputs(count: number) {
  const names = times(count, (i) => `input${i}`);
  const params = Object.fromEntries(names.map((name) => [name, input(i32)]));
  const sum = kernel({
    name: 'sumInputs',
    params: { ...params, out: output(i32) } as Record<string, ReturnType<typeof output<typeof i32>>>,
    uses: () => [names],
    body(buffers, gpu) {
      let total = 0;
      for (const name of names) total += buffers[name]![0]!;
      // No proof can remove this check, so the kernel always has a report buffer.
      gpu.assert(total >= 0);
      buffers.out![0] = total;
    },
  });
  return { sum, names };
}

export const limitCases: Case[] = [
  ...casesOf('limits', {
    async 'shared-memory'({ device, poisoned }) {
      const { maxSharedBytes } = device.info.limits;
      const [out, length] = [poisoned(i32, 1), Math.floor(maxSharedBytes / 16) * 4];
      const launch = (size: number) => device.launch(hoard('shared', size), { out, last: size - 1 }, { groups: 1 });
      await expectError(() => launch(length + 4), LimitError, 'maxSharedBytes', maxSharedBytes, 4 * length + 16);
      launch(length);
      expectValues('out', await out.read(), [3 * (length - 1) + 3 * ((length - 1) >> 1)]);
    },

    async 'local-memory'({ device, poisoned }) {
      const { maxLocalBytes } = device.info.limits;
      const launch = () =>
        device.launch(hoard('local', maxLocalBytes), { out: poisoned(i32, 1), last: 0 }, { groups: 1 });
      await expectError(launch, LimitError, 'maxLocalBytes', maxLocalBytes);
    },

    async buffers({ backend, device: real, open }) {
      // Past some dozens of buffers, the limit on argument words comes first.
      const maxBuffers = Math.min(real.info.limits.maxBuffers, 32);
      const device = await open(withLimits(backend, { maxBuffers }));
      const out = device.upload(i32, [poisonOf(i32)]);
      const launch = (inputs: number) => {
        const { sum, names } = sumInputs(inputs);
        const args = Object.fromEntries(names.map((name, i) => [name, device.upload(i32, [i * i])]));
        device.launch(sum, { ...args, out }, { threads: 1 });
      };
      // The output and the kernel's report buffer make up the rest.
      const most = maxBuffers - 2;
      await expectError(() => launch(most + 1), LimitError, 'maxBuffers', maxBuffers);
      launch(most);
      expectValues('out', await out.read(), [sumOf(times(most, (i) => i * i))]);
    },

    async 'out-of-memory'({ backend, open }) {
      // Filling a real device would starve everything else on the machine, so one request is made past any device.
      // One of the sizes that the pool rounds to.
      const MARKED = 5120;
      const greedy = wrapBackend(backend, {
        device: (device) => ({ allocate: (bytes) => device.allocate(bytes === MARKED ? 2 ** 46 : bytes) }),
      });
      const device = await open(greedy);
      const earlier = device.upload(i32, [1, 2, 3]);
      const refusal = await (async () => device.alloc(u8, MARKED).read())().catch((error) => error);
      // A driver may refuse the size before it looks for the memory.
      const isRefusal = refusal instanceof OutOfMemoryError || refusal instanceof DriverError;
      expectTrue(isRefusal, `a request for 64 TiB gave ${refusal instanceof Error ? refusal : 'no error'}`);
      expectValues('an earlier buffer', await earlier.read(), [1, 2, 3]);
      expectValues('a later buffer', await device.upload(i32, [4, 5]).read(), [4, 5]);
    },
  }),

  ...casesOf('arguments', {
    async 'missing-or-wrong-type'({ device, poisoned }) {
      const [out, values] = [poisoned(f32, 1), poisoned(f32, 1)];
      const launch = (args: object) => () => device.launch(offset, args as never, { threads: 1 });
      await expectError(launch({ out, values }), ArgumentError, 'offset', 'amount');
      await expectError(launch({ out, values: poisoned(f64, 1), amount: 1 }), ArgumentError, 'values', 'f64');
    },
    async disposed({ device, poisoned }) {
      const [out, values] = [poisoned(f32, 1), poisoned(f32, 1)];
      const view = values.view(0);
      values.dispose();
      await expectError(
        () => device.launch(offset, { out, values: view, amount: 1 }, { threads: 1 }),
        ArgumentError,
        'values',
        'disposed',
      );
      await expectError(() => values.read(), ArgumentError, 'disposed');
    },
    async 'other-or-closed-device'({ backend, device, open, poisoned }) {
      const other = await open(backend);
      const values = other.upload(f32, [1]);
      const launch = () => device.launch(offset, { out: poisoned(f32, 1), values, amount: 1 }, { threads: 1 });
      await expectError(launch, ArgumentError, 'values', 'another device');
      const pending = values.read();
      await other.close();
      expectValues('a read begun before close()', await pending, [1]);
      await expectError(() => values.read(), DeviceLostError);
    },
  }),

  ...casesOf('faults', {
    async 'group-over-the-limit'({ device, poisoned }) {
      const { maxGroupThreads } = device.info.limits;
      const groupSize = Math.max(2048, 2 * maxGroupThreads);
      const args = { out: poisoned(f32, 1), values: poisoned(f32, 1), amount: 1 };
      const launch = () => device.launch(offset, args, { threads: 1, groupSize });
      await expectError(launch, LimitError, 'maxGroupThreads', maxGroupThreads, groupSize);
    },
    async 'buffer-over-the-limit'({ device }) {
      const { maxBufferBytes } = device.info.limits;
      const type = vec4(f64);
      const length = Math.floor(maxBufferBytes / type.size) + 1;
      await expectError(
        () => device.alloc(type, length),
        LimitError,
        'maxBufferBytes',
        maxBufferBytes,
        length * type.size,
      );
    },
    async 'wrong-host-value'({ device, poisoned }) {
      const [out, values] = [poisoned(f32, 1), poisoned(f32, 1)];
      const launch = (args: object) => () => device.launch(offset, args as never, { threads: 1 });
      await expectError(launch({ out, values, amount: '1' }), ArgumentError, 'amount');
      await expectError(launch({ out, values: new Float64Array(1), amount: 1 }), ArgumentError, 'values');
      await expectError(() => out.write(new Float64Array(1) as never), ArgumentError, 'Float64Array');
    },
  }),
];
