/** Where all bulk data lives. A key is written once, and nobody is told of it before `put` has resolved. */
export interface Store {
  /** For messages. It holds no credentials. */
  readonly name: string;
  /** Resolves once the bytes would survive a crash. */
  put(key: string, bytes: Uint8Array): Promise<void>;
  /** Undefined if there is no such key. What is longer than `mostBytes` is not read. */
  get(key: string, mostBytes: number): Promise<Uint8Array | 'oversized' | undefined>;
  /** The names directly under a folder. */
  list(folder: string): Promise<string[]>;
  /** Removes a folder and all in it, if it exists. */
  remove(folder: string): Promise<void>;
}
