/** The worker that renders. Every render is a job, so even a kernel that never ends can be paused and stopped. */
import type { Job } from '@lockstep-gpu/checkpoint';
import { openDevice } from '@lockstep-gpu/core';
import { webgpu } from '@lockstep-gpu/webgpu';
import { expose } from 'comlink';
import { type Frame, readFrame, startRender } from '../picture.ts';
import { throwProblem } from '../problem.ts';
import { evaluate, type Script } from './script.ts';

const FRAME_MILLISECONDS = 200;
const MAX_LOG_LINES = 100;

export interface Update extends Frame {
  readonly progress: number;
  readonly log: readonly string[];
}

let latest: { readonly controller: AbortController; job?: Job; report?: () => Promise<void> } | undefined;

async function render(script: Script, onUpdate: (update: Update) => unknown): Promise<void> {
  latest?.controller.abort();
  const run: typeof latest = { controller: new AbortController() };
  latest = run;

  const log: string[] = [];
  const picture = await evaluate(script);
  const device = await openDevice(webgpu, { onLog: (line) => log.length < MAX_LOG_LINES && log.push(line) });
  try {
    const job = startRender(device, picture, { signal: run.controller.signal });
    const report = async () => void (await onUpdate({ progress: job.progress, ...(await readFrame(job)), log }));
    Object.assign(run, { job, report });
    const nextFrame = () => new Promise((resolve) => setTimeout(resolve, FRAME_MILLISECONDS, true));
    do {
      if (job.state === 'running') await report();
    } while (await Promise.race([job.done, nextFrame()]));
    await report();
  } finally {
    run.controller.abort();
    await device.close();
  }
}

const renderer = {
  ready(): void {},

  /** Rejects with the reason if there is no WebGPU. */
  deviceName: (): Promise<string> => webgpu.devices().then(([best]) => best!.name, throwProblem),

  /** Cancels the render before it, and resolves when the picture is complete. */
  render: (script: Script, onUpdate: (update: Update) => unknown) => render(script, onUpdate).catch(throwProblem),

  /** False if the render had ended. */
  async pause(): Promise<boolean> {
    const { job, report } = latest!;
    await job!.suspend();
    if (job!.state !== 'paused') return false;
    await report!();
    return true;
  },

  resume: () => void latest!.job!.resume(),

  snapshot: async () => (await latest!.job!.pause())?.toBytes(),

  stop: () => latest?.controller.abort(),
};

export type Renderer = typeof renderer;
expose(renderer);
