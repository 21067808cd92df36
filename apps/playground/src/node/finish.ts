/** Finishes a render that the page paused, and writes its picture. */
import { existsSync } from 'node:fs';
import { access, constants, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { resumeJob, Snapshot } from '@lockstep-gpu/checkpoint';
import { openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';
import { SingleBar } from 'cli-progress';
import { Command, Option } from 'commander';
import { PNG } from 'pngjs';
import { canvasOf, readFrame } from '../picture.ts';

const BACKENDS = [cuda, opencl, webgpu, cpu];

async function finish(file: string, flags: { backend?: string; out?: string; force?: true }): Promise<void> {
  const { backend, out = `${file.replace(/\.snapshot$/, '')}.png` } = flags;
  const snapshot = await Snapshot.load(file);
  if (existsSync(out) && !flags.force) throw new Error(`${out} exists. Pick another --out, or add --force.`);
  // A folder that cannot take the picture should fail now, and not after the render.
  await access(dirname(out), constants.W_OK);

  const device = await openDevice(BACKENDS.filter(({ name }) => name === (backend ?? name)));
  const bar = new SingleBar({ format: '{bar} {percentage}%, {eta_formatted} left', clearOnComplete: true });
  const controller = new AbortController();
  try {
    const onProgress = (progress: number) => bar.update(progress);
    const job = await resumeJob(device, snapshot, { signal: controller.signal, onProgress });
    canvasOf(job);
    bar.start(1, job.progress);
    await job.done;
    const { size, rgba } = await readFrame(job);
    const image = Object.assign(new PNG({ width: size.x, height: size.y }), { data: Buffer.from(rgba) });
    await writeFile(out, PNG.sync.write(image));
  } finally {
    bar.stop();
    controller.abort();
    await device.close();
  }
  console.log(`Wrote ${out} on ${device.info.backend}: ${device.info.name}`);
}

const names = BACKENDS.map(({ name }) => name);
const command = new Command('playground:finish')
  .description('Finishes a render that the playground paused, and writes it as a PNG.')
  .argument('<snapshot>', 'the file that the page downloaded')
  .addOption(new Option('-b, --backend <name>', 'by default, the first that has a device').choices(names))
  .option('-o, --out <file>', "by default, the snapshot's name with .png")
  .option('-f, --force', 'replace the file if it exists')
  .action(finish);
await command.parseAsync().catch((error) => command.error(String(error)));
