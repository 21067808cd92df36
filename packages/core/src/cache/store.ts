/** What the two forms of `#disk` have in common: files in Node, and nothing in a browser. */
import type { CacheEntry } from '../backend.ts';

/** Where the disk cache lies, and how large it may grow. */
export interface CacheOptions {
  /** By default `LOCKSTEP_CACHE_DIR`, else `lockstep` in the user's cache directory. */
  readonly directory?: string | undefined;
  /** By default `LOCKSTEP_CACHE_MAX_BYTES`, else 256 MiB. The entries used longest ago go first. */
  readonly maxBytes?: number | undefined;
}

export interface Store {
  /** The key is JSON, bigints, NaN and -0 included; the value is whatever `structuredClone` copies. */
  entry<T>(key: unknown): CacheEntry<T>;
  /** A digest of the compiler's code. Undefined if it cannot be told, as in a bundle. */
  compilerVersion(): string | undefined;
}

/** Undefined if there is to be no cache. Without `options`, the environment may say so. */
export type OpenStore = (options: CacheOptions | undefined) => Store | undefined;
