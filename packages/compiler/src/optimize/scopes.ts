/** Tables whose entries last until the block that made them is left. */
export class Scopes {
  private readonly undo: { readonly table: Map<unknown, unknown>; readonly key: unknown; readonly old: unknown }[] = [];

  set<K, V>(table: Map<K, V | undefined>, key: K, value: V): void {
    this.undo.push({ table, key, old: table.get(key) });
    table.set(key, value);
  }

  /** A point to `rewind` to. */
  mark(): number {
    return this.undo.length;
  }

  rewind(mark: number): void {
    while (this.undo.length > mark) {
      const { table, key, old } = this.undo.pop()!;
      // Not `delete`: a large Map slows to a crawl when one key is deleted and added over and over.
      table.set(key, old);
    }
  }
}
