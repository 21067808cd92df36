/** Computes a function of a register once for all the statements that can see it, and outside any loop that it can. */
import type { Register } from '@lockstep-gpu/compiler';
import type { Lines, Writer } from '@lockstep-gpu/native';

interface Scope {
  /** For a loop's body: the place just before the loop. */
  readonly preheader?: Lines;
  /** The keys that leaving the scope forgets. */
  readonly keys: string[];
}

export class Scopes {
  readonly #w: Writer;
  readonly #stack: Scope[] = [];
  /** For each register, the number of scopes around its definition. */
  readonly #depths = new Map<number, number>();
  readonly #known = new Map<string, string>();

  constructor(w: Writer) {
    this.#w = w;
  }

  within(preheader: Lines | undefined, print: () => void): void {
    this.#stack.push({ preheader, keys: [] });
    print();
    for (const key of this.#stack.pop()!.keys) this.#known.delete(key);
  }

  define(register: Register): void {
    this.#depths.set(register.id, this.#stack.length);
  }

  /** `compute` may read only `input` and what the whole kernel sees. It is called unless `key` is known here. */
  once(key: string, input: Register, compute: () => string): string {
    const known = this.#known.get(key);
    if (known) return known;
    let depth = this.#depths.get(input.id)!;
    while (depth < this.#stack.length && !this.#stack[depth]!.preheader) depth++;
    const result = this.#w.at(this.#stack[depth]?.preheader ?? this.#w.lines, compute);
    this.#stack[depth - 1]!.keys.push(key);
    this.#known.set(key, result);
    return result;
  }
}
