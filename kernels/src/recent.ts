/** Values for the keys that were used last. Keys are compared one by one, so the latest is the quickest to find. */
export class Recent<Key, Value> {
  /** The latest used first. */
  readonly #entries: { readonly key: Key; readonly value: Value }[] = [];
  readonly #most: number;
  readonly #areSame: (kept: Key, wanted: Key) => boolean;

  /** Past `most` entries, the one that has gone unused for longest is dropped. */
  constructor(most: number, areSame: (kept: Key, wanted: Key) => boolean) {
    this.#most = most;
    this.#areSame = areSame;
  }

  find(key: Key): Value | undefined {
    const entries = this.#entries;
    for (let place = 0; place < entries.length; place++) {
      const entry = entries[place]!;
      if (!this.#areSame(entry.key, key)) continue;
      for (let i = place; i > 0; i--) entries[i] = entries[i - 1]!;
      entries[0] = entry;
      return entry.value;
    }
    return undefined;
  }

  add(key: Key, value: Value): Value {
    if (this.#entries.unshift({ key, value }) > this.#most) this.#entries.pop();
    return value;
  }
}
