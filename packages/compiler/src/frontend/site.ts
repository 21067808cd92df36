import type { ValueType } from '../ir/types.ts';
import { Whole } from './terms.ts';

/**
 * One instance of a construct after inlining and unrolling. Sites outlive a reading of the kernel, and carry what it
 * learnt about each variable into the next. That knowledge only ever widens, so the readings come to an end.
 */
export class Site {
  /** The variable is assigned after its declaration. */
  changes = false;
  /** The widest type assigned to it. Floats that have no type yet are `flexible`. */
  type: ValueType | 'flexible' | undefined;
  /** The variables that are assigned this one as it is, and so widen with it. */
  followers: Set<Site> | undefined;
  /** It holds `undefined` or `null` on some paths. */
  mayBeUnset = false;
  whole: number = Whole.rounded;
  /** It is declared without a value, and first assigned in a nested block: a number, or an aggregate of this shape. */
  late: { isArray: boolean; keys: string[] } | 'number' | undefined;

  #children: Map<unknown, Site[]> | undefined;
  #visits: Map<unknown, number> | undefined;
  #reading = -1;

  child(key: unknown, ordinal = 0): Site {
    this.#children ??= new Map();
    const siblings = this.#children.get(key) ?? [];
    this.#children.set(key, siblings);
    siblings[ordinal] ??= new Site();
    return siblings[ordinal];
  }

  /** The site for the next time that this reading meets `key` here. */
  next(key: unknown, reading: number): Site {
    if (this.#reading !== reading) this.#visits = new Map();
    this.#reading = reading;
    const ordinal = this.#visits!.get(key) ?? 0;
    this.#visits!.set(key, ordinal + 1);
    return this.child(key, ordinal);
  }
}
