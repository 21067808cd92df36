/** The evaluator's arrays, which notice when a program has no single meaning. */
import { isFloat, type Literal, type StoredType, type Type, type Value } from '../program.ts';
import { toHalf } from './float-operations.ts';
import { wrap } from './integer-operations.ts';
import { between, type Real } from './reals.ts';

/** The program races, runs too long, or otherwise says nothing about a device. */
export class Meaningless extends Error {}

export const toValue = (type: Type | StoredType, value: Literal): Value =>
  typeof value === 'number' ? between(type === 'f64' ? 'f64' : 'f32', value) : value;

export interface Accessor {
  readonly group: number;
  readonly localIndex: number;
  /** The number of barriers that it has passed. */
  readonly phase: number;
}

/** Reads go together, and so do reductions: atomics of one kind whose results are dropped. */
export type Use = 'read' | 'write' | 'reduce';
const USES: readonly Use[] = ['read', 'write', 'reduce'];
const SEVERAL = -1;

const mayRace = (a: Accessor, b: Accessor) =>
  a.group !== b.group || (a.phase === b.phase && a.localIndex !== b.localIndex);

/** The scalars of one allocation. */
export class Cells {
  readonly values: (Value | undefined)[];
  readonly written = new Set<number>();
  readonly #types: readonly StoredType[];
  /** By cell and use, the accessors so far. Absent if no other thread can write. */
  readonly #history: Map<number, Accessor> | undefined;

  constructor(types: readonly StoredType[], contents: readonly (Literal | undefined)[], mayBeContested: boolean) {
    this.#types = types;
    this.values = contents.map((value, i) => (value === undefined ? value : toValue(this.typeAt(i), value)));
    this.#history = mayBeContested ? new Map() : undefined;
  }

  typeAt(cell: number): StoredType {
    return this.#types[cell % this.#types.length]!;
  }

  read(cell: number, by: Accessor, use: Use = 'read'): Value {
    this.#note(cell, by, use);
    const value = this.values[cell];
    if (value === undefined) throw new Meaningless('it reads shared memory that nothing has written');
    return value;
  }

  write(cell: number, value: Value, by: Accessor, use: Use = 'write'): void {
    this.#note(cell, by, use);
    const type = this.typeAt(cell);
    this.written.add(cell);
    if (isFloat(type)) this.values[cell] = type === 'f16' ? toHalf(value as Real) : value;
    else this.values[cell] = wrap(type, value as bigint);
  }

  #note(cell: number, { group, localIndex, phase }: Accessor, use: Use): void {
    const history = this.#history;
    if (!history) return;
    const now = { group, localIndex, phase };
    for (const [i, other] of USES.entries()) {
      const key = cell * USES.length + i;
      const before = history.get(key);
      const isUnordered = before !== undefined && mayRace(before, now);
      if (isUnordered && (other !== use || use === 'write')) throw new Meaningless('it has a race');
      if (other !== use) continue;
      history.set(
        key,
        isUnordered ? { group: before.group === group ? group : SEVERAL, localIndex: SEVERAL, phase } : now,
      );
    }
  }
}
