/** What a job costs beside a plain launch, how soon it frees the GPU, and what it costs urgent work. */
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { median } from '@lockstep-gpu/benchmarks';
import { startSequence } from '@lockstep-gpu/checkpoint';
import { type Buffer, type Device, openDevice } from '@lockstep-gpu/core';
import { backendNamed } from './backends.ts';
import { type Launch, tightLoop, WORKLOADS, type Workload } from './benchmarks/pausable.ts';
import { markdownTable } from './table.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { backend: { type: 'string', default: 'cuda,opencl,webgpu' } },
});
const filter = new RegExp(positionals[0] ?? '');
const RUNS = 3;
/** Where a stop waits for whole slices, a few are enough. */
const STOPS = { signalled: 21, unsignalled: 3 };
const SAMPLE = 2 ** 20;
const BACKGROUND_JOBS = 16;
const URGENT_KERNELS = 100;

async function time(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** A core that has slept takes longer to wake than the GPU takes to stop. */
async function stayAwake(milliseconds: number): Promise<void> {
  for (const end = performance.now() + milliseconds; performance.now() < end; ) await nextTurn();
}

function runPlainly(device: Device, { launch: { kernel, args, config }, repeat = 1 }: Workload): Promise<void> {
  for (let i = 0; i < repeat; i++) device.launch(kernel, args, config);
  return device.synchronize();
}

const start = (device: Device, { launch, repeat, options }: Workload) =>
  startSequence(device, [launch], { repeat, ...options });

/** Times the work, and reads the middle of its result, which it clears first. */
async function sample({ args }: Launch, run: () => Promise<void>): Promise<{ taken: number; bytes: Uint8Array }> {
  const result = Object.values(args)[0] as Buffer;
  const middle = result.view(result.length >> 1, Math.min((result.length >> 1) + SAMPLE, result.length));
  middle.writeBytes(new Uint8Array(middle.byteLength));
  await result.device.synchronize();
  return { taken: await time(run), bytes: await middle.readBytes() };
}

async function compare(device: Device, name: string, workload: Workload): Promise<string[]> {
  const { kernel, args, config } = workload.launch;
  await device.resources(kernel, args, config);
  const plain = await sample(workload.launch, () => runPlainly(device, workload));

  using job = start(device, { ...workload, repeat: 10_000 });
  const stopAfter = async (wait: () => Promise<unknown>) => {
    const stops: number[] = [];
    for (let stop = 0; stop < STOPS[device.hasConcurrentStreams ? 'signalled' : 'unsignalled']; stop++) {
      job.resume();
      await wait();
      stops.push(await time(() => job.suspend()));
    }
    return `${(median(stops) * 1000).toFixed(0)} µs`;
  };
  const stops = [await stopAfter(() => stayAwake(3)), await stopAfter(() => sleep(3))];

  const asJob: number[] = [];
  let isSame = true;
  for (let run = 0; run < RUNS; run++) {
    const { taken, bytes } = await sample(workload.launch, () => start(device, workload).done);
    asJob.push(taken);
    isSame &&= isDeepStrictEqual(bytes, plain.bytes);
  }
  const [before, after] = [plain.taken, median(asJob)];
  const overhead = `${((after / before - 1) * 100).toFixed(1)}%`;
  const figures = [`${before.toFixed(2)} ms`, `${after.toFixed(2)} ms`, overhead, ...stops];
  return [device.info.backend, name, ...figures, isSame ? 'same' : 'differs'];
}

async function urgentStream(device: Device): Promise<string> {
  const probe = { launch: tightLoop(device, 100_000) };
  await runPlainly(device, probe);
  const urgent = { launch: tightLoop(device, Math.round(500_000 / (await time(() => runPlainly(device, probe))))) };
  const stream = async () => {
    for (let i = 0; i < URGENT_KERNELS; i++) await runPlainly(device, urgent);
  };
  const alone = await time(stream);
  const jobs = Array.from({ length: BACKGROUND_JOBS }, () => start(device, { launch: tightLoop(device, 2 ** 30) }));
  await sleep(150);
  const beside = await time(stream);
  for (const job of jobs) job.cancel();
  const times = `${alone.toFixed(0)} ms alone and ${beside.toFixed(0)} ms beside ${BACKGROUND_JOBS} jobs`;
  return `- ${device.info.backend}: ${URGENT_KERNELS} urgent kernels take ${times}, ${(beside / alone).toFixed(3)} times as long`;
}

const rows: string[][] = [];
const notes: string[] = [];
for (const name of flags.backend.split(',')) {
  await using device = await openDevice(backendNamed(name));
  for (const [work, prepare] of Object.entries(WORKLOADS)) {
    if (!filter.test(work)) continue;
    rows.push(await compare(device, work, prepare(device)));
    console.error(rows.at(-1)!.join('  '));
  }
  if (filter.test('urgent')) notes.push(await urgentStream(device));
  notes.push(`- ${name}: ${device.info.name}, ${device.info.driver}`);
}
console.log(
  markdownTable(['Backend', 'Work', 'Launch', 'Job', 'Overhead', 'Stop, host busy', 'Stop, host idle', 'Result'], rows),
);
console.log(`\n${notes.join('\n')}`);
