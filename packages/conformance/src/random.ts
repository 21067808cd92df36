/** A small seeded generator: a Weyl sequence through a multiply-xorshift mixer. */
export class Random {
  #state: number;

  /** Each label has a stream of its own, so a case draws the same values whichever others run. */
  constructor(seed: number, label: string) {
    this.#state = seed;
    for (const character of label) this.#state = this.u32() ^ character.codePointAt(0)!;
  }

  u32(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  }

  u64(): bigint {
    return (BigInt(this.u32()) << 32n) | BigInt(this.u32());
  }

  /** From `low` up to but not including `high`, with 53 random bits. */
  between(low: number, high: number): number {
    return low + (high - low) * (((this.u32() >>> 11) * 2 ** 32 + this.u32()) / 2 ** 53);
  }

  /** From `low` to `high`, both included. */
  integer(low: number, high: number): number {
    return low + (this.u32() % (high - low + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.u32() % items.length]!;
  }
}
