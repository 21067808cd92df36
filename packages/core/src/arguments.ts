import {
  fromHalfBits,
  type Leaf,
  layOutArguments,
  leavesOf,
  MAX_ARGUMENT_WORDS,
  type Param,
  type ScalarType,
  toHalfBits,
} from '@lockstep-gpu/compiler';
import type { Device } from './api.ts';
import type { ByteRange } from './backend.ts';
import { DeviceBuffer } from './buffer.ts';
import { describe, inKernel } from './describe.ts';
import { ArgumentError, LimitError } from './errors.ts';
import { SCALAR_RULES, valueAt, wrongScalar } from './host-data.ts';
import type { Kernel } from './kernel.ts';

interface Slot {
  readonly name: string;
  readonly param: Param;
  readonly word: number;
  /** Undefined for a buffer. */
  readonly scalars: readonly (Leaf & { accepts(value: unknown): boolean })[] | undefined;
}

const wide = new ArrayBuffer(8);
const wideWords = new Uint32Array(wide);
const wideFloat = new Float64Array(wide);
const wideInteger = new BigUint64Array(wide);

function acceptorFor({ name, anySign }: ScalarType): (value: unknown) => boolean {
  if (!anySign) return SCALAR_RULES[name].accepts;
  const rules = ['i', 'u'].map((sign) => SCALAR_RULES[(sign + name.slice(1)) as ScalarType['name']]);
  return (value) => rules[0]!.accepts(value) || rules[1]!.accepts(value);
}

/** Checks one kernel's arguments and packs them into arrays that every launch reuses. */
export class ArgumentPacker {
  /** The header's words are left to the caller. */
  readonly words: Uint32Array;
  /** The buffers that were passed, in the order of the parameters. */
  readonly ranges: ByteRange[] = [];
  /** For each buffer parameter, whether it was passed. */
  readonly isPresent: boolean[] = [];
  readonly #floats: Float32Array;
  readonly #slots: readonly Slot[];
  readonly #params: Kernel['params'];
  readonly #context: string;
  readonly #device: Device;

  /** Error messages start with `context`. */
  constructor(kernel: Pick<Kernel, 'name' | 'params'>, device: Device, context = inKernel(kernel.name)) {
    const { firstWord, words } = layOutArguments(kernel.params);
    if (words > MAX_ARGUMENT_WORDS) {
      const what = `${context}: the number of 32-bit argument words`;
      throw new LimitError(what, words, 'limit', MAX_ARGUMENT_WORDS);
    }
    this.words = new Uint32Array(words);
    this.#floats = new Float32Array(this.words.buffer);
    this.#slots = Object.entries(kernel.params).map(([name, param]) => {
      const leaves = param.kind === 'buffer' ? undefined : leavesOf(param);
      const scalars = leaves?.map((leaf) => ({ ...leaf, accepts: acceptorFor(leaf.type) }));
      return { name, param, word: firstWord.get(name)!, scalars };
    });
    this.#params = kernel.params;
    this.#context = context;
    this.#device = device;
  }

  pack(args: Readonly<Record<string, unknown>>): void {
    if (typeof args !== 'object' || args === null || Array.isArray(args)) {
      throw new ArgumentError(`${this.#context}: the arguments must be an object, not ${describe(args)}`);
    }
    const slots = this.#slots;
    // Names usually come in the order of the parameters, which spares looking them up.
    let place = 0;
    for (const name in args) {
      if (slots[place++]?.name !== name && !Object.hasOwn(this.#params, name)) throw this.#unknown(name);
    }

    let buffers = 0;
    let passed = 0;
    for (const slot of slots) {
      const value = args[slot.name];
      if (slot.scalars) this.#packValue(slot, value);
      else {
        const range = this.#packBuffer(slot, value);
        this.isPresent[buffers++] = range !== undefined;
        if (range) this.ranges[passed++] = range;
      }
    }
    if (this.ranges.length !== passed) this.ranges.length = passed;
  }

  #packBuffer({ name, param, word }: Slot, value: unknown): ByteRange | undefined {
    const { type, optional, nullable, accepts, align } = param as Extract<Param, { kind: 'buffer' }>;
    if (value === undefined || (value === null && nullable)) {
      if (value === undefined && !optional) {
        const fix = `pass a buffer${accepts === 'any' ? '' : ` of ${type.name}`}${nullable ? ', or null' : ''}`;
        throw new ArgumentError(`${this.#argument(name)} is missing; ${fix}`);
      }
      this.words[word] = 0;
      return undefined;
    }
    const isAccepted =
      accepts && value instanceof DeviceBuffer && (accepts === 'any' || accepts.includes(value.type.name));
    const range = DeviceBuffer.rangeOf(value, isAccepted ? value.type : type, this.#device);
    if (typeof range === 'string') throw new ArgumentError(`${this.#argument(name)} ${range}`);
    if (range.byteOffset % (align ?? type.align) !== 0) {
      const cause = `starts at byte ${range.byteOffset} of its buffer, and the kernel needs a multiple of ${align ?? type.align}`;
      throw new ArgumentError(`${this.#argument(name)} ${cause}`);
    }
    if (range.byteLength >= 2 ** 31 * type.size) {
      const what = `${this.#argument(name)}: its length in elements of ${type.name}`;
      throw new LimitError(what, Math.floor(range.byteLength / type.size), 'limit', 2 ** 31 - 1);
    }
    this.words[word] = range.byteLength / type.size;
    return range;
  }

  #packValue(slot: Slot, value: unknown): void {
    const scalars = slot.scalars!;
    for (let i = 0, word = slot.word; i < scalars.length; i++, word++) {
      const { path, type, accepts } = scalars[i]!;
      const scalar = valueAt(value, path);
      if (!accepts(scalar)) {
        if (value === undefined) throw new ArgumentError(`${this.#argument(slot.name)} is missing`);
        throw wrongScalar(this.#argument([slot.name, ...path].join('.')), type, scalar);
      }
      if (type.size === 8) {
        if (typeof scalar === 'bigint') wideInteger[0] = scalar;
        else wideFloat[0] = scalar as number;
        this.words[word++] = wideWords[0]!;
        this.words[word] = wideWords[1]!;
      } else if (type.name === 'f32') this.#floats[word] = scalar as number;
      else if (type.name === 'f16') this.#floats[word] = fromHalfBits(toHalfBits(scalar as number));
      else this.words[word] = scalar as number;
    }
  }

  #argument(name: string): string {
    return `${this.#context}: argument \`${name}\``;
  }

  #unknown(name: string): ArgumentError {
    const known = this.#slots.map((slot) => slot.name).join(', ') || 'nothing';
    return new ArgumentError(`${this.#argument(name)} is not one of its parameters; it takes ${known}`);
  }
}
