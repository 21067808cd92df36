/** Ways for a process to end. Run as `scenarios.ts <backend> <scenario>`; prints what it saw. */
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { addKernel, at, buffer, buildKernel, i32, slowKernel, whole, wordsWith } from './kernels.ts';

const [name, scenario] = isMainThread ? process.argv.slice(2) : workerData;
const backend = (await import(`../../${name}/src/index.ts`))[name];

async function openWithBuffer() {
  const device = await backend.open((await backend.devices())[0]);
  const data = whole(device.allocate(256));
  const launch = (program, parameter: number) => device.launch(program, [data], wordsWith(parameter), [1, 1, 1], 0);
  return { device, data, launch };
}

/** Minutes of work, with more behind it than a driver's own queue holds. */
async function openBusy() {
  const { device, launch } = await openWithBuffer();
  const slow = device.compile(slowKernel);
  launch(slow, 1);
  await device.finish();
  for (let i = 0; i < 5000; i++) launch(slow, 2 ** 32 - 1);
  return device;
}

function startWorker(workerScenario: string) {
  const source = `import('tsx/esm/api').then((tsx) => (tsx.register(), import(${JSON.stringify(import.meta.url)})))`;
  return new Worker(source, { eval: true, workerData: [name, workerScenario] });
}

const scenarios = {
  async idle() {
    const { device } = await openWithBuffer();
    await device.finish();
  },
  async workNeverAwaited() {
    await openBusy();
  },
  async exitWhileWaiting() {
    (await openBusy()).finish();
    await setTimeout(20);
    process.exit(7);
  },
  async exitWhileCompiling() {
    const { device, launch } = await openWithBuffer();
    for (let i = 0; i < 20; i++) {
      const unique = i32(Math.random() * 2 ** 31);
      launch(device.compile(buildKernel([buffer(0)], (b, thread) => b.store(at(0, thread), 'i32', [unique]))), 0);
    }
    await setTimeout(20);
    process.exit(7);
  },
  async busyWorker() {
    const device = await openBusy();
    parentPort!.postMessage('busy');
    await device.finish();
  },
  async terminateWorker() {
    const worker = startWorker('busyWorker');
    await once(worker, 'message');
    await worker.terminate();
  },
  async workersInTurn() {
    for (let i = 0; i < 2; i++) await once(startWorker('idle'), 'exit');
  },
  async signals() {
    const { device, launch } = await openWithBuffer();
    const terminated = new Promise((resolve) => process.on('SIGTERM', resolve));
    launch(device.compile(addKernel), 1);
    await device.finish();
    // A module with one page of memory, whose export loads from past its end: V8 catches that as a signal.
    const hex = '0061736d010000000105016000017f030201000503010001070501016600000a0b010900418080042802000b';
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(hex, 'hex')));
    try {
      exports.f();
    } catch (error) {
      console.log(error.name);
    }
    const keepAlive = setInterval(() => {}, 1000);
    process.kill(process.pid, 'SIGTERM');
    console.log(await terminated);
    clearInterval(keepAlive);
  },
  async wildStore() {
    const { device, data, launch } = await openWithBuffer();
    const wild = buildKernel([buffer(0)], (b) => b.store(at(0, i32(2 ** 30), 4096), 'i32', [i32(1)]));
    launch(device.compile(wild), 0);
    device.read(data, new Uint8Array(256), 1);
    const outcomes = await Promise.allSettled([device.finish(), device.finish()]);
    outcomes.push(...(await Promise.allSettled([device.finish()])));
    console.log(outcomes.map(({ reason }) => reason?.name).join(' '));
    console.error(outcomes[0].reason?.message);
    device.free(data.allocation);
    await device.close();
  },
};

await scenarios[scenario]();
if (isMainThread) console.log('done');
