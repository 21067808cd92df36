/**
 * Launches one kernel on one device. Work is cached at three depths, so that a repeated launch only checks and packs:
 * IR by group size and absent buffers, programs by specialization, and ready dispatches by the buffers themselves.
 */
import type { BufferParam, Dim3, Specialization } from '@lockstep-gpu/compiler';
import type { Device, LaunchConfig } from './api.ts';
import { ArgumentPacker } from './arguments.ts';
import type { BackendDevice, ByteRange } from './backend.ts';
import { inKernel } from './describe.ts';
import { ArgumentError, LimitError } from './errors.ts';
import { Grid, sameSize } from './grid.ts';
import type { Kernel } from './kernel.ts';
import { compile, type Program } from './program.ts';
import type { Dispatch, Queue } from './queue.ts';
import { type BufferUse, bufferParamsOf, type Translation, translate } from './translation.ts';

/** What the launchers of one device share. */
export interface LaunchContext {
  readonly device: Device;
  readonly backend: BackendDevice;
  /** Sixteen bytes to stand in for a launch's `n`th buffer when it is empty. */
  spare(n: number): ByteRange;
  /** The launchers that hold on to buffers, and must `forgetBuffers` when one is freed. */
  readonly holders: Set<Launcher>;
}

interface Shape extends Translation {
  readonly groupSize: Dim3;
  readonly programs: Map<string, Program>;
}

/** A shape with particular buffers. */
interface Binding {
  readonly shape: Shape;
  readonly ranges: readonly (ByteRange | undefined)[];
  /** By the bits of `#variant`. */
  readonly dispatches: Map<number, Dispatch>;
}

/** Enough for a loop that swaps its buffers, or makes several passes with one kernel. */
const RECENT_BINDINGS = 16;
const FOLDING_BITS = { direct: 0, line: 2, box: 4 };
const FIRST_WORD_BIT = 8;

function bufferFacts(uses: readonly BufferUse[], ranges: readonly ByteRange[]): Specialization['buffers'] {
  return ranges.map((range, i) => {
    const { leastAlign, bestAlign } = uses[i]!;
    const align = range.byteLength === 0 || range.byteOffset % bestAlign === 0 ? bestAlign : leastAlign;
    const isKin = (other: ByteRange) => other.allocation === range.allocation && other.byteLength > 0;
    const isWritable = (j: number) => uses[j]!.access !== 'input';
    const firstKin = ranges.findIndex(isKin);
    const isAliased =
      range.byteLength > 0 &&
      firstKin !== ranges.findLastIndex(isKin) &&
      ranges.some((other, j) => isKin(other) && isWritable(j));
    return isAliased ? { align, aliasGroup: firstKin } : { align };
  });
}

export class Launcher {
  readonly #kernel: Kernel;
  readonly #context: LaunchContext;
  readonly #bufferParams: readonly [name: string, param: BufferParam][];
  readonly #packer: ArgumentPacker;
  readonly #grid: Grid;
  readonly #shapes = new Map<string, Shape>();
  #bindings: Binding[] = [];

  constructor(kernel: Kernel, context: LaunchContext) {
    this.#kernel = kernel;
    this.#context = context;
    this.#bufferParams = bufferParamsOf(kernel);
    this.#packer = new ArgumentPacker(kernel, context.device);
    this.#grid = new Grid(kernel, context.device.info);
  }

  launch(queue: Queue, args: Readonly<Record<string, unknown>>, config: LaunchConfig): void {
    const grid = this.#grid;
    const { words } = this.#packer;
    this.#packer.pack(args);
    grid.plan(config, words);

    let dispatch: Dispatch;
    try {
      const binding = this.#recentBinding() ?? this.#bind();
      if (binding.shape.hasCollectives && !grid.isSizeStated) {
        const cause = 'barriers and subgroup operations need a stated group size';
        throw new ArgumentError(
          `${inKernel(this.#kernel.name)}: ${cause}; give the kernel or the launch a \`groupSize\``,
        );
      }
      if (grid.isEmpty) return;
      const variant = this.#variant(binding.shape);
      dispatch = binding.dispatches.get(variant) ?? this.#prepare(queue, binding, variant);
    } catch (error) {
      if (error instanceof ArgumentError || error instanceof LimitError) throw error;
      const effects = { reads: [], writes: this.#writableRanges(), replaces: [] };
      queue.abandon({ kind: 'launch', kernel: this.#kernel.name, ...effects, reports: undefined }, error);
      throw error;
    }
    queue.launch(dispatch, words, grid.deviceGroups);
  }

  forgetBuffers(): void {
    this.#bindings = [];
    this.#packer.ranges.fill(undefined);
  }

  #recentBinding(): Binding | undefined {
    const { ranges } = this.#packer;
    for (let i = 0; i < this.#bindings.length; i++) {
      const binding = this.#bindings[i]!;
      let same = 0;
      while (same < ranges.length && binding.ranges[same] === ranges[same]) same++;
      if (same === ranges.length && sameSize(binding.shape.groupSize, this.#grid.groupSize)) return binding;
    }
    return undefined;
  }

  #bind(): Binding {
    this.#context.holders.add(this);
    const binding = { shape: this.#shape(), ranges: this.#packer.ranges.slice(), dispatches: new Map() };
    if (this.#bindings.unshift(binding) > RECENT_BINDINGS) this.#bindings.pop();
    return binding;
  }

  #shape(): Shape {
    const { groupSize } = this.#grid;
    const { ranges } = this.#packer;
    let key = `${groupSize[0]} ${groupSize[1]} ${groupSize[2]}`;
    for (let i = 0; i < ranges.length; i++) if (!ranges[i]) key += ` ${i}`;
    let shape = this.#shapes.get(key);
    if (!shape) {
      this.#grid.checkGroupSize();
      const absent = this.#bufferParams.filter((_, i) => !ranges[i]).map(([name]) => name);
      const translation = translate(this.#kernel, this.#context.device.info, groupSize, absent);
      shape = { ...translation, groupSize: [...groupSize], programs: new Map() };
      this.#shapes.set(key, shape);
    }
    return shape;
  }

  /** The part of the specialization that does not depend on the buffers, as bits. */
  #variant({ hasCollectives, specializedWords }: Shape): number {
    const { folding, countsThreads } = this.#grid;
    let bits = FOLDING_BITS[folding] | (countsThreads && !hasCollectives ? 1 : 0);
    for (let i = 0; i < specializedWords.length; i++) {
      if (this.#packer.words[specializedWords[i]!]! % 4 === 0) bits |= FIRST_WORD_BIT << i;
    }
    return bits;
  }

  #program(shape: Shape, ranges: readonly ByteRange[], variant: number): Program {
    const buffers = bufferFacts(shape.buffers, ranges);
    let key = String(variant);
    for (const { align, aliasGroup } of buffers) key += ` ${align}${aliasGroup === undefined ? '' : `@${aliasGroup}`}`;
    let program = shape.programs.get(key);
    if (!program) {
      program = compile(this.#context.backend, this.#context.device.info, shape.ir, {
        exactThreads: (variant & 1) === 1,
        grid: this.#grid.folding,
        buffers,
        multiplesOfFour: shape.specializedWords.filter((_, i) => variant & (FIRST_WORD_BIT << i)),
      });
      shape.programs.set(key, program);
    }
    return program;
  }

  #prepare(queue: Queue, binding: Binding, variant: number): Dispatch {
    const uses = binding.shape.buffers;
    const ranges = binding.ranges.filter((range) => range !== undefined);
    const { handle, reports } = this.#program(binding.shape, ranges, variant);
    const buffers = ranges.map((range, i) => (range.byteLength > 0 ? range : this.#context.spare(i)));
    if (reports) buffers.push(queue.reportBuffer());
    const dispatch: Dispatch = {
      kind: 'launch',
      kernel: this.#kernel.name,
      reads: ranges.filter((range, i) => range.byteLength > 0 && uses[i]!.isRead),
      writes: this.#writableRanges(),
      replaces: ranges.filter((range, i) => range.byteLength > 0 && uses[i]!.access === 'output' && !uses[i]!.isRead),
      reports,
      program: handle,
      buffers,
    };
    binding.dispatches.set(variant, dispatch);
    return dispatch;
  }

  #writableRanges(): ByteRange[] {
    return this.#packer.ranges.filter(
      (range, i): range is ByteRange => Boolean(range?.byteLength) && this.#bufferParams[i]![1].access !== 'input',
    );
  }
}
