/** What a module must export to make a picture, and the job that renders it. */
import { type Job, type JobOptions, startSequence } from '@lockstep-gpu/checkpoint';
import {
  ArgumentError,
  type Buffer,
  type Device,
  type Extent,
  isKernel,
  type Kernel,
  type Vec2,
} from '@lockstep-gpu/core';

const MAX_SIDE = 4096;
const MAX_PASSES = 1_000_000;

export interface Picture {
  readonly kernel: Kernel;
  readonly size: Vec2;
  readonly passes: number;
  /** Undefined if the kernel has its own. */
  readonly groupSize: Extent | undefined;
}

export interface Frame {
  readonly size: Vec2;
  readonly rgba: Uint8Array;
}

const isUpTo = (most: number, value: unknown) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= most;

function checkParams({ params }: Kernel): void {
  const { pixels, size, ...others } = params;
  const hasPixels = pixels?.kind === 'buffer' && pixels.access !== 'input' && pixels.type.name === 'vec4(u8)';
  if (!hasPixels || size?.kind === 'buffer' || size?.name !== 'vec2(i32)') {
    throw new ArgumentError('the kernel needs the parameters `pixels: output(vec4(u8))` and `size: vec2(i32)`');
  }
  const unset = Object.keys(others).find((name) => others[name]!.kind !== 'buffer');
  if (unset) {
    throw new ArgumentError(
      `nothing gives parameter \`${unset}\` a value. Make it a constant, and list it in \`uses\`.`,
    );
  }
}

export function pictureOf(exported: Readonly<Record<string, unknown>>): Picture {
  const { default: kernel, size = { x: 960, y: 640 }, passes = 1 } = exported;
  if (!isKernel(kernel)) throw new ArgumentError('there is no kernel to run. Write `export default kernel({ … })`.');
  checkParams(kernel);
  const { x, y } = Object(size);
  if (!isUpTo(MAX_SIDE, x) || !isUpTo(MAX_SIDE, y)) {
    throw new ArgumentError(`\`size\` must be { x, y }, with whole numbers from 1 to ${MAX_SIDE}`);
  }
  if (!isUpTo(MAX_PASSES, passes)) throw new ArgumentError(`\`passes\` must be a whole number from 1 to ${MAX_PASSES}`);
  const groupSize = kernel.groupSize || kernel.launchBox ? undefined : ([16, 16] as const);
  return { kernel, size: { x, y }, passes: Number(passes), groupSize };
}

/** Its buffers last until the device is closed. */
export function startRender(device: Device, { kernel, size, passes, groupSize }: Picture, options: JobOptions): Job {
  const args = Object.fromEntries(
    Object.entries(kernel.params).map(([name, param]) => [
      name,
      param.kind === 'buffer' ? device.alloc(param.type, size.x * size.y) : size,
    ]),
  );
  const launch = { kernel, args: args as never, config: { threads: [size.x, size.y] as const, groupSize } };
  return startSequence(device, [launch], { ...options, repeat: passes });
}

/** Throws unless the job is one that `startRender` began. */
export function canvasOf({ args }: Job): { size: Vec2; pixels: Buffer } {
  const { size, pixels } = args as { size?: Vec2; pixels?: Buffer };
  if (size && pixels && pixels.byteLength === 4 * size.x * size.y) return { size, pixels };
  throw new ArgumentError('this job is not a picture from the playground: it has no `pixels` of a stated `size`');
}

export async function readFrame(job: Job): Promise<Frame> {
  const { size, pixels } = canvasOf(job);
  return { size, rgba: await pixels.readBytes() };
}
