/** What a device can do at best. */
import { type Device, f32, kernel, output } from '@lockstep-gpu/core';
import { bestTime } from './timing.ts';

export interface Floors {
  /** Milliseconds for one of many launches of one thread, and for one that is awaited. */
  readonly launch: number;
  readonly wait: number;
  readonly bytesPerMs: number;
  readonly flopsPerMs: number;
}

/** For V8 to optimise the path of a launch. */
const WARM_UP_MS = 50;

const multiplyAdd = kernel({
  name: 'multiplyAdd',
  params: { out: output(f32), rounds: f32 },
  body({ out, rounds }, gpu) {
    let x = gpu.f32(gpu.globalId.x);
    for (let round = 0; round < rounds; round++) for (const _ of gpu.unroll(64)) x = gpu.fma(x, x, rounds);
    out[gpu.globalId.x] = x;
  },
});

/** Compiles now, and gives the way to measure later. `length` is that of the large inputs. */
export async function prepareFloors(device: Device, length: number): Promise<() => Promise<Floors>> {
  const [out, source] = [device.alloc(f32, length).fill(1), device.alloc(f32, length).fill(2)];
  const launch = (threads: number, rounds: number) => device.launch(multiplyAdd, { out, rounds }, { threads });
  const [threads, rounds] = [length >> 4, 32];
  const time = (call: () => unknown) => bestTime(call, 5, device);
  const measure = async () => ({
    launch: await time(() => launch(1, 0)),
    wait: await time(() => {
      launch(1, 0);
      return device.synchronize();
    }),
    bytesPerMs: (2 * out.byteLength) / (await time(() => out.copyFrom(source))),
    flopsPerMs:
      device.info.backend === 'cpu'
        ? Number.NaN
        : (threads * rounds * 128) / (await time(() => launch(threads, rounds))),
  });
  await measure();
  await bestTime(() => launch(1, 0), WARM_UP_MS, device);
  return measure;
}
