/** What the sanitizer knows about each memory and each access of one launch. */
import { laneCountOf, type Memory, operandsOf, sizeOf, visit } from '@lockstep-gpu/compiler';
import type { Access } from '../emit/statements.ts';
import { paddedBytes } from '../emit/storage.ts';
import { allocate } from '../memory.ts';
import type { Launch } from '../program.ts';
import { AccessKind, Shadow } from './shadow.ts';

export interface Region {
  readonly memory: Memory;
  readonly space: Memory['space'];
  readonly byteLength: number;
  /** Where it starts in its shadow, which a buffer shares with the others in its allocation. */
  readonly byteOffset: number;
  readonly cellBytes: number;
  /** Absent where there can be no race. */
  readonly shadow: Shadow | undefined;
  /** For shared and local memory: the group or thread that last wrote each cell, so nothing needs clearing. */
  readonly writers: Float64Array | undefined;
  /** The cells from one thread's copy of a local memory to the next. */
  readonly cellsPerThread: number;
  /** A buffer's whole allocation. */
  readonly contents: Int32Array | undefined;
}

export interface Site {
  readonly access: Access;
  readonly region: Region;
  readonly kind: AccessKind;
  readonly stride: number;
  readonly offset: number;
  readonly bytes: number;
  /** Whether the thread learns, or keeps part of, what was there. */
  readonly reads: boolean;
  /** Whether it is an atomic on a buffer whose result the thread looks at. */
  readonly polls: boolean;
}

function kindOf(access: Access): AccessKind {
  if (access.kind === 'atomic') return access.op === 'load' ? AccessKind.atomicRead : AccessKind.atomicWrite;
  return access.kind === 'load' ? AccessKind.read : AccessKind.write;
}

export class Regions {
  readonly #launch: Launch;
  readonly #buffers = new Map<number, Region>();
  /** For each memory, the size of its narrowest access. */
  readonly #narrowest = new Map<number, number>();
  readonly #usedRegisters = new Set<number>();

  constructor(launch: Launch) {
    this.#launch = launch;
    const { program, buffers, words } = launch;
    const written = new Set<number>();
    for (const access of program.sites) {
      const { memory } = access.address;
      this.#narrowest.set(memory, Math.min(this.#cellBytes(memory), sizeOf(access.type)));
      if (kindOf(access) <= AccessKind.atomicWrite) written.add(memory);
    }
    visit(program.kernel.body, (statement) => {
      for (const value of operandsOf(statement)) if (value.kind === 'register') this.#usedRegisters.add(value.id);
    });

    const bound = program.buffers
      .map((memory, i) => ({ memory, ...buffers[i]! }))
      .filter(({ memory }) => memory.lengthWord !== undefined);
    for (const allocation of new Set(bound.map((range) => range.allocation))) {
      const aliases = bound.filter((range) => range.allocation === allocation);
      const cellBytes = Math.min(...aliases.map(({ memory }) => this.#cellBytes(memory.id)));
      const raceable = aliases.some(({ memory }) => written.has(memory.id));
      const shadow = raceable ? new Shadow(allocation.byteLength, cellBytes) : undefined;
      for (const { memory, byteOffset } of aliases) {
        // The range itself would not do: an empty buffer is bound as spare bytes.
        const byteLength = words[memory.lengthWord!]! * memory.elementSize;
        this.#buffers.set(memory.id, {
          memory,
          space: memory.space,
          byteLength,
          byteOffset,
          cellBytes,
          shadow,
          writers: undefined,
          cellsPerThread: 0,
          contents: new Int32Array(allocation),
        });
      }
    }
  }

  #cellBytes(memory: number): number {
    return this.#narrowest.get(memory) ?? 8;
  }

  /** The program's sites, with fresh shared and local memory. Those of the report buffer are left undefined. */
  sitesForGroup(): (Site | undefined)[] {
    const { kernel, sites, copies } = this.#launch.program;
    const regions = new Map(this.#buffers);
    for (const memory of kernel.memories) {
      if (memory.space === 'buffer') continue;
      const { space } = memory;
      const byteLength = memory.length * memory.elementSize;
      const cellBytes = this.#cellBytes(memory.id);
      const cells = paddedBytes(memory) / cellBytes;
      const perThread = space === 'local' && copies > 1;
      const writerBytes = cells * (perThread ? copies : 1) * Float64Array.BYTES_PER_ELEMENT;
      regions.set(memory.id, {
        memory,
        space,
        byteLength,
        byteOffset: 0,
        cellBytes,
        shadow: space === 'shared' ? new Shadow(byteLength, cellBytes) : undefined,
        writers: space === 'constant' ? undefined : new Float64Array(allocate(writerBytes, 'the sanitizer')),
        cellsPerThread: perThread ? cells : 0,
        contents: undefined,
      });
    }
    return sites.map((access) => {
      const region = regions.get(access.address.memory);
      const observes = access.kind === 'atomic' && !!access.result && this.#usedRegisters.has(access.result.id);
      const updates = access.kind === 'atomic' && access.op !== 'store' && access.op !== 'exchange';
      return (
        region && {
          access,
          region,
          kind: kindOf(access),
          stride: access.address.stride,
          offset: access.address.offset,
          bytes: sizeOf(access.type) * laneCountOf(access),
          reads: access.kind === 'load' || observes || updates,
          polls: observes && region.space === 'buffer',
        }
      );
    });
  }
}
