/** Which launch box one kernel uses on one target: its table's, or one that tuning found for the size of the job. */
import type { IrKernel } from '@lockstep-gpu/compiler';
import type { CacheEntry, Target } from '../backend.ts';
import { cacheOf } from '../cache/device-cache.ts';
import { inKernel } from '../describe.ts';
import { ArgumentError } from '../errors.ts';
import type { Box } from '../launch-box.ts';

/** By size class, the values in which the winner differs from the table's box. */
type Winners = Map<number, Partial<Box>>;

/** Sizes that round to the same power of four are one class. Jobs of no stated size are a class above them all. */
const classOf = (size = Number.POSITIVE_INFINITY) => Math.round(Math.log2(Math.max(size, 1)) / 2);

export class BoxChoice {
  /** The box that the kernel's table gives. */
  readonly standard: Box;
  /** For a job of no stated size: the winner of the largest class. */
  general: Box;
  readonly #name: string;
  readonly #target: Target;
  readonly #translate: ((box: Box) => IrKernel) | undefined;
  readonly #winners = new Map<number, Box>();
  /** How the host has asked for the box, perhaps to size a grid or a buffer. Launches must agree with its answers. */
  #wasAskedWithSize = false;
  #wasAskedWithoutSize = false;
  /** `tune` tells the host a box too. */
  #wasTunedHere = false;

  /** Without `translate`, which identifies the kernel, tunings last only as long as this object. */
  constructor(name: string, standard: Box, target: Target, translate?: (box: Box) => IrKernel) {
    this.standard = this.general = standard;
    this.#name = name;
    this.#target = target;
    this.#translate = translate;
    if (!this.#marker()?.read()) return;
    for (const [sizeClass, changes] of this.#saved()?.read() ?? []) this.#adopt(sizeClass, changes);
  }

  forHost(size: number | undefined): Box {
    if (size === undefined) this.#wasAskedWithoutSize = true;
    else this.#wasAskedWithSize = true;
    return this.#boxAt(size);
  }

  forLaunch(size: number | undefined, items: number | undefined): Box {
    if (this.#winners.size === 0) return this.standard;
    if (size !== undefined) return this.#boxAt(size);
    if (this.#wasAskedWithSize && (items === undefined || this.#wasAskedWithoutSize)) {
      const cause = 'it is tuned and boxFor() was given a size, so the launch needs that `size` too';
      throw new ArgumentError(`${inKernel(this.#name)}: ${cause}, as in { groups, size }`);
    }
    if (this.#wasAskedWithoutSize) return this.general;
    // A host that has been told no box can have sized its grid only by the table's, or by none.
    if (items === undefined && !this.#wasTunedHere) return this.#winners.get(classOf()) ?? this.standard;
    return this.#boxAt(items);
  }

  keep(size: number | undefined, changes: Partial<Box>): void {
    this.#wasTunedHere = true;
    this.#adopt(classOf(size), changes);
    const saved = this.#saved();
    saved?.write((saved.read() ?? new Map()).set(classOf(size), changes));
    if (saved) this.#marker()?.write(true);
  }

  #boxAt(size: number | undefined): Box {
    if (size === undefined) return this.general;
    const own = classOf(size);
    const winners = this.#winners;
    return winners.get(own) ?? winners.get(own - 1) ?? winners.get(own + 1) ?? this.standard;
  }

  #adopt(sizeClass: number, changes: Partial<Box>): void {
    const isStandard = Object.keys(changes).length === 0;
    this.#winners.set(sizeClass, isStandard ? this.standard : Object.freeze({ ...this.standard, ...changes }));
    this.general = this.#winners.get(Math.max(...this.#winners.keys()))!;
  }

  /** Says that a kernel of this name has been tuned, so that others need not be translated to look for theirs. */
  #marker(): CacheEntry<true> | undefined {
    return this.#translate && cacheOf(this.#target)?.tuning(this.#name);
  }

  #saved(): CacheEntry<Winners> | undefined {
    const cache = cacheOf(this.#target);
    try {
      if (!cache || !this.#translate) return undefined;
      const ir = this.#translate(this.standard);
      return cache.tuning([this.standard, { ...ir, sources: ir.sources.map(({ text }) => text) }]);
    } catch {
      // It may translate only with some optional buffer left out. A launch reports any real mistake.
      return undefined;
    }
  }
}
