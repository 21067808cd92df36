/** The tile engine rests on what NVIDIA does not document. So a driver that is not known to work gets a trial run. */
import { type Backend, type DeviceInfo, f16, f32, input, kernel, openDevice, output } from '@lockstep-gpu/core';
import type { FoundDevice } from './devices.ts';
import { HOPPER_SHARED_BYTES } from './target.ts';

const SIDE = 64;
const STAGES = 3;
/** What the engine takes for such a tile, rounded up. */
const WORKSPACE_BYTES = 50 * 1024;

/** One tile, whose sums pass through an array that takes up the rest of the shared memory. */
function trialKernel() {
  const rest = (HOPPER_SHARED_BYTES - WORKSPACE_BYTES) / f32.size;
  return kernel({
    name: 'engineTrial',
    params: { out: output(f32), matrix: input(f16) },
    groupSize: 2 * SIDE,
    checked: false,
    uses: () => [SIDE, STAGES, rest],
    body({ out, matrix }, gpu) {
      const a = { data: matrix, transposed: false, offset: 0, stride: SIDE, batchStride: 0 };
      const engine = gpu.engineProduct({
        rows: SIDE,
        columns: SIDE,
        precision: 'plain',
        stages: STAGES,
        a,
        b: a,
        m: SIDE,
        n: SIDE,
        k: SIDE,
        batches: 1,
        sliceLength: SIDE,
        tileRow: 0,
        tileColumn: 0,
        batch: 0,
        slice: 0,
      });
      if (!engine?.isDone) return;
      const passed = gpu.shared(gpu.f32, rest);
      for (let i = gpu.localId.x; i < SIDE * SIDE; i += 2 * SIDE) {
        passed[rest - 1 - i] = engine.sums[Math.floor(i / SIDE) * engine.stride + (i % SIDE)]!;
      }
      gpu.barrier();
      for (let i = gpu.localId.x; i < SIDE * SIDE; i += 2 * SIDE)
        out[SIDE * SIDE - 1 - i] = passed[rest - SIDE * SIDE + i]!;
    },
  });
}

/** Whether the device, opened as `info` describes it, squares a matrix rightly. */
async function passesTrial(backend: Backend, info: DeviceInfo): Promise<boolean> {
  const entry = (i: number) => ((i * i) % 13) - 6;
  const squared = (i: number) => {
    let sum = 0;
    for (let p = 0; p < SIDE; p++) sum += entry(i - (i % SIDE) + p) * entry(p * SIDE + (i % SIDE));
    return sum;
  };
  const device = await openDevice({ ...backend, devices: async () => [info] }, { cache: false });
  try {
    const values = Float32Array.from({ length: SIDE * SIDE }, (_, i) => entry(i));
    const out = device.alloc(f32, values.length);
    device.launch(trialKernel(), { out, matrix: device.upload(f16, values) }, { groups: 1 });
    return (await out.read()).every((sum, i) => sum === squared(i));
  } finally {
    await device.close();
  }
}

/** By the device's index. */
const verdicts: Promise<boolean>[] = [];

/** A device has one trial in a process. Whatever goes wrong in it leaves the device with what its driver reports. */
export async function provenInfo(backend: Backend, { info, unproven }: FoundDevice): Promise<DeviceInfo> {
  if (!unproven) return info;
  verdicts[info.index] ??= passesTrial(backend, unproven).catch(() => false);
  return (await verdicts[info.index]) ? unproven : info;
}
