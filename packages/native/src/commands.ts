/**
 * A command is an array of doubles: its length, its opcode, its ticket, then the fields listed below. A place is an
 * allocation's id and a byte offset. include/lockstep/executor.h reads them.
 */
import { MAX_ARGUMENT_WORDS } from '@lockstep-gpu/compiler';

export const Opcode = {
  /** Id, bytes. */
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
  /**
   * Group size, dynamic shared bytes, bytes of source, and 1 if its binary will be asked for. The source comes with it,
   * followed by any binary from an earlier run. Programs are numbered in order from 0.
   */
  compile: 6,
  /** Program, groups, buffer count, their places, word count, then the words packed two to a field. */
  launch: 7,
  /** Has a reply. */
  finish: 8,
  /** Has a reply. */
  close: 9,
  /** Program, and 1 for its binary or 0 for its resources. Has a reply. */
  describe: 10,
} as const;

export type Opcode = (typeof Opcode)[keyof typeof Opcode];

const HEADER_FIELDS = 3;
const FIXED_LAUNCH_FIELDS = 6;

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

  addWords(words: Uint32Array, count: number): void {
    this.add(count);
    const start = 2 * this.#length;
    for (let i = 0; i < count; i++) this.#words[start + i] = words[i]!;
    this.fields[0] = this.#length + ((count + 1) >> 1);
  }
}
