/**
 * A command is an array of doubles: its length, its opcode, its ticket, then the fields listed below. A place is an
 * allocation's id and a byte offset. include/lockstep/executor.h reads them.
 */
import { type Dim3, MAX_ARGUMENT_WORDS } from '@lockstep-gpu/compiler';
import type { ByteRange } from '@lockstep-gpu/core';

export interface NativeAllocation {
  readonly id: number;
  /** The device's memory that it takes: none if that is someone else's. */
  readonly byteLength: number;
}

export interface NativeProgram {
  readonly id: number;
  readonly name: string;
  /** Absent if each launch has its own. */
  readonly groupSize?: Dim3;
  readonly argumentWords: number;
}

export type Range = ByteRange<NativeAllocation>;

export const Opcode = {
  /** Id. */
  allocate: 0,
  /** Id. */
  free: 1,
  /** Place; the bytes come with it. */
  write: 2,
  /** Place, bytes. Has a reply. */
  read: 3,
  /** Target place, source place, bytes. */
  copy: 4,
  /** Place, bytes. */
  clear: 5,
  /** Program. */
  compile: 6,
  /** Program, groups, buffer count, their places, word count, then the words packed two to a field. */
  launch: 7,
  /** Has a reply. */
  finish: 8,
  /** Has a reply. */
  close: 9,
  /** Program, and 1 for its binary or 0 for its resources. Has a reply. */
  describe: 10,
  /** Counts one more mark as passed. */
  signal: 11,
  /** Another queue's progress, and the count that it must reach. */
  wait: 12,
  stamp: 13,
  /** Has a reply: the times of the stamps since the last, as doubles. */
  stamps: 14,
  /** Graph; its copy, clear and launch commands come with it. */
  createGraph: 15,
  /** Graph, a launch's place in it, then that launch's fields. */
  updateGraph: 16,
  /** Graph. */
  runGraph: 17,
  /** Graph. */
  freeGraph: 18,
} as const;

export type Opcode = (typeof Opcode)[keyof typeof Opcode];

const HEADER_FIELDS = 3;
const FIXED_LAUNCH_FIELDS = 8;

/** Builds one command at a time in an array that the addon reads in place, so a command allocates nothing. */
export class CommandWriter {
  readonly fields: Float64Array;
  readonly #words: Uint32Array;
  #length = 0;

  constructor(maxBuffers: number) {
    // A typed array made from a length may live on the heap, where it moves.
    const buffer = new ArrayBuffer(8 * (HEADER_FIELDS + FIXED_LAUNCH_FIELDS + 2 * maxBuffers + MAX_ARGUMENT_WORDS / 2));
    this.fields = new Float64Array(buffer);
    this.#words = new Uint32Array(buffer);
  }

  begin(opcode: Opcode, ticket = 0): this {
    this.#length = 1;
    return this.add(opcode).add(ticket);
  }

  add(field: number): this {
    this.fields[this.#length] = field;
    this.fields[0] = ++this.#length;
    return this;
  }

  addPlace({ allocation, byteOffset }: Range, skipped = 0): this {
    return this.add(allocation.id).add(byteOffset + skipped);
  }

  addLaunch(program: NativeProgram, buffers: readonly Range[], words: Uint32Array, groups: Dim3): void {
    const count = program.argumentWords;
    this.add(program.id).add(groups[0]).add(groups[1]).add(groups[2]).add(buffers.length);
    for (let i = 0; i < buffers.length; i++) this.addPlace(buffers[i]!);
    this.add(count);
    const start = 2 * this.#length;
    for (let i = 0; i < count; i++) this.#words[start + i] = words[i]!;
    this.fields[0] = this.#length + ((count + 1) >> 1);
  }
}
