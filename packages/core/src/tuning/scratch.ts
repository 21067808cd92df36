/** Stand-ins for the buffers that a kernel may write, so that tuning leaves the user's own as they are. */
import type { BufferAccess, DataType } from '@lockstep-gpu/compiler';
import type { Buffer, Device } from '../api.ts';
import { DeviceBuffer } from '../buffer.ts';
import { ALIGNMENT } from '../byte-range.ts';
import { inKernel } from '../describe.ts';
import { ArgumentError } from '../errors.ts';
import { decode } from '../host-data.ts';
import type { Kernel } from '../kernel.ts';
import { bufferParamsOf } from '../translation.ts';

interface Passed {
  readonly name: string;
  readonly access: BufferAccess;
  readonly buffer: Buffer;
  /** Its first element's place in its allocation. */
  readonly start: number;
}

const zeroOf = (type: DataType) => (decode(type, new DataView(new ArrayBuffer(type.size))) as ArrayLike<never>)[0]!;

/** Buffers that overlap, directly or through others. */
function clustersOf(passed: readonly Passed[]): Passed[][] {
  let clusters: Passed[][] = [];
  for (const one of passed) {
    const touches = (cluster: Passed[]) => cluster.some(({ buffer }) => buffer.overlaps(one.buffer));
    clusters = [...clusters.filter((cluster) => !touches(cluster)), [...clusters.filter(touches).flat(), one]];
  }
  return clusters;
}

export class Scratch {
  /** The user's arguments, with stand-ins that overlap and are aligned as the originals are. */
  readonly args: Record<string, unknown>;
  /** The stand-ins that the kernel may write, by parameter. */
  readonly written = new Map<string, Buffer>();
  readonly #allocated: Buffer[] = [];
  readonly #copies: [standIn: Buffer, original: Buffer][] = [];

  constructor(device: Device, kernel: Kernel, args: Readonly<Record<string, unknown>>) {
    this.args = { ...args };
    const passed = bufferParamsOf(kernel).flatMap(([name, { access, type }]) => {
      if (args[name] === undefined) return [];
      const range = DeviceBuffer.rangeOf(args[name], type, device);
      if (typeof range === 'string') throw new ArgumentError(`${inKernel(kernel.name)}: argument \`${name}\` ${range}`);
      return [{ name, access, buffer: args[name] as Buffer, start: range.byteOffset / type.size }];
    });
    try {
      for (const cluster of clustersOf(passed)) {
        if (cluster.some(({ access }) => access !== 'input')) this.#standIn(device, cluster);
      }
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Outputs start as zeros: the user's may hold the right answer already, which would pass a box that writes nothing. */
  reset(): void {
    for (const allocated of this.#allocated) allocated.fill(zeroOf(allocated.type));
    for (const [standIn, original] of this.#copies) standIn.copyFrom(original);
  }

  dispose(): void {
    for (const allocated of this.#allocated) allocated.dispose();
  }

  #standIn(device: Device, cluster: readonly Passed[]): void {
    const first = Math.min(...cluster.map(({ start }) => start));
    const origin = first - (first % ALIGNMENT);
    const end = Math.max(...cluster.map(({ start, buffer }) => start + buffer.length));
    const allocated = device.alloc(cluster[0]!.buffer.type, end - origin);
    this.#allocated.push(allocated);
    for (const { name, access, buffer, start } of cluster) {
      const standIn = allocated.view(start - origin, start - origin + buffer.length);
      this.args[name] = standIn;
      if (access !== 'input') this.written.set(name, standIn);
      if (access !== 'output') this.#copies.push([standIn, buffer]);
    }
  }
}
