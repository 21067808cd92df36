/** Work of about a tenth of a second on a large GPU, each of a shape that costs a job something different. */

import { randomBuffer } from '@lockstep-gpu/benchmarks';
import type { JobOptions } from '@lockstep-gpu/checkpoint';
import { type Device, f32, i32, input, type Kernel, kernel, type LaunchConfig, output, vec4 } from '@lockstep-gpu/core';
import { matmul } from '@lockstep-gpu/kernels';

export interface Launch {
  readonly kernel: Kernel;
  readonly args: Readonly<Record<string, unknown>>;
  readonly config: LaunchConfig;
}

export interface Workload {
  /** Its first argument is its result. */
  readonly launch: Launch;
  readonly repeat?: number;
  readonly options?: JobOptions;
}

const nbody = kernel({
  name: 'nbody',
  params: { pull: output(vec4(f32)), bodies: input(f32), count: i32 },
  groupSize: 256,
  body({ pull, bodies, count }, gpu) {
    const tile = gpu.shared(gpu.f32, 1024);
    const [x, y, z] = gpu.load4(bodies, 4 * gpu.globalId.x);
    const sum = { x: 0, y: 0, z: 0, w: 0 };
    for (let first = 0; first < count; first += 256) {
      gpu.store4(tile, 4 * gpu.localId.x, gpu.load4(bodies, 4 * (first + gpu.localId.x)));
      gpu.barrier();
      for (let j = 0; j < 256; j++) {
        const [ox, oy, oz, mass] = gpu.load4(tile, 4 * j);
        const [dx, dy, dz] = [ox! - x!, oy! - y!, oz! - z!];
        const inverse = gpu.fast.rsqrt(gpu.fma(dx, dx, gpu.fma(dy, dy, gpu.fma(dz, dz, 0.01))));
        const strength = mass! * inverse * inverse * inverse;
        sum.x = gpu.fma(dx, strength, sum.x);
        sum.y = gpu.fma(dy, strength, sum.y);
        sum.z = gpu.fma(dz, strength, sum.z);
      }
      gpu.barrier();
    }
    pull[gpu.globalId.x] = sum;
  },
});

const mandelbrot = kernel({
  name: 'mandelbrot',
  params: { steps: output(i32), side: i32, limit: i32 },
  body({ steps, side, limit }, gpu) {
    const [cx, cy] = [(gpu.f32(gpu.globalId.x) / side) * 3 - 2, (gpu.f32(gpu.globalId.y) / side) * 3 - 1.5];
    let [x, y, step] = [gpu.f32(0), gpu.f32(0), 0];
    while (step < limit && x * x + y * y < 4) {
      [x, y] = [x * x - y * y + cx, 2 * x * y + cy];
      step++;
    }
    steps[gpu.globalId.y * side + gpu.globalId.x] = step;
  },
});

const tiledProduct = kernel({
  name: 'tiledProduct',
  params: { c: output(f32), a: input(f32), b: input(f32), side: i32 },
  groupSize: [16, 16],
  body({ c, a, b, side }, gpu) {
    const [left, right] = [gpu.shared(gpu.f32, 256), gpu.shared(gpu.f32, 256)];
    const { x, y } = gpu.localId;
    let sum = 0;
    for (let k = 0; k < side; k += 16) {
      left[16 * y + x] = a[gpu.globalId.y * side + k + x]!;
      right[16 * y + x] = b[(k + y) * side + gpu.globalId.x]!;
      gpu.barrier();
      for (let j = 0; j < 16; j++) sum = gpu.fma(left[16 * y + j]!, right[16 * j + x]!, sum);
      gpu.barrier();
    }
    c[gpu.globalId.y * side + gpu.globalId.x] = sum;
  },
});

const logistic = kernel({
  name: 'logistic',
  params: { out: output(f32), steps: i32 },
  body({ out, steps }, gpu) {
    let x = 0.1 + gpu.globalId.x * 1e-7;
    for (let step = 0; step < steps; step++) x = 3.7 * x * (1 - x);
    out[gpu.globalId.x] = x;
  },
});

const stencil = kernel({
  name: 'stencil',
  params: { next: output(f32), heat: input(f32), side: i32 },
  body({ next, heat, side }, gpu) {
    const { x, y } = gpu.globalId;
    if (x === 0 || y === 0 || x === side - 1 || y === side - 1) return;
    const i = y * side + x;
    next[i] = 0.2 * (heat[i]! + heat[i - 1]! + heat[i + 1]! + heat[i - side]! + heat[i + side]!);
  },
});

/** The one launch that a library call makes. */
function launchOf(device: Device, call: () => void): Launch {
  let launch!: Launch;
  device.launch = (kernel, args, config) => {
    launch = { kernel, args, config };
  };
  call();
  Reflect.deleteProperty(device, 'launch');
  return launch;
}

export function tightLoop(device: Device, steps: number): Launch {
  const threads = 1056 * 256;
  return { kernel: logistic, args: { out: device.alloc(f32, threads), steps }, config: { threads } };
}

function nbodyLaunch(device: Device): Launch {
  const count = 2 * 1056 * 256;
  const args = { pull: device.alloc(vec4(f32), count), bodies: randomBuffer(device, f32, 4 * count), count };
  return { kernel: nbody, args, config: { threads: count } };
}

export const WORKLOADS: Readonly<Record<string, (device: Device) => Workload>> = {
  'n-body': (device) => ({ launch: nbodyLaunch(device) }),
  'n-body with onProgress': (device) => ({ launch: nbodyLaunch(device), options: { onProgress() {} } }),
  Mandelbrot(device) {
    const side = 8192;
    const args = { steps: device.alloc(i32, side * side), side, limit: 20_000 };
    return { launch: { kernel: mandelbrot, args, config: { threads: [side, side] } } };
  },
  'tiled matmul'(device) {
    const side = 7168;
    const [c, a, b] = [0, 1, 2].map(() => randomBuffer(device, f32, side * side));
    return { launch: { kernel: tiledProduct, args: { c, a, b, side }, config: { threads: [side, side] } } };
  },
  'library matmul'(device) {
    const side = 8192;
    const [out, a, b] = [0, 1, 2].map(() => randomBuffer(device, f32, side * side));
    // A job cannot use the tile engine, so only plain arithmetic runs the same code both ways.
    const options = { m: side, n: side, k: side, precision: 'plain', out } as const;
    return { launch: launchOf(device, () => matmul(a!, b!, options)), repeat: 4 };
  },
  'tight loop': (device) => ({ launch: tightLoop(device, 4_000_000) }),
  stencil(device) {
    const side = 16384;
    const args = { next: device.alloc(f32, side * side), heat: randomBuffer(device, f32, side * side), side };
    return { launch: { kernel: stencil, args, config: { threads: [side, side] } }, repeat: 100 };
  },
};
