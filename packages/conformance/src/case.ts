import type { DataType } from '@lockstep-gpu/compiler';
import type { Backend, Buffer, Device, HostValues } from '@lockstep-gpu/core';
import type { Random } from './random.ts';

/** What a case is given. Buffers made or kept through it are disposed when the case ends. */
export interface Context {
  readonly backend: Backend;
  readonly device: Device;
  /** Seeded by the run's seed and the case's address. */
  readonly random: Random;
  /** The lines that `gpu.log` has printed during this case. */
  readonly logs: readonly string[];
  /** A buffer holding the values. */
  upload<T extends DataType>(type: T, values: NoInfer<HostValues<T>>): Buffer<T>;
  /** An output buffer that holds `poisonOf(type)` throughout. */
  poisoned<T extends DataType>(type: T, length: number): Buffer<T>;
  /** Disposes of it when the case ends. */
  keep<B extends Pick<Buffer, 'dispose'>>(buffer: B): B;
  /** Opens the same device again, through `backend` or a wrapper of it, until the case ends. */
  open(backend: Backend): Promise<Device>;
  /** Runs `work` once for consecutive cases of one batch, with values seeded by the batch's name. */
  shared<T>(work: (random: Random) => Promise<T>): Promise<T>;
  /** Ends the case as skipped. */
  skip(reason: string): never;
}

/** One check of the suite. */
export interface Case {
  /** Such as `ops/add/i32`: unique, and what filters match. */
  readonly address: string;
  /** Cases of one batch share kernels, so they are cheapest in a row on one device. */
  readonly batch?: string;
  /** Slow on a CPU, so the repository's own tests leave it to `lockstep conform`. */
  readonly thorough?: boolean;
  /** Resolves for a pass, and throws for a failure. */
  run(context: Context): Promise<void>;
}

/** The cases `prefix/name`, one for each entry. */
export const casesOf = (prefix: string, runs: Readonly<Record<string, Case['run']>>): Case[] =>
  Object.entries(runs).map(([name, run]) => ({ address: `${prefix}/${name}`, run }));

/** Like `casesOf`, for cases that share kernels. */
export const batchOf = (prefix: string, runs: Readonly<Record<string, Case['run']>>): Case[] =>
  casesOf(prefix, runs).map((entry) => ({ ...entry, batch: prefix }));

export const thorough = (cases: readonly Case[]): Case[] => cases.map((entry) => ({ ...entry, thorough: true }));

/** The cases whose address holds one of the filter's comma-separated parts, in which `*` stands for any text. */
export function selectCases(cases: readonly Case[], filter = ''): Case[] {
  const parts = filter.split(',').filter(Boolean);
  const pattern = new RegExp(parts.map((part) => part.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')).join('|'));
  return cases.filter(({ address }) => pattern.test(address));
}
