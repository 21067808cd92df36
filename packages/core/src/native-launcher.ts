/** Launches code that the driver runs untouched, so that none of the compiler's guards and variants apply. */
import { LaunchHeader, layOutArguments } from '@lockstep-gpu/compiler';
import type { LaunchConfig } from './api.ts';
import { ArgumentPacker } from './arguments.ts';
import type { ByteRange, KernelResources, LoadedKernel, NativeKernel } from './backend.ts';
import { endOf } from './byte-range.ts';
import { describe, inKernel } from './describe.ts';
import { ArgumentError, LimitError } from './errors.ts';
import { Grid } from './grid.ts';
import type { BufferEffect } from './journal.ts';
import type { Kernel } from './kernel.ts';
import type { LaunchContext } from './launcher.ts';
import type { Block } from './pool.ts';
import type { Sink } from './sink.ts';
import { bufferParamsOf } from './translation.ts';

const NOTHING_STAGED: readonly number[] = [];

export class NativeLauncher {
  readonly #name: string;
  readonly #context: LaunchContext;
  readonly #packer: ArgumentPacker;
  readonly #grid: Grid;
  readonly #native: () => NativeKernel;
  /** For each buffer parameter. */
  readonly #buffers: readonly (BufferEffect & { readonly name: string; readonly word: number })[];
  #loaded: (LoadedKernel & Pick<NativeKernel, 'arguments'>) | undefined;

  constructor(kernel: Kernel, native: () => NativeKernel, context: LaunchContext) {
    const { info } = context.device;
    const { firstWord } = layOutArguments(kernel.params);
    this.#name = kernel.name;
    this.#context = context;
    this.#packer = new ArgumentPacker(kernel, context.device);
    this.#grid = new Grid(kernel, info);
    this.#native = native;
    this.#buffers = bufferParamsOf(kernel).map(([name, { access }]) => {
      return { name, word: firstWord.get(name)!, access, isRead: access !== 'output' };
    });
    if (this.#buffers.length > info.limits.maxBuffers) {
      const what = `${inKernel(kernel.name)}: the number of buffers`;
      throw new LimitError(what, this.#buffers.length, 'maxBuffers', info.limits.maxBuffers);
    }
  }

  launch(sink: Sink, args: Readonly<Record<string, unknown>>, config: LaunchConfig): void {
    this.#plan(args, config);
    const { words, isPresent } = this.#packer;
    const ranges = this.#packer.ranges.splice(0);
    const effects = this.#buffers.filter((_, i) => isPresent[i]);
    const kernel = this.#name;
    try {
      this.#load();
    } catch (error) {
      if (!(error instanceof ArgumentError || error instanceof LimitError)) {
        sink.abandon({ kind: 'launch', kernel, ranges, effects, reports: undefined }, error);
      }
      throw error;
    }
    this.#dynamicSharedBytes();
    if (this.#grid.isEmpty) return;

    const staged: { view: ByteRange; block: Block; isWritten: boolean }[] = [];
    try {
      for (const i of this.#unbindable(ranges, effects)) {
        const view = ranges[i]!;
        const block = sink.allocate(view.byteLength, 'overwrite');
        staged.push({ view, block, isWritten: effects[i]!.access !== 'input' });
        sink.copy(block.range, view);
        ranges[i] = block.range;
      }
      let next = 0;
      const buffers = this.#buffers.map(({ word }, i) => {
        const range = isPresent[i] ? ranges[next++] : undefined;
        words[word] = range ? 1 : 0;
        return range?.byteLength ? range : this.#context.spare(i);
      });
      const { program } = this.#load();
      sink.launch(
        { kind: 'launch', kernel, ranges, effects, reports: undefined, program, buffers },
        words,
        this.#grid.deviceGroups,
      );
      for (const { view, block, isWritten } of staged) if (isWritten) sink.copy(view, block.range);
    } catch (error) {
      for (const { view, isWritten } of staged) if (isWritten) sink.abandon(view, error);
      throw error;
    } finally {
      for (const { block } of staged) sink.release(block);
    }
  }

  async resources(args: Readonly<Record<string, unknown>>, config: LaunchConfig): Promise<KernelResources> {
    this.#plan(args, config);
    const dynamicBytes = this.#dynamicSharedBytes();
    const groupSize = [...this.#grid.groupSize] as const;
    const known = await this.#context.backend.resources?.(this.#load().program);
    return { groupSize, localBytes: 0, ...known, sharedBytes: (known?.sharedBytes ?? 0) + dynamicBytes };
  }

  #load(): LoadedKernel & Pick<NativeKernel, 'arguments'> {
    if (this.#loaded) return this.#loaded;
    const native = this.#native();
    this.#loaded = { ...this.#context.backend.load!(native), arguments: native.arguments };
    return this.#loaded;
  }

  #plan(args: Readonly<Record<string, unknown>>, config: LaunchConfig): void {
    const grid = this.#grid;
    const { words } = this.#packer;
    const { limits } = this.#context.device.info;
    this.#packer.pack(args);
    grid.plan(config, words);
    grid.requireStatedSize('native kernels');
    grid.checkGroupSize();
    for (let axis = 0; axis < 3 && !grid.isEmpty; axis++) {
      const groups = words[LaunchHeader.groupCount + axis]!;
      if (groups > limits.maxGroupCount[axis]!) {
        const what = `${inKernel(this.#name)}: the number of groups on ${'xyz'[axis]}, which native code cannot fold,`;
        throw new LimitError(what, groups, 'maxGroupCount', limits.maxGroupCount[axis]!);
      }
      if (words[LaunchHeader.threadCount + axis] === groups * grid.groupSize[axis]!) continue;
      const whole = describe([...words.subarray(LaunchHeader.groupCount, LaunchHeader.groupCount + 3)]);
      throw new ArgumentError(
        `${inKernel(this.#name)}: native code runs whole groups, and ${describe(config.threads)} threads do not fill ` +
          `groups of ${describe(grid.groupSize)}; if the kernel tests its own range, launch { groups: ${whole} }`,
      );
    }
  }

  /** What the packed arguments ask for. Throws if that is more than the device has. */
  #dynamicSharedBytes(): number {
    const { words } = this.#packer;
    const { limits } = this.#context.device.info;
    let bytes = 0;
    for (const argument of this.#load().arguments) {
      if (argument.kind === 'shared') bytes += words[argument.word]! * argument.elementBytes;
    }
    if (bytes <= limits.maxSharedBytes) return bytes;
    const what = `${inKernel(this.#name)}: a group's shared memory in bytes`;
    throw new LimitError(what, bytes, 'maxSharedBytes', limits.maxSharedBytes);
  }

  /** The ranges that the kernel must be given copies of. Throws where copies would change its results. */
  #unbindable(ranges: readonly ByteRange[], uses: readonly (BufferEffect & { name: string })[]): readonly number[] {
    const { binding } = this.#load();
    if (!binding) return NOTHING_STAGED;
    const refuse = (cause: string) =>
      new ArgumentError(`${inKernel(this.#name)}: native code on ${this.#context.device.info.backend} ${cause}`);
    return ranges.flatMap((range, i) => {
      if (range.byteLength === 0) {
        if (binding.seesLengths) throw refuse(`cannot take an empty buffer, which \`${uses[i]!.name}\` is`);
        return [];
      }
      let isBindable = range.byteOffset % binding.alignment === 0;
      for (const [j, other] of ranges.entries()) {
        if (j === i || other.allocation !== range.allocation || other.byteLength === 0) continue;
        if (uses[i]!.access === 'input' && uses[j]!.access === 'input') continue;
        if (binding.allowsAliases && range.byteOffset === 0 && other.byteOffset === 0) continue;
        if (range.byteOffset < endOf(other) && other.byteOffset < endOf(range)) {
          throw refuse(`cannot take \`${uses[i]!.name}\` and \`${uses[j]!.name}\` overlapping; pass a copy of one`);
        }
        isBindable &&= range.byteOffset === 0;
      }
      return isBindable ? [] : [i];
    });
  }
}
