/** From a `LaunchConfig` to the launch header and the grid that the device runs. */
import { type Dim3, LaunchHeader, type Specialization, threadsIn } from '@lockstep-gpu/compiler';
import type { LaunchConfig } from './api.ts';
import type { Limits, Target } from './backend.ts';
import { describe, inKernel, isCount } from './describe.ts';
import { ArgumentError, LimitError } from './errors.ts';
import { boxChoiceOf, GROUP_SIZE_FORM, type Kernel, readExtent } from './kernel.ts';
import type { Box } from './launch-box.ts';
import type { BoxChoice } from './tuning/box-choice.ts';

const MAX_I32 = 2 ** 31 - 1;
const MAX_FOLD_WIDTH = 65535;
const AXES = 'xyz';

/** For grids of one, two and three axes. A subgroup spans a run along x, so that its accesses coalesce. */
const DEFAULT_GROUP_SIZES: readonly Dim3[] = [
  [256, 1, 1],
  [32, 8, 1],
  [32, 4, 2],
];

function shrinkToFit(size: Dim3, { maxGroupSize, maxGroupThreads }: Limits): Dim3 {
  let room = maxGroupThreads;
  return size.map((wanted, axis) => {
    const extent = Math.min(wanted, maxGroupSize[axis]!, room);
    room = Math.floor(room / extent);
    return extent;
  }) as unknown as Dim3;
}

export const sameSize = (a: Dim3, b: Dim3): boolean => a[0] === b[0] && a[1] === b[1] && a[2] === b[2];

/** The grid of one kernel's current launch. Every launch overwrites its fields, and so allocates nothing. */
export class Grid {
  groupSize: Dim3;
  box: Box | undefined;
  /** Whether the launch asked for a number of threads, which need not fill its groups. */
  countsThreads = false;
  isEmpty = false;
  folding: Specialization['grid'] = 'direct';
  /** What the backend launches. */
  readonly deviceGroups: [number, number, number] = [0, 0, 0];

  #isSizeStated = false;
  readonly #extent: [number, number, number] = [0, 0, 0];
  readonly #requestedSize: [number, number, number] = [0, 0, 0];
  #fixedSize: Dim3 | undefined;
  readonly #defaultSizes: readonly Dim3[];
  readonly #boxes: BoxChoice | undefined;
  readonly #limits: Limits;
  readonly #context: string;

  constructor(kernel: Kernel, target: Target) {
    this.#fixedSize = kernel.groupSize;
    this.#boxes = kernel.launchBox && boxChoiceOf(kernel, target);
    this.#useBox(this.#boxes?.general);
    this.#defaultSizes = DEFAULT_GROUP_SIZES.map((size) => shrinkToFit(size, target.limits));
    this.#limits = target.limits;
    this.#context = inKernel(kernel.name);
    this.groupSize = this.#defaultSizes[0]!;
  }

  /** Checks `config`, and fills in the fields above and the grid's part of `header`. */
  plan(config: LaunchConfig, header: Uint32Array): void {
    const countsGroups = this.#readExtent(config);
    const extent = this.#extent;
    const size = this.chooseGroupSize(config.groupSize, extent[2] > 1 ? 3 : extent[1] > 1 ? 2 : 1);
    const groups = this.deviceGroups;
    const { maxGroupCount } = this.#limits;
    let fits = true;
    for (let axis = 0; axis < 3; axis++) {
      const threads = countsGroups ? extent[axis]! * size[axis]! : extent[axis]!;
      const count = Math.ceil(threads / size[axis]!);
      // The ids of the last group's spare threads must fit in an i32 too.
      if (threads > MAX_I32 || count * size[axis]! - 1 > MAX_I32) {
        const requested = threads > MAX_I32 ? threads : count * size[axis]!;
        throw new LimitError(`${this.#context}: the number of threads on ${AXES[axis]}`, requested, 'limit', MAX_I32);
      }
      header[LaunchHeader.threadCount + axis] = threads;
      header[LaunchHeader.groupCount + axis] = count;
      groups[axis] = count;
      fits &&= count <= maxGroupCount[axis]!;
    }

    const total = threadsIn(groups);
    if (total > MAX_I32) throw new LimitError(`${this.#context}: the number of groups`, total, 'limit', MAX_I32);
    this.isEmpty = total === 0;
    this.folding = fits || this.isEmpty ? 'direct' : total === groups[0] ? 'line' : 'box';
    if (this.folding !== 'direct') {
      // Rows of equal width leave fewer spare groups than there are rows.
      const rows = Math.ceil(total / MAX_FOLD_WIDTH);
      groups[0] = Math.ceil(total / rows);
      groups[1] = rows;
      groups[2] = 1;
    }
    header[LaunchHeader.foldWidth] = groups[0];
  }

  /** The kernel's own group size, else the one requested, else the default for a grid with `rank` axes. */
  chooseGroupSize(requested: unknown, rank: number): Dim3 {
    const fixed = this.#fixedSize;
    if (requested !== undefined) {
      if (!readExtent(requested, 1, this.#requestedSize))
        throw this.#malformed('groupSize', GROUP_SIZE_FORM, requested);
      if (fixed && !sameSize(fixed, this.#requestedSize)) {
        throw this.#malformed('groupSize', `left out, or the kernel's own ${describe(fixed)}`, requested);
      }
    }
    const stated = fixed ?? (requested === undefined ? undefined : this.#requestedSize);
    this.#isSizeStated = stated !== undefined;
    this.groupSize = stated ?? this.#defaultSizes[rank - 1]!;
    return this.groupSize;
  }

  /** For kernels whose threads work together, which a default would silently change the meaning of. */
  requireStatedSize(needy = 'barriers and subgroup operations'): void {
    if (this.#isSizeStated) return;
    const cause = `${needy} need a stated group size`;
    throw new ArgumentError(`${this.#context}: ${cause}; give the kernel or the launch a \`groupSize\``);
  }

  checkGroupSize(): void {
    const { maxGroupThreads, maxGroupSize } = this.#limits;
    const threads = threadsIn(this.groupSize);
    if (threads > maxGroupThreads) {
      throw new LimitError(
        `${this.#context}: the number of threads in a group`,
        threads,
        'maxGroupThreads',
        maxGroupThreads,
      );
    }
    for (const [axis, size] of this.groupSize.entries()) {
      const limit = maxGroupSize[axis]!;
      if (size > limit)
        throw new LimitError(`${this.#context}: the group size on ${AXES[axis]}`, size, 'maxGroupSize', limit);
    }
  }

  /** Reads the size of the grid into `#extent`, and returns whether it counts groups and not threads. */
  #readExtent(config: LaunchConfig): boolean {
    let given = 0;
    for (const option in typeof config === 'object' ? config : undefined) {
      if (option === 'threads' || option === 'groups' || option === 'items')
        given += config[option] === undefined ? 0 : 1;
      else if (option !== 'groupSize' && option !== 'size' && option !== 'stream')
        throw new ArgumentError(`${this.#context}: \`${option}\` is not a launch option`);
    }
    if (given !== 1) {
      throw new ArgumentError(`${this.#context}: a launch needs exactly one of { threads }, { groups } and { items }`);
    }

    const { threads, groups, items, size } = config;
    if (size !== undefined && !isCount(size)) throw this.#malformed('size', 'an integer of 0 or more', size);
    this.#useBox(this.#boxes?.forLaunch(size, isCount(items) ? items : undefined));
    this.countsThreads = threads !== undefined;
    if (items !== undefined) {
      if (!this.box) {
        throw new ArgumentError(`${this.#context}: { items } needs the kernel to have a launch box; use { threads }`);
      }
      if (!isCount(items)) throw this.#malformed('items', 'an integer of 0 or more', items);
      readExtent(Math.ceil(items / this.box.vt), 0, this.#extent);
    } else if (!readExtent(threads ?? groups, 0, this.#extent)) {
      const option = this.countsThreads ? 'threads' : 'groups';
      throw this.#malformed(option, 'an integer of 0 or more, or up to three as [x, y, z]', config[option]);
    }
    return groups !== undefined;
  }

  #useBox(box: Box | undefined): void {
    if (!box || box === this.box) return;
    this.box = box;
    this.#fixedSize = [box.nt, 1, 1];
  }

  #malformed(option: string, form: string, value: unknown): ArgumentError {
    return new ArgumentError(`${this.#context}: \`${option}\` must be ${form}, not ${describe(value)}`);
  }
}
