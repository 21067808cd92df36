/** Seeded choices: a 32-bit counter through an integer hash. */
export class Random {
  #state = 0;

  constructor(...seeds: number[]) {
    for (const seed of seeds) this.#state = this.#next() ^ seed;
  }

  #next(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (bits ^ (bits >>> 15)) >>> 0;
  }

  fraction(): number {
    return (this.#next() + this.#next() / 2 ** 32) / 2 ** 32;
  }

  bits64(): bigint {
    return (BigInt(this.#next()) << 32n) | BigInt(this.#next());
  }

  /** Both ends included. */
  integer(low: number, high: number): number {
    return low + (this.#next() % (high - low + 1));
  }

  chance(probability: number): boolean {
    return this.#next() < probability * 2 ** 32;
  }

  pick<const T>(items: readonly T[]): T {
    return items[this.integer(0, items.length - 1)]!;
  }

  weighted<T>(items: readonly T[], weightOf: (item: T) => number): T {
    let rest = this.fraction() * items.reduce((sum, item) => sum + weightOf(item), 0);
    return items.find((item) => {
      rest -= weightOf(item);
      return rest < 0;
    })!;
  }

  /** Makes one of the choices. A weight that is not a positive number rules its choice out. */
  oneOf<T>(...choices: [weight: number | false | undefined, make: () => T][]): T {
    return this.weighted(choices, ([weight]) => weight || 0)[1]();
  }

  list<T>(least: number, most: number, make: (i: number) => T): T[] {
    return Array.from({ length: this.integer(least, most) }, (_, i) => make(i));
  }
}
