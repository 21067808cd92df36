/** A pipeline of the user's own WGSL, with the bindings that it declares. */
import { type ByteRange, LimitError, type NativeArgument, type NativeKernel } from '@lockstep-gpu/core';
import { type Allocation, COMPUTE_STAGE, Resource, SLOT_WORDS } from './resources.ts';

const MOST_UNIFORM_WORDS = 2048;

type Ranges = readonly ByteRange<Allocation>[];
/** `firstWord` is where a value lies among the launch's uniforms. */
type Bound = Exclude<NativeArgument, { kind: 'shared' }> & { readonly binding: number; readonly firstWord: number };

const sameRange = (a: Ranges[number], b: Ranges[number] | undefined) =>
  a.allocation === b?.allocation && a.byteOffset === b.byteOffset && a.byteLength === b.byteLength;

const layoutOf = (bound: Bound): GPUBufferBindingLayout =>
  bound.kind === 'value'
    ? { type: 'uniform', hasDynamicOffset: true, minBindingSize: bound.bytes }
    : { type: bound.isWritable ? 'storage' : 'read-only-storage' };

export class NativeProgram extends Resource {
  readonly pipeline: GPUComputePipeline;
  readonly uniformWords: number;
  readonly #device: GPUDevice;
  /** By group, in the order of the bindings, which is also that of dynamic offsets. */
  readonly #groups: Bound[][] = [];
  readonly #layouts: GPUBindGroupLayout[] = [];
  #latest: { ranges: Ranges; groups: GPUBindGroup[] } | undefined;

  constructor(device: GPUDevice, { name, modules, arguments: all, constants }: NativeKernel) {
    super();
    const what = `kernel ${JSON.stringify(name)}`;
    let words = 0;
    for (const argument of all) {
      if (argument.kind === 'shared' || !argument.slot) continue;
      const [group, binding] = argument.slot;
      const { maxBindGroups } = device.limits;
      if (group >= maxBindGroups)
        throw new LimitError(`the number of groups in ${what}`, group + 1, 'maxBindGroups', maxBindGroups);
      while (this.#groups.length <= group) this.#groups.push([]);
      this.#groups[group]!.push({ ...argument, binding, firstWord: words });
      if (argument.kind === 'value') words += Math.ceil(argument.bytes / 4 / SLOT_WORDS) * SLOT_WORDS;
    }
    if (words > MOST_UNIFORM_WORDS) {
      throw new LimitError(`the size in bytes of the uniforms of ${what}`, words * 4, 'limit', MOST_UNIFORM_WORDS * 4);
    }
    this.uniformWords = words;
    this.#device = device;
    this.pipeline = this.create(device, what, true, () => {
      const { code, entry } = modules[0]!;
      const module = device.createShaderModule({ code: code as string });
      for (const group of this.#groups) {
        group.sort((a, b) => a.binding - b.binding);
        const entries = group.map((bound) => ({
          binding: bound.binding,
          visibility: COMPUTE_STAGE,
          buffer: layoutOf(bound),
        }));
        this.#layouts.push(device.createBindGroupLayout({ entries }));
      }
      return device.createComputePipeline({
        layout: device.createPipelineLayout({ bindGroupLayouts: this.#layouts }),
        compute: { module, entryPoint: entry, constants: { ...constants } },
      });
    });
  }

  writeUniforms(words: Uint32Array, into: Uint32Array, start: number): void {
    into.fill(0, start, start + this.uniformWords);
    for (const group of this.#groups) {
      for (const bound of group) {
        if (bound.kind !== 'value') continue;
        for (const { word, offset } of bound.pieces) into[start + bound.firstWord + offset / 4] = words[word]!;
      }
    }
  }

  bind(pass: GPUComputePassEncoder, uniforms: GPUBuffer, start: number, ranges: Ranges): void {
    if (!this.#latest || !ranges.every((range, i) => sameRange(range, this.#latest!.ranges[i]))) {
      const resourceOf = (bound: Bound): GPUBufferBinding => {
        if (bound.kind === 'value') return { buffer: uniforms, size: bound.bytes };
        const { allocation, byteOffset, byteLength } = ranges[bound.buffer]!;
        return { buffer: allocation.buffer, offset: byteOffset, size: byteLength };
      };
      const groups = this.#groups.map((group, i) => {
        const entries = group.map((bound) => ({ binding: bound.binding, resource: resourceOf(bound) }));
        return this.#device.createBindGroup({ layout: this.#layouts[i]!, entries });
      });
      this.#latest = { ranges: [...ranges], groups };
    }
    for (const [i, group] of this.#groups.entries()) {
      const offsets = group.flatMap(({ kind, firstWord }) => (kind === 'value' ? (start + firstWord) * 4 : []));
      pass.setBindGroup(i, this.#latest.groups[i]!, offsets);
    }
  }
}
