/** Between a client's arrays and the store. It needs no GPU, and never runs or compiles a kernel. */
import { layoutOf, outlineJob, piecesOf } from '@lockstep-gpu/checkpoint';
import {
  ArgumentError,
  type Arguments,
  type Buffer,
  type BufferParam,
  type DataType,
  type Device,
  type HostArray,
  type HostValues,
  isKernel,
  type Kernel,
  type LaunchConfig,
  LockstepError,
  openDevice,
  type Params,
} from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { MalformedJobError } from './errors.ts';
import { type Chunk, type Shelf, START } from './shelf.ts';

/** A buffer of this many zeroed elements, which costs nothing to send. */
export interface Zeros {
  readonly zeros: number;
}

type HostArgument<A> = A extends Buffer<infer T> ? HostValues<T> | Zeros : A;

/** A launch's arguments, with values on the host in place of buffers. */
export type HostArguments<P extends Params> = { readonly [K in keyof Arguments<P>]: HostArgument<Arguments<P>[K]> };

type OutputNames<P> = { [K in keyof P]: P[K] extends { readonly access: 'output' | 'inout' } ? K : never }[keyof P];

/** What the kernel's `output` and `inout` buffers hold at the end. */
export type Results<P extends Params> = string extends keyof P
  ? Record<string, unknown>
  : {
      [K in OutputNames<P>]: P[K] extends BufferParam<infer T>
        ? HostArray<T> | (P[K] extends { readonly optional: true } ? undefined : never)
        : never;
    };

export interface HostLaunch {
  readonly kernel: Kernel;
  readonly args: object;
  readonly config: LaunchConfig;
}

interface Stored {
  readonly length: number;
  readonly chunks: readonly Chunk[];
}

/** The cpu backend under a name that no launch box lists, so that a job gets the `default` entry. */
export function openHost(): Promise<Device> {
  const devices = async () => (await cpu.devices()).map((info) => ({ ...info, backend: 'cluster', vendor: 'any' }));
  return openDevice({ ...cpu, name: 'cluster', devices }, { cache: false });
}

export const readPieces = (buffer: Buffer): Promise<Uint8Array[]> =>
  Promise.all(piecesOf(buffer.type, 0, buffer.length).map(([start, end]) => buffer.view(start, end).readBytes()));

/** The buffer arguments that were given. One object is one buffer, so a launch that writes it may have it only once. */
function bufferArgumentsOf({ kernel, args }: HostLaunch) {
  if (!isKernel(kernel)) throw new ArgumentError('a job needs a kernel');
  const given = Object.entries(kernel.params).flatMap(([name, param]) => {
    const values: unknown = Object(args)[name];
    const isGiven = param.kind === 'buffer' && values !== undefined && values !== null;
    return isGiven
      ? { name, values, param, what: `in kernel ${JSON.stringify(kernel.name)}: argument \`${name}\`` }
      : [];
  });
  for (const { name, values, param, what } of given) {
    if (!(Array.isArray(values) || ArrayBuffer.isView(values) || 'zeros' in Object(values))) {
      throw new ArgumentError(`${what} must be an array of ${param.type.name} on the host, or { zeros: length }`);
    }
    const twin = param.access !== 'input' && given.find((other) => other.name !== name && other.values === values);
    if (twin) throw new ArgumentError(`${what} is written, and is the same object as \`${twin.name}\`; pass a copy`);
  }
  return given;
}

/** Stores the jobs of one sweep. An array that several of them take is converted, hashed and stored once. */
export class Packer {
  readonly #host: Device;
  readonly #shelf: Shelf;
  readonly #arrays = new Map<unknown, Map<string, Promise<Stored>>>();
  readonly #programs = new Map<string, Promise<Chunk>>();

  constructor(host: Device, shelf: Shelf) {
    this.#host = host;
    this.#shelf = shelf;
  }

  async pack(index: number, launches: readonly HostLaunch[], repeat: number): Promise<void> {
    const standIns = new Map<unknown, Buffer>();
    const chunks = new Map<Buffer, readonly Chunk[]>();
    try {
      const planned: HostLaunch[] = [];
      for (const launch of launches) {
        const args: Record<string, unknown> = { ...launch.args };
        for (const { name, values, param, what } of bufferArgumentsOf(launch)) {
          if (!standIns.has(values)) {
            const stored = await this.#storeOnce(what, param.type, values);
            standIns.set(values, this.#host.alloc(param.type, stored.length));
            chunks.set(standIns.get(values)!, stored.chunks);
          }
          args[name] = standIns.get(values);
        }
        planned.push({ ...launch, args });
      }
      const { version, header, programs, buffers } = outlineJob(this.#host, planned, repeat);
      if (!this.#programs.has(programs)) {
        this.#programs.set(programs, this.#shelf.putInput(new TextEncoder().encode(programs)));
      }
      await this.#shelf.putManifest(index, START, {
        version,
        header,
        programs: [await this.#programs.get(programs)!],
        frames: [],
        buffers: buffers.map((buffer) => [...chunks.get(buffer)!]),
      });
    } finally {
      for (const buffer of standIns.values()) buffer.dispose();
    }
  }

  #storeOnce(what: string, type: DataType, values: unknown): Promise<Stored> {
    const byType = this.#arrays.get(values) ?? this.#arrays.set(values, new Map()).get(values)!;
    if (!byType.has(type.name)) byType.set(type.name, this.#store(what, type, values));
    return byType.get(type.name)!;
  }

  async #store(what: string, type: DataType, values: unknown): Promise<Stored> {
    const isZeros = 'zeros' in (values as object);
    let buffer: Buffer;
    try {
      buffer = isZeros ? this.#host.alloc(type, (values as Zeros).zeros) : this.#host.upload(type, values as never);
    } catch (error) {
      if (error instanceof LockstepError) throw new ArgumentError(`${what}: ${error.message}`);
      throw error;
    }
    try {
      const chunks: Chunk[] = [];
      for (const [start, end] of piecesOf(type, 0, buffer.length)) {
        const piece = buffer.view(start, end);
        chunks.push(isZeros ? { bytes: piece.byteLength } : await this.#shelf.putInput(await piece.readBytes()));
      }
      return { length: buffer.length, chunks };
    } finally {
      buffer.dispose();
    }
  }
}

/** The outputs of each of a job's launches. */
export async function unpack(host: Device, shelf: Shelf, index: number, save: string): Promise<object[]> {
  const manifest = await shelf.getManifest(index, save);
  const { buffers, outputs } = layoutOf(await shelf.getOutline(index, save, manifest));
  const lists = await shelf.getLists(index, save, manifest.buffers);

  const arrays = new Map<number, unknown>();
  for (const { buffer: i } of outputs.flatMap((launch) => Object.values(launch))) {
    if (arrays.has(i)) continue;
    const buffer = host.alloc(buffers[i]!.type, buffers[i]!.length);
    try {
      let end = 0;
      for (const piece of lists[i] ?? []) {
        const start = end;
        end += piece.length / buffer.type.size;
        buffer.view(start, end).writeBytes(piece);
      }
      if (end !== buffer.length) throw new MalformedJobError("the job's result is incomplete");
      arrays.set(i, await buffer.read());
    } finally {
      buffer.dispose();
    }
  }
  return outputs.map((launch) =>
    Object.fromEntries(Object.entries(launch).map(([name, { buffer }]) => [name, arrays.get(buffer)])),
  );
}
