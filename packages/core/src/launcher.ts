/**
 * Launches one kernel on one device. Work is cached at three depths, so that a repeated launch only checks and packs:
 * IR by group size and absent buffers, programs by specialization, and ready dispatches by the buffers themselves.
 */
import { type Dim3, KernelError } from '@lockstep-gpu/compiler';
import type { Device, LaunchConfig } from './api.ts';
import { ArgumentPacker } from './arguments.ts';
import type { BackendDevice, ByteRange, KernelResources } from './backend.ts';
import { overlap } from './byte-range.ts';
import { ArgumentError, LimitError } from './errors.ts';
import { Grid, sameSize } from './grid.ts';
import { fixedValuesOf, type Kernel, shapeOf } from './kernel.ts';
import type { Box } from './launch-box.ts';
import { compile, type Program } from './program.ts';
import type { Dispatch, Sink } from './sink.ts';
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
  readonly box: Box | undefined;
  readonly fixed: Readonly<Record<string, number>>;
  /** For each buffer parameter, whether it is passed. */
  readonly isPresent: readonly boolean[];
  /** By the bits of `#variant`, joined with the buffers' facts unless they are the usual ones. */
  readonly programs: Map<number | string, Program>;
}

interface CachedDispatch extends Dispatch {
  readonly shape: Shape;
  readonly variant: number;
}

/** Enough for a loop that swaps its buffers, or makes several passes with one kernel. */
const RECENT_DISPATCHES = 16;
const EXACT_THREADS_BIT = 1;
const FOLDING_BITS = { direct: 0, line: 2, box: 4 };
const IN_BOUNDS_BIT = 8;
const TILE_ENGINE_BIT = 16;
const FIRST_WORD_BIT = 32;

/** For arrays of one length. */
function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

function holdsAll(args: Readonly<Record<string, unknown>>, fixed: Shape['fixed']): boolean {
  for (const name in fixed) if (args[name] !== fixed[name]) return false;
  return true;
}

const alignOf = ({ leastAlign, bestAlign }: BufferUse, range: ByteRange): number =>
  range.byteLength === 0 || range.byteOffset % bestAlign === 0 ? bestAlign : leastAlign;

/** The first buffer in the allocation of buffer `i`, if that holds several and one of them is writable. */
function aliasGroupOf(uses: readonly BufferUse[], ranges: readonly ByteRange[], i: number): number | undefined {
  const { allocation, byteLength } = ranges[i]!;
  let first: number | undefined;
  let count = 0;
  let isWritable = false;
  for (let j = 0; j < ranges.length; j++) {
    if (ranges[j]!.allocation !== allocation || ranges[j]!.byteLength === 0) continue;
    first ??= j;
    count++;
    isWritable ||= uses[j]!.access !== 'input';
  }
  return byteLength > 0 && count > 1 && isWritable ? first : undefined;
}

export class Launcher {
  readonly #kernel: Kernel;
  readonly #context: LaunchContext;
  readonly #packer: ArgumentPacker;
  readonly #grid: Grid;
  readonly #shapes: Shape[] = [];
  readonly #recent: CachedDispatch[] = [];
  #oldest = 0;

  constructor(kernel: Kernel, context: LaunchContext) {
    this.#kernel = kernel;
    this.#context = context;
    this.#packer = new ArgumentPacker(kernel, context.device);
    this.#grid = new Grid(kernel, context.device.info);
  }

  launch(queue: Sink, args: Readonly<Record<string, unknown>>, config: LaunchConfig): void {
    const grid = this.#grid;
    const { words } = this.#packer;
    this.#packer.pack(args);
    grid.plan(config, words);

    let dispatch: Dispatch;
    try {
      const shape = this.#knownShape(args) ?? this.#addShape(args);
      if (shape.hasCollectives) grid.requireStatedSize();
      if (grid.isEmpty) return;
      const variant = this.#variant(shape, queue.wordsMayChange);
      dispatch = this.#recentDispatch(shape, variant) ?? this.#addDispatch(shape, variant);
    } catch (error) {
      if (!(error instanceof ArgumentError || error instanceof LimitError)) this.#abandon(queue, error);
      throw error;
    }
    queue.launch(dispatch, words, grid.deviceGroups);
  }

  /** Compiles the variant that this launch would run, without running it. */
  async resources(args: Readonly<Record<string, unknown>>, config: LaunchConfig): Promise<KernelResources> {
    this.#packer.pack(args);
    this.#grid.plan(config, this.#packer.words);
    const shape = this.#knownShape(args) ?? this.#addShape(args);
    if (shape.hasCollectives) this.#grid.requireStatedSize();
    const { handle, resources } = this.#program(shape, this.#packer.ranges, this.#variant(shape));
    return { ...resources, ...(await this.#context.backend.resources?.(handle)) };
  }

  forgetBuffers(): void {
    this.#recent.length = this.#oldest = 0;
    this.#packer.ranges.length = 0;
  }

  #knownShape(args: Readonly<Record<string, unknown>>): Shape | undefined {
    const { isPresent } = this.#packer;
    for (const shape of this.#shapes) {
      if (shape.box !== this.#grid.box || !holdsAll(args, shape.fixed)) continue;
      if (sameSize(shape.groupSize, this.#grid.groupSize) && sameItems(shape.isPresent, isPresent)) return shape;
    }
    return undefined;
  }

  #addShape(args: object): Shape {
    this.#grid.checkGroupSize();
    const groupSize: Dim3 = [...this.#grid.groupSize];
    const isPresent = [...this.#packer.isPresent];
    const absent = bufferParamsOf(this.#kernel).flatMap(([name], i) => (isPresent[i] ? [] : [name]));
    const { box } = this.#grid;
    const fixed = fixedValuesOf(this.#kernel, args);
    const translation = translate(this.#kernel, {
      ...shapeOf(this.#context.device.info, groupSize, box, absent),
      fixed,
    });
    const shape = { ...translation, groupSize, box, fixed, isPresent, programs: new Map() };
    this.#shapes.push(shape);
    return shape;
  }

  /** The part of the specialization that does not depend on the buffers, as bits. */
  #variant({ hasCollectives, specializedWords, suitsTileEngine, proof }: Shape, wordsMayChange = false): number {
    const { folding, countsThreads } = this.#grid;
    const exactThreads = countsThreads && !hasCollectives;
    let bits = FOLDING_BITS[folding] | (exactThreads ? EXACT_THREADS_BIT : 0);
    if (wordsMayChange) return bits;
    if (proof(exactThreads)?.holds(this.#packer.words)) bits |= IN_BOUNDS_BIT;
    if (suitsTileEngine?.(this.#packer.words) && this.#context.device.info.features.tileEngine) bits |= TILE_ENGINE_BIT;
    for (let i = 0; i < specializedWords.length; i++) {
      if (this.#packer.words[specializedWords[i]!]! % 4 === 0) bits |= FIRST_WORD_BIT << i;
    }
    return bits;
  }

  #recentDispatch(shape: Shape, variant: number): Dispatch | undefined {
    for (const recent of this.#recent) {
      if (recent.shape === shape && recent.variant === variant && sameItems(recent.ranges, this.#packer.ranges)) {
        return recent;
      }
    }
    return undefined;
  }

  #addDispatch(shape: Shape, variant: number): Dispatch {
    const ranges = this.#packer.ranges.slice();
    const { handle, reports } = this.#program(shape, ranges, variant);
    const buffers = new Array<ByteRange>(ranges.length + (reports ? 1 : 0));
    for (let i = 0; i < ranges.length; i++)
      buffers[i] = ranges[i]!.byteLength > 0 ? ranges[i]! : this.#context.spare(i);

    const kernel = this.#kernel.name;
    const effects = shape.buffers;
    const dispatch: CachedDispatch = {
      kind: 'launch',
      kernel,
      ranges,
      effects,
      reports,
      program: handle,
      buffers,
      shape,
      variant,
    };
    this.#recent[this.#oldest] = dispatch;
    this.#oldest = (this.#oldest + 1) % RECENT_DISPATCHES;
    this.#context.holders.add(this);
    return dispatch;
  }

  #program(
    { ir, buffers: uses, specializedWords, proof, programs }: Shape,
    ranges: readonly ByteRange[],
    variant: number,
  ): Program {
    const buffers = ranges.map((range, i) => ({
      align: alignOf(uses[i]!, range),
      aliasGroup: aliasGroupOf(uses, ranges, i),
    }));
    const isUsual = buffers.every(
      ({ align, aliasGroup }, i) => align === uses[i]!.bestAlign && aliasGroup === undefined,
    );
    const key = isUsual ? variant : `${variant} ${buffers.map(({ align, aliasGroup }) => `${align} ${aliasGroup}`)}`;
    let program = programs.get(key);
    if (!program) {
      const exactThreads = (variant & EXACT_THREADS_BIT) !== 0;
      const source = variant & IN_BOUNDS_BIT ? proof(exactThreads)!.kernel : ir;
      program = compile(this.#context.backend, this.#context.device.info, source, {
        exactThreads,
        grid: this.#grid.folding,
        buffers,
        multiplesOfFour: specializedWords.filter((_, i) => variant & (FIRST_WORD_BIT << i)),
        tileEngine: (variant & TILE_ENGINE_BIT) !== 0,
      });
      programs.set(key, program);
    }
    return program;
  }

  #abandon(queue: Sink, error: unknown): void {
    const { ranges, isPresent } = this.#packer;
    const accesses = bufferParamsOf(this.#kernel).flatMap(([, { access }], i) => (isPresent[i] ? [access] : []));
    // A mistake in a kernel's text must not cost the data that it was to change in place.
    const spared = error instanceof KernelError ? ranges.filter((_, i) => accesses[i] !== 'output') : [];
    const effects = accesses.map((access, i) => ({
      access: spared.some((range) => overlap(range, ranges[i]!)) ? 'input' : access,
      isRead: false,
    }));
    queue.abandon(
      { kind: 'launch', kernel: this.#kernel.name, ranges: [...ranges], effects, reports: undefined },
      error,
    );
  }
}
