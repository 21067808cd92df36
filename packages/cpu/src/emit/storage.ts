import {
  type AccessType,
  type IrKernel,
  type Memory,
  type Register,
  sizeOf,
  type Variable,
} from '@lockstep-gpu/compiler';

export const ARRAY_TYPES = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  f32: Float32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f64: Float64Array,
} as const;

/** A typed array over a memory, or over the frames in which threads keep values between segments. */
export interface View {
  readonly name: string;
  readonly of: Memory | 'frames';
  readonly type: keyof typeof ARRAY_TYPES;
}

export const SLOT_BYTES = 8;
const SLOT_TYPES = { bool: 'i32', i32: 'i32', u32: 'i32', f32: 'f64', f64: 'f64', i64: 'i64', u64: 'u64' } as const;

/** The size of one copy of a shared, local or constant memory. */
export const paddedBytes = ({ length, elementSize }: { length: number; elementSize: number }): number =>
  Math.ceil((length * elementSize) / 16) * 16;

/** Names the typed arrays and frame slots that generated code asks for, and remembers them for the launcher. */
export class Storage {
  readonly views = new Map<string, View>();
  readonly #slots = new Map<number, number>();
  readonly #memories: Map<number, Memory>;

  constructor(kernel: IrKernel) {
    this.#memories = new Map(kernel.memories.map((memory) => [memory.id, memory]));
  }

  get slotCount(): number {
    return this.#slots.size;
  }

  memory(id: number): Memory {
    return this.#memories.get(id)!;
  }

  view(of: View['of'], accessType: AccessType): string {
    const type = accessType === 'u32' ? 'i32' : accessType;
    const name = `${of === 'frames' ? of : `m${of.id}`}_${type}`;
    this.views.set(name, { name, of, type });
    return name;
  }

  /** Where the running thread keeps a value. `frame` is its first slot. */
  slot({ id, type }: Register | Variable): string {
    const slot = this.#slots.get(id) ?? this.#slots.size;
    this.#slots.set(id, slot);
    const held = SLOT_TYPES[type];
    return `${this.view('frames', held)}[${sizeOf(held) === SLOT_BYTES ? `frame + ${slot}` : `frame2 + ${2 * slot}`}]`;
  }
}
