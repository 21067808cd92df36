import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { startJob } from '@lockstep-gpu/checkpoint';
import { openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';
import { PNG } from 'pngjs';
import { julia, planRender } from './render.ts';
import { openUrgentWork, PERIOD_MILLISECONDS } from './urgent.ts';

const rounded = (value: number) => Number(value.toPrecision(3));

try {
  const { values: flags } = parseArgs({
    options: {
      backend: { type: 'string' },
      seconds: { type: 'string', default: '1' },
      out: { type: 'string' },
    },
  });
  const backends = [cuda, opencl, webgpu, cpu].filter(({ name }) => name === (flags.backend ?? name));
  if (backends.length === 0) throw new Error(`--backend is "${flags.backend}": pick cuda, opencl, webgpu or cpu`);
  const seconds = Number(flags.seconds);
  if (!(seconds > 0 && seconds <= 600)) throw new Error(`--seconds is "${flags.seconds}": give a number from 0 to 600`);

  await using device = await openDevice(backends);
  const timeRequestsDuring = await openUrgentWork(device);
  const { args, config } = await planRender(device, seconds);
  // A job is compiled apart from the plain kernel. One sample gets that done before the clock starts.
  await startJob(device, julia, { ...args, samples: 1 }, config).done;
  console.log(`${device.info.backend}: ${device.info.name}`);
  console.log(`An urgent request every ${PERIOD_MILLISECONDS} ms, beside a render of ${args.samples} samples a pixel`);

  const measure = async (work: () => Promise<unknown>) => {
    const start = performance.now();
    const latencies = (await timeRequestsDuring(work())).sort((a, b) => a - b);
    return {
      'median (ms)': rounded(latencies[latencies.length >> 1]!),
      'worst (ms)': rounded(latencies.at(-1)!),
      'in all (s)': rounded((performance.now() - start) / 1000),
    };
  };
  const alone = await measure(() => sleep(500 * seconds));
  const without = await measure(() => {
    device.launch(julia, args, config);
    return device.defaultStream.synchronize();
  });
  args.pixels.fill({ x: 0, y: 0, z: 0, w: 0 });
  const preempted = await measure(() => startJob(device, julia, args, config).done);
  console.table({ 'no render': alone, 'without preemption': without, 'with preemption': preempted });

  if (flags.out !== undefined) {
    const image = new PNG({ width: args.size.x, height: args.size.y });
    image.data = Buffer.from(await args.pixels.readBytes());
    await writeFile(flags.out, PNG.sync.write(image));
    console.log(`Wrote the preempted render to ${flags.out}`);
  }
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}
