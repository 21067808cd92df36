/** Buffers and pipelines. WebGPU hands them out at once and says only later whether creating them worked. */
import { DriverError, LimitError, OutOfMemoryError } from '@lockstep-gpu/core';
import type { Bindings } from './wgsl/bindings.ts';
import type { Shader } from './wgsl/emit.ts';

/** The values of GPUBufferUsage, GPUMapMode and GPUShaderStage, which Node does not have as globals. */
export const Usage = {
  mapRead: 0x1,
  copySource: 0x4,
  copyTarget: 0x8,
  uniform: 0x40,
  storage: 0x80,
  queryResolve: 0x200,
} as const;
export const ALLOCATION_USAGE = Usage.storage | Usage.copySource | Usage.copyTarget;
export const MAP_READ = 0x1;
export const COMPUTE_STAGE = 0x4;
/** 256 bytes, the offset alignment that every device accepts. */
export const SLOT_WORDS = 64;

/** If a smaller allocation fails, the device is too full for the work around it to be worth protecting. */
const LARGE_ALLOCATION_BYTES = 2 ** 22;
/** Bounds the extra submits that a long run of launches pays before the event loop can deliver a verdict. */
const ISOLATED_BATCHES = 16;

const FILTERS = ['validation', 'out-of-memory', 'internal'] as const;

export function watchForErrors(device: GPUDevice): void {
  for (const filter of FILTERS) device.pushErrorScope(filter);
}

/** The error, if any, in the calls since `watchForErrors`. A lack of memory comes first: it causes the other kinds. */
export async function collectError(device: GPUDevice, what: string): Promise<Error | undefined> {
  const [internal, memory, validation] = await Promise.all(FILTERS.map(() => device.popErrorScope().catch(() => null)));
  if (memory)
    return new OutOfMemoryError(`the device has no memory left for ${what}. Dispose of buffers to make room.`);
  const error = internal ?? validation;
  return error ? new DriverError(`WebGPU refused ${what}: ${error.message.trim()}`) : undefined;
}

let nextId = 1;

export class Resource {
  readonly id = nextId++;
  /** Pending until the verdict on its creation, then undefined. */
  verdict: Promise<void> | undefined;
  failure: Error | undefined;
  /** How many more batches are kept to commands that use it, so that its failure would spoil no others. */
  isolations = 0;
  /** The last batch with a command that uses it. */
  batch = 0;

  protected create<T>(device: GPUDevice, what: string, likelyToFail: boolean, build: () => T): T {
    watchForErrors(device);
    try {
      return build();
    } finally {
      this.isolations = likelyToFail ? ISOLATED_BATCHES : 0;
      this.verdict = collectError(device, what).then((failure) => {
        this.failure = failure;
        this.verdict = undefined;
        this.isolations = 0;
      });
    }
  }
}

export class Allocation extends Resource {
  readonly buffer: GPUBuffer;
  /** Whether the buffer is someone else's. */
  readonly isForeign: boolean;

  constructor(device: GPUDevice, size: number, foreign?: GPUBuffer) {
    super();
    this.isForeign = foreign !== undefined;
    const usage = ALLOCATION_USAGE;
    const large = size >= LARGE_ALLOCATION_BYTES;
    this.buffer =
      foreign ?? this.create(device, `a buffer of ${size} bytes`, large, () => device.createBuffer({ size, usage }));
  }
}

/** A trie keyed weakly by allocation, so that a bind group goes away with any of its buffers. */
interface BindGroupNode {
  group?: GPUBindGroup;
  next?: WeakMap<Allocation, BindGroupNode>;
}

function createPipeline(device: GPUDevice, { code, bindings }: Shader) {
  const types = bindings.storage.map(
    ({ writable }): GPUBufferBindingType => (writable ? 'storage' : 'read-only-storage'),
  );
  let tables: GPUBuffer | undefined;
  if (bindings.tables.length) {
    types.push('read-only-storage');
    tables = device.createBuffer({ size: bindings.tables.length * 4, usage: Usage.storage | Usage.copyTarget });
    device.queue.writeBuffer(tables, 0, Uint32Array.from(bindings.tables));
  }
  const buffers: GPUBufferBindingLayout[] = [
    { type: 'uniform', hasDynamicOffset: true },
    ...types.map((type) => ({ type })),
  ];
  const layout = device.createBindGroupLayout({
    entries: buffers.map((buffer, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer })),
  });
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ code }) },
  });
  return { layout, pipeline, tables };
}

export class Program extends Resource {
  readonly pipeline: GPUComputePipeline;
  readonly bindings: Bindings;
  readonly #device: GPUDevice;
  readonly #layout: GPUBindGroupLayout;
  readonly #tables: GPUBuffer | undefined;
  readonly #bindGroups: BindGroupNode = {};

  constructor(device: GPUDevice, what: string, shader: Shader) {
    super();
    const { storage, tables } = shader.bindings;
    const limit = device.limits.maxStorageBuffersPerShaderStage;
    if (tables.length && storage.length >= limit) {
      throw new LimitError(
        `the number of buffers in ${what}, with one for its tables,`,
        storage.length + 1,
        'maxBuffers',
        limit,
      );
    }
    const created = this.create(device, what, true, () => createPipeline(device, shader));
    this.pipeline = created.pipeline;
    this.bindings = shader.bindings;
    this.#device = device;
    this.#layout = created.layout;
    this.#tables = created.tables;
  }

  bindGroup(words: GPUBuffer, buffers: readonly { readonly allocation: Allocation }[]): GPUBindGroup {
    const { storage } = this.bindings;
    let node = this.#bindGroups;
    for (const { buffer } of storage) {
      const { allocation } = buffers[buffer]!;
      node.next ??= new WeakMap();
      node = node.next.get(allocation) ?? node.next.set(allocation, {}).get(allocation)!;
    }
    if (node.group) return node.group;
    const resources: GPUBufferBinding[] = [
      { buffer: words, size: Math.ceil(this.bindings.words / 4) * 16 },
      ...storage.map(({ buffer }) => ({ buffer: buffers[buffer]!.allocation.buffer })),
      ...(this.#tables ? [{ buffer: this.#tables }] : []),
    ];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    node.group = this.#device.createBindGroup({ layout: this.#layout, entries });
    return node.group;
  }
}
