/** What one device keeps between processes: lowered kernels, the driver's binaries, and tunings. */
import { type IrKernel, type Lowered, lower, type Specialization } from '@lockstep-gpu/compiler';
import { openStore } from '#disk';
import type { BinaryCache, CacheEntry, DeviceInfo, Target } from '../backend.ts';
import type { CacheOptions, Store } from './store.ts';

/** A kernel that lowers faster than this is not worth a file. */
const WORTH_KEEPING_MILLISECONDS = 4;

export class DeviceCache {
  readonly #store: Store;
  readonly #info: DeviceInfo;

  constructor(store: Store, info: DeviceInfo) {
    this.#store = store;
    this.#info = info;
  }

  /** The source is the whole of what the driver compiles, so the compiler's version does not matter. */
  readonly binaries: BinaryCache = (source) => this.#entry('binary', source);

  lower(ir: IrKernel, specialization: Specialization): Lowered {
    const { features } = this.#info;
    const version = this.#store.compilerVersion();
    const entry = version ? this.#store.entry<Lowered>(['lowered', version, features, specialization, ir]) : undefined;
    const kept = entry?.read();
    if (kept) return kept;
    const start = performance.now();
    const lowered = lower(ir, features, specialization);
    if (performance.now() - start >= WORTH_KEEPING_MILLISECONDS) entry?.write(lowered);
    return lowered;
  }

  tuning<T>(key: unknown): CacheEntry<T> {
    return this.#entry('tuning', [this.#store.compilerVersion(), key]);
  }

  #entry<T>(kind: string, key: unknown): CacheEntry<T> {
    const { backend, name, architecture, driver, features } = this.#info;
    return this.#store.entry([kind, backend, name, architecture, driver, features, key]);
  }
}

const caches = new WeakMap<Target, DeviceCache>();

/** The cache of the open device whose `info` this is, if it has one. */
export const cacheOf = (target: Target): DeviceCache | undefined => caches.get(target);

/** The function it returns gives a device an `info` of its own, by which its cache is found. */
export function configureCache(option: boolean | CacheOptions | undefined): (info: DeviceInfo) => DeviceInfo {
  const store = option === false ? undefined : openStore(option === true ? {} : option);
  return (listed) => {
    const info = { ...listed };
    if (store) caches.set(info, new DeviceCache(store, info));
    return info;
  };
}
