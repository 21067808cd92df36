/** Streams, recordings, the pool, transfers between devices, debug mode and the profiler. */
import { f32, i32, i64, u8 } from '@lockstep-gpu/compiler';
import { ArgumentError, BoundsError, inout, input, kernel, openDevice, output } from '@lockstep-gpu/core';
import { type Case, casesOf } from '../case.ts';
import { expectError, expectTrue, expectValue, expectValues } from '../expect.ts';
import { times } from '../values.ts';

const N = 1000;
const ALL = { threads: N };
const ONE = { threads: 1 };
const MULTIPLIER = 31;

/** No two of these commute, so a result shows their order. */
const mix = kernel({
  name: 'mix',
  params: { data: inout(i32), add: i32 },
  uses: () => [MULTIPLIER],
  body({ data, add }, gpu) {
    data[gpu.globalId.x] = data[gpu.globalId.x]! * MULTIPLIER + add;
  },
});
const mixed = (start: number, ...adds: number[]) =>
  adds.reduce((value, add) => (Math.imul(value, MULTIPLIER) + add) | 0, start);

const shift = kernel({
  name: 'shift',
  params: { out: output(i32), from: input(i32), by: i32 },
  body({ out, from, by }, gpu) {
    out[gpu.globalId.x] = from[gpu.globalId.x + by]!;
  },
});

const churn = kernel({
  name: 'churn',
  params: { data: inout(i32), rounds: i32 },
  uses: () => [MULTIPLIER],
  body({ data, rounds }, gpu) {
    let value = data[gpu.globalId.x]!;
    for (let i = 0; i < rounds; i++) value = value * MULTIPLIER + 1;
    data[gpu.globalId.x] = value;
  },
});
const ROUNDS = 2000;
const churned = (start: number) => mixed(start, ...times(ROUNDS, () => 1));

/** Counts its looks at the flag, and gives up after `patience` of them. */
const watch = kernel({
  name: 'watch',
  params: { flag: inout(i32), seen: output(i32), patience: i32 },
  body({ flag, seen, patience }, gpu) {
    let value = 0;
    for (let i = 0; i < patience && value === 0; i++) value = gpu.atomicAdd(flag, 0, 0);
    seen[0] = value;
  },
});

const store = kernel({
  name: 'store',
  params: { wide: output(i64), narrow: output(f32), a: i64, b: f32 },
  body({ wide, narrow, a, b }, gpu) {
    wide[0] = a;
    narrow[0] = b;
    gpu.log(`b is ${b}`);
  },
});

const all = (value: number) => times(N, () => value);

/** Undefined if the backend lacks an optional ability, and says so as documented. */
const unlessRefused = <T>(call: Promise<T>, refusal: RegExp): Promise<T | undefined> =>
  call.catch((error) =>
    error instanceof ArgumentError && refusal.test(error.message) ? undefined : Promise.reject(error),
  );

const streamCases = casesOf('streams', {
  async 'ordered-by-buffers'({ device, keep, random }) {
    const streams = [
      device.defaultStream,
      keep(device.createStream()),
      keep(device.createStream({ priority: 'high' })),
    ];
    const buffers = times(3, () => keep(device.alloc(i32, N)));
    const model = [0, 0, 0];
    const reads: Promise<void>[] = [];
    const pick = () => random.pick([0, 1, 2]);
    for (let step = 0; step < 120; step++) {
      const [stream, to, from] = [streams[pick()]!, pick(), pick()];
      const data = buffers[to]!;
      if (step % 4 === 0) {
        device.launch(churn, { data, rounds: ROUNDS }, { ...ALL, stream });
        model[to] = churned(model[to]!);
      } else if (step % 4 === 1) {
        stream.run(() => data.copyFrom(buffers[from]!));
        model[to] = model[from]!;
      } else if (step % 4 === 2) {
        stream.run(() => device.launch(mix, { data, add: step }, ALL));
        model[to] = mixed(model[to]!, step);
      } else {
        const expected = all(model[to]!);
        reads.push(stream.run(() => data.read()).then((values) => expectValues(`step ${step}`, values, expected)));
      }
    }
    await Promise.all(reads);
  },

  async events({ device, keep }) {
    const [first, second] = [keep(device.createStream()), keep(device.createStream())];
    const data = keep(device.alloc(i32, N));
    device.launch(churn, { data, rounds: ROUNDS }, { ...ALL, stream: first });
    const event = first.mark();
    expectTrue(!event.isDone, 'an event was done before any wait');
    second.wait(event);
    await second.synchronize();
    expectTrue(event.isDone, 'a stream ran ahead of the event that it waits for');
    await event.done;
    first.dispose();
    await expectError(() => device.launch(mix, { data, add: 1 }, { ...ALL, stream: first }), ArgumentError, 'disposed');
    expectValues('data', await data.read(), all(churned(0)));
  },

  async 'failure-crosses-streams'({ device, keep }) {
    const [first, second] = [keep(device.createStream()), keep(device.createStream())];
    const [from, bad, derived, good] = times(4, () => keep(device.alloc(i32, N)));
    device.launch(shift, { out: bad!, from: from!, by: 1 }, { ...ALL, stream: first });
    device.launch(shift, { out: derived!, from: bad!, by: 0 }, { ...ALL, stream: second });
    device.launch(shift, { out: good!, from: from!, by: 0 }, { ...ALL, stream: second });
    await expectError(() => derived!.read(), BoundsError, 'shift');
    expectValues('good', await good!.read(), all(0));
    await expectError(() => device.synchronize(), BoundsError);
    second.run(() => bad!.fill(3));
    expectValues('bad', await first.run(() => bad!.read()), all(3));
  },

  async 'write-now'({ device, keep }) {
    // A CPU driver may have no thread left for the write.
    const isBusyCpu = device.info.type === 'cpu' && device.info.backend !== 'cpu';
    const allowed = !device.hasConcurrentStreams ? [0] : isBusyCpu ? [0, 7] : [7];
    const [flag, seen] = [keep(device.alloc(i32, 1, { live: true })), keep(device.alloc(i32, 1))];
    device.launch(watch, { flag, seen, patience: 1 }, ONE);
    await device.synchronize();
    device.launch(watch, { flag, seen, patience: allowed.includes(0) ? 1000 : 2 ** 23 }, ONE);
    const result = seen.read();
    await new Promise((resolve) => setTimeout(resolve, 2));
    flag.writeNow([7]);
    const [value] = await result;
    expectTrue(allowed.includes(value!), `the earlier launch saw ${value}, not ${allowed.join(' or ')}`);
    device.launch(watch, { flag, seen, patience: 1 }, ONE);
    expectValues('what a later launch saw', await seen.read(), [7]);
    expectValues('flag', await flag.read(), [7]);
  },
});

const recordingCases = casesOf('recordings', {
  async variables({ device, keep }) {
    const data = keep(device.alloc(i32, N));
    const recording = keep(
      device.record({ add: i32 }, ({ add }) => {
        for (let i = 0; i < 6; i++) device.launch(mix, { data, add: i % 2 ? add : i }, ALL);
      }),
    );
    expectValues('data before a replay', await data.read(), all(0));
    const stream = keep(device.createStream());
    const adds = [5, 5, -7, 9, 5];
    for (const [i, add] of adds.entries()) recording.replay({ add }, { stream: i === 3 ? stream : undefined });
    expectValues('data', await data.read(), all(mixed(0, ...adds.flatMap((add) => [0, add, 2, add, 4, add]))));
  },

  async 'temporaries-and-transfers'({ device, keep }) {
    const data = keep(device.alloc(i32, N));
    let result = data;
    const recording = device.record(() => {
      for (let i = 0; i < 3; i++) {
        const temporary = device.alloc(i32, N);
        device.launch(mix, { data: temporary, add: 2 }, ALL);
        data.view(1, 2).copyFrom(temporary.view(0, 1));
        device.launch(mix, { data, add: 1 }, ALL);
        temporary.dispose();
      }
      result = keep(device.alloc(i32, N)).copyFrom(data);
      result.write([8], 2);
    });
    keep(recording);
    expectValues('the result before a replay', await result.read(0, 3), [0, 0, 0]);
    const bystander = keep(device.alloc(i32, N)).fill(4);
    recording.replay();
    recording.replay();
    expectValues('result', await result.read(0, 3), [mixed(0, 1, 1, 1, 1, 1, 1), mixed(2, 1), 8]);
    expectValues('bystander', await bystander.read(), all(4));
  },

  async 'failure-is-exact'({ device, keep }) {
    const [from, out, other] = times(3, () => keep(device.alloc(i32, N)));
    const recording = device.record({ by: i32 }, ({ by }) => {
      for (let i = 0; i < 3; i++) device.launch(mix, { data: other!, add: 1 }, ALL);
      device.launch(shift, { out: out!, from: from!, by }, ALL);
    });
    keep(recording);
    const outcomes = [0, 1, 0].map((by) => {
      recording.replay({ by });
      return out!.read().then(
        () => 'read',
        (error: Error) => error.name,
      );
    });
    expectValues('outcomes', await Promise.all(outcomes), ['read', 'BoundsError', 'read']);
    expectValues('other', await other!.read(), all(mixed(0, ...times(9, () => 1))));
    await expectError(() => device.synchronize(), BoundsError, 'shift', N);
  },

  async 'wide-variables-and-logs'({ device, keep, logs }) {
    const [wide, narrow] = [keep(device.alloc(i64, 1)), keep(device.alloc(f32, 1))];
    const body = device.record({ b: f32, a: i64 }, ({ a, b }) => device.launch(store, { wide, narrow, a, b }, ONE));
    keep(body).replay({ a: 1n, b: 0.5 });
    body.replay({ a: -(2n ** 40n), b: 1.5 });
    expectValues('wide', await wide.read(), [-(2n ** 40n)]);
    expectValues('logs', logs, ['b is 0.5', 'b is 1.5']);
  },
});

const memoryCases = casesOf('memory', {
  async 'reused-memory-is-zeroed'({ device, keep }) {
    const from = keep(device.alloc(i32, N)).fill(6);
    const renew = (options = {}) => {
      device.alloc(i32, N).fill(9).dispose();
      return keep(device.alloc(i32, N, options));
    };
    expectValues('an untouched buffer', await renew({ overwritten: true }).read(), all(0));
    expectValues('a buffer written in part', await renew().write([1]).read(0, 3), [1, 0, 0]);
    const [partly, viewed, wholly] = [renew(), renew({ overwritten: true }), renew({ overwritten: true })];
    device.launch(shift, { out: partly, from, by: 0 }, ONE);
    device.launch(shift, { out: viewed.view(0, 1), from, by: 0 }, ONE);
    device.launch(shift, { out: wholly, from, by: 0 }, ALL);
    expectValues('an output written in part', await partly.read(0, 3), [6, 0, 0]);
    expectValues('a buffer whose view was written', await viewed.read(0, 3), [6, 0, 0]);
    expectValues('an output written whole', await wholly.read(), all(6));
  },

  async 'reuse-waits-for-other-streams'({ device, keep }) {
    const stream = keep(device.createStream());
    const old = device.alloc(i32, N);
    device.launch(churn, { data: old, rounds: 10 * ROUNDS }, { ...ALL, stream });
    old.dispose();
    const fresh = keep(device.upload(i32, all(1)));
    device.trim();
    await device.synchronize();
    expectValues('fresh', await fresh.read(), all(1));
  },

  async pinned({ device, keep }) {
    const [up, down] = [device.allocPinned(i32, N), device.allocPinned(i32, N)];
    up.set(times(N, (i) => i));
    const data = keep(device.alloc(i32, N));
    await data.writeFrom(up.subarray(3), 1);
    up.fill(-1);
    await data.readInto(down.subarray(1));
    expectValues('down', down, [0, 0, ...times(N - 3, (i) => i + 3), 0]);
  },

  async 'large-transfers'({ device, keep }) {
    const words = new Int32Array(9 << 20);
    for (let i = 0; i < words.length; i++) words[i] = Math.imul(i, 0x9e3779b1);
    const bytes = new Uint8Array(words.buffer, 1);
    const data = keep(device.upload(u8, bytes));
    const reading = data.read(3);
    data.fill(0);
    const read = await reading;
    let same = 0;
    while (same < read.length && read[same] === bytes[same + 3]) same++;
    expectValue('the number of bytes that came back', same, bytes.length - 3);
  },

  async 'between-devices'({ backend, device, keep, open }) {
    const other = await open(backend);
    const [from, bad] = [keep(device.upload(i32, all(2))), keep(device.alloc(i32, N))];
    const copy = await other.alloc(i32, N).transferFrom(from);
    expectValues('copy', await copy.read(), all(2));
    device.launch(shift, { out: bad, from, by: 1 }, ALL);
    await expectError(() => copy.transferFrom(bad), BoundsError);
    await expectError(() => copy.read(), BoundsError);
    await expectError(() => device.synchronize(), BoundsError);
  },

  async interop({ device, keep }) {
    const data = keep(device.upload(i32, all(1)));
    await expectError(() => device.wrap(i32, 'memory', N), ArgumentError);
    const exposure = await unlessRefused(data.expose(), /does not share memory/);
    if (!exposure) return expectValues('data after the refusals', await data.read(), all(1));
    const alias = device.wrap(i32, exposure.handle, N);
    device.launch(mix, { data: alias, add: 2 }, ALL);
    await alias.expose();
    alias.dispose();
    expectValues('data', await data.read(), all(mixed(1, 2)));
  },
});

const toolCases = casesOf('tools', {
  async 'debug-mode'({ backend, device: { info } }) {
    const device = await openDevice(backend, { device: info.index, debug: true });
    const [from, out] = [device.alloc(i32, N), device.alloc(i32, N)];
    const guilty = { culprit: () => device.launch(shift, { out, from, by: 1 }, ALL) };
    try {
      device.launch(shift, { out, from, by: 0 }, ALL);
      guilty.culprit();
      await device.synchronize();
      expectTrue(false, 'nothing failed');
    } catch (error) {
      if (!(error instanceof BoundsError)) throw error;
      expectTrue(error.stack?.includes('culprit'), `the stack does not lead to the launch: ${error.stack}`);
      await expectError(() => out.read(), BoundsError);
    } finally {
      await device.close();
    }
  },

  async profiler({ device, keep }) {
    const data = keep(device.alloc(i32, N));
    const stream = keep(device.createStream({ name: 'side' }));
    const work = () => {
      device.launch(churn, { data, rounds: 20 * ROUNDS }, ALL);
      for (let i = 0; i < 3; i++) device.launch(churn, { data, rounds: 0 }, { ...ALL, stream });
      device.launch(mix, { data, add: 1 }, ALL);
      return data.read();
    };
    const before = await work();
    const profile = await unlessRefused(device.profile(work), /no timestamps/);
    if (!profile) return expectValues('data after the refusal', await data.read(), [...before]);
    expectValues('rows', profile.rows.map(({ name, calls }) => `${name} ${calls}`).sort(), [
      'churn 4',
      'mix 1',
      'read 1',
    ]);
    const { commands } = profile;
    expectTrue(commands[0]!.duration > 0, 'the longest kernel took no time');
    const starts = commands.map(({ start }) => start);
    expectTrue(
      starts.every((start, i) => start >= (starts[i - 1] ?? 0)),
      `dependent commands start at ${starts}`,
    );
    const slices = JSON.parse(profile.trace()).traceEvents.filter(({ ph }: { ph: string }) => ph === 'X');
    expectValue('the number of slices', slices.length, commands.length);
  },
});

export const runtimeCases: Case[] = [...streamCases, ...recordingCases, ...memoryCases, ...toolCases];
