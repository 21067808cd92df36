/** What the runtime itself costs: `node runtime.js [launches,transfers,memory] --backend a,b [--scale 0.1]`. */
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { median } from '@lockstep-gpu/benchmarks';
import { type Device, f32, inout, input, kernel, openDevice, output, u32 } from '@lockstep-gpu/core';
import { backendNamed } from './backends.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { backend: { type: 'string', default: 'cuda,opencl,webgpu' }, scale: { type: 'string', default: '1' } },
});
const scaled = (count: number) => Math.ceil(count * Number(flags.scale));
const THREADS = { threads: 256 };
const MIB = 2 ** 20;

/** Its checks follow from the launch's arguments, so core proves them and the device reports nothing. */
const add = kernel({
  name: 'add',
  params: { data: inout(f32), amount: f32 },
  body({ data, amount }, gpu) {
    data[gpu.globalId.x]! += amount;
  },
});

/** Its index is checked on the device, so every wait also fetches a report. */
const gather = kernel({
  name: 'gather',
  params: { out: output(f32), from: input(f32), at: input(u32) },
  body({ out, from, at }, gpu) {
    out[gpu.globalId.x] = from[at[gpu.globalId.x]!]!;
  },
});

type Report = (what: string, figure: number, unit: string) => void;

/** In milliseconds, after one run to warm up. */
async function medianTime(runs: number, run: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let i = 0; i <= runs; i++) {
    const start = performance.now();
    await run();
    times.push(performance.now() - start);
  }
  return median(times.slice(1));
}

function repeat(count: number, action: (i: number) => void): void {
  for (let i = 0; i < count; i++) action(i);
}

async function launches(device: Device, report: Report): Promise<void> {
  const [data, from, at] = [device.alloc(f32, 256), device.alloc(f32, 256), device.alloc(u32, 256)];
  /** Microseconds for each of `count` calls, with the wait for the last. */
  const each = async (count: number, action: (i: number) => void) => {
    const run = () => {
      repeat(count, action);
      return device.synchronize();
    };
    return (1000 * (await medianTime(5, run))) / count;
  };
  const kinds = {
    'checks proved': () => device.launch(add, { data, amount: 1 }, THREADS),
    'checks on the device': () => device.launch(gather, { out: data, from, at }, THREADS),
  };
  for (const [kind, launch] of Object.entries(kinds)) {
    report(`launch, ${kind}`, await each(scaled(10_000), launch), 'µs');
    const roundTrip = () => {
      launch();
      return device.synchronize();
    };
    report(
      `launch and await, ${kind}`,
      1000 * (await medianTime(device.info.backend === 'webgpu' ? 300 : scaled(10_000), roundTrip)),
      'µs',
    );
    const recording = device.record(() => repeat(1000, launch));
    report(`replayed launch, ${kind}`, (await each(scaled(10), () => recording.replay())) / 1000, 'µs');
  }
  for (const every of [100, 1]) {
    const recording = device.record({ amount: f32 }, ({ amount }) =>
      repeat(1000, (i) => device.launch(add, { data, amount: i % every ? 1 : amount }, THREADS)),
    );
    const time = await each(scaled(10), (amount) => recording.replay({ amount }));
    report(`replayed launch, 1 in ${every} with a changed variable`, time / 1000, 'µs');
  }
  report('alloc and dispose, 1 MiB', await each(scaled(20_000), () => device.alloc(f32, MIB / 4).dispose()), 'µs');
  const withTemporary = () => {
    const out = device.alloc(f32, 256, { overwritten: true });
    device.launch(gather, { out, from, at }, THREADS);
    out.dispose();
  };
  report('alloc, launch and dispose', await each(scaled(10_000), withTemporary), 'µs');
}

/** One `writeBuffer`, and one copy to a buffer that is then mapped. */
async function bareWebGpu(gpu: GPUDevice, host: Uint32Array<ArrayBuffer>): Promise<{ up: number; down: number }> {
  const [MAP_READ, COPY_SRC, COPY_DST] = [1, 4, 8];
  const size = host.byteLength;
  const buffer = gpu.createBuffer({ size, usage: COPY_SRC | COPY_DST });
  const staging = gpu.createBuffer({ size, usage: MAP_READ | COPY_DST });
  const up = await medianTime(1, () => {
    gpu.queue.writeBuffer(buffer, 0, host);
    gpu.queue.submit([]);
    return gpu.queue.onSubmittedWorkDone();
  });
  const down = await medianTime(1, async () => {
    const encoder = gpu.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, 0, staging, 0, size);
    gpu.queue.submit([encoder.finish()]);
    await staging.mapAsync(MAP_READ);
    host.set(new Uint32Array(staging.getMappedRange()));
    staging.unmap();
  });
  for (const each of [buffer, staging]) each.destroy();
  return { up: size / up / 1e6, down: size / down / 1e6 };
}

async function transfers(device: Device, report: Report): Promise<void> {
  const { backend, limits } = device.info;
  const length = Math.min(scaled(1024) * MIB, limits.maxBufferBytes) / 4;
  const buffer = device.alloc(u32, length);
  const ordinary = new Uint32Array(length);
  const hosts = { ordinary, ...(backend === 'cuda' && { pinned: device.allocPinned(u32, length) }) };
  for (const [kind, host] of Object.entries(hosts)) {
    const speed = async (move: () => unknown) => host.byteLength / (await medianTime(3, move)) / 1e6;
    host.fill(7);
    report(`up, ${kind} array`, await speed(() => buffer.writeFrom(host)), 'GB/s');
    host.fill(0);
    report(`down, ${kind} array`, await speed(() => buffer.readInto(host)), 'GB/s');
    for (let i = length - 1; i >= 0; i -= 1021) if (host[i] !== 7) throw new Error(`element ${i} came back wrong`);
  }
  if (backend === 'cpu') return;
  const script = fileURLToPath(new URL('../bare-transfers.py', import.meta.url));
  const bare =
    backend === 'webgpu'
      ? await bareWebGpu(device.handle as GPUDevice, ordinary)
      : JSON.parse(execFileSync('python3', [script, backend, String(length * 4)], { encoding: 'utf8' }));
  report('up, bare API', bare.up, 'GB/s');
  report('down, bare API', bare.down, 'GB/s');
}

/** The growth of the process and of the pool over the last four fifths of a long run. */
async function memory(device: Device, report: Report): Promise<void> {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const [from, at] = [device.alloc(f32, 256), device.alloc(u32, 256)];
  const growth = async (what: string, fifth: () => Promise<void>) => {
    const use = async () => {
      await fifth();
      collect();
      return [process.memoryUsage().rss, device.memory.usedBytes + device.memory.pooledBytes] as const;
    };
    const first = await use();
    let last = first;
    for (let i = 0; i < 4; i++) last = await use();
    report(`${what}: host growth`, (last[0] - first[0]) / MIB, 'MiB');
    report(`${what}: device growth`, (last[1] - first[1]) / MIB, 'MiB');
  };
  const out = device.alloc(f32, 256);
  await growth(`${scaled(1e6)} launches`, () => {
    repeat(scaled(1e6) / 5, () => device.launch(gather, { out, from, at }, THREADS));
    return device.synchronize();
  });
  await growth(`${scaled(1e5)} rounds of alloc, launch, read, dispose`, async () => {
    for (let i = 0; i < scaled(1e5) / 5; i++) {
      const result = device.alloc(f32, 256 + (i % 4096));
      device.launch(gather, { out: result, from, at }, THREADS);
      await result.read(0, 256);
      result.dispose();
    }
  });
}

for (const name of flags.backend.split(',')) {
  const device = await openDevice(backendNamed(name));
  console.log(`${name}: ${device.info.name}`);
  const report: Report = (what, figure, unit) =>
    console.log(`${figure.toFixed(2).padStart(10)} ${unit.padEnd(5)}${what}`);
  for (const part of [launches, transfers, memory]) {
    if (positionals[0]?.split(',').includes(part.name) ?? true) await part(device, report);
  }
  await device.close();
}
