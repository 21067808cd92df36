/** Names registers and collects instructions. PTX registers are virtual: the driver's assembler allocates them. */
import { type AccessType, type Constant, reinterpret, type Value, type ValueType } from '@lockstep-gpu/compiler';

/** The suffix of an instruction that computes on the type. */
export const TYPES: Readonly<Record<ValueType | AccessType, string>> = {
  bool: 'pred',
  i8: 's8',
  u8: 'u8',
  i16: 's16',
  u16: 'u16',
  i32: 's32',
  u32: 'u32',
  i64: 's64',
  u64: 'u64',
  f32: 'f32',
  f64: 'f64',
};

const PREFIXES = { pred: '%p', b16: '%rs', b32: '%r', b64: '%rd', f32: '%f', f64: '%fd' } as const;
export type RegisterClass = keyof typeof PREFIXES;

export const CLASSES: Readonly<Record<ValueType, RegisterClass>> = {
  bool: 'pred',
  i32: 'b32',
  u32: 'b32',
  i64: 'b64',
  u64: 'b64',
  f32: 'f32',
  f64: 'f64',
};

export function immediate({ type, value }: Pick<Constant, 'type' | 'value'>): string {
  const hex = (bits: 'u32' | 'u64', digits: number) =>
    reinterpret(value, type, bits).toString(16).toUpperCase().padStart(digits, '0');
  if (type === 'f32') return `0f${hex('u32', 8)}`;
  if (type === 'f64') return `0d${hex('u64', 16)}`;
  return type === 'bool' ? (value ? '1' : '0') : String(value);
}

/** Text, or a place kept for instructions that are found to be needed later. */
export type Lines = (string | Lines)[];

export class Writer {
  /** Where instructions go. */
  lines: Lines = [];
  /** The prefix of every instruction: empty, or a predicate. */
  #guard = '';
  readonly #counts = new Map<RegisterClass, number>();
  readonly #names = new Map<number, string>();
  #labels = 0;

  /** A string operand is printed as it is. */
  emit(opcode: string, ...operands: (Value | string | number)[]): void {
    const printed = operands.map((operand) => (typeof operand === 'object' ? this.operand(operand) : operand));
    this.lines.push(`\t${this.#guard}${opcode}${printed.length ? ' ' : ''}${printed.join(', ')};`);
  }

  /** Emits an instruction whose result is a new register, and returns that. */
  compute(result: RegisterClass, opcode: string, ...operands: (Value | string | number)[]): string {
    const register = this.temporary(result);
    this.emit(opcode, register, ...operands);
    return register;
  }

  /** What `emit` adds runs only where `condition` is `expected`; with no condition, everywhere. */
  when(condition: Value | undefined, expected: boolean, emit: () => void): void {
    if (condition) this.#guard = `@${expected ? '' : '!'}${this.inRegister(condition)} `;
    emit();
    this.#guard = '';
  }

  /** Keeps the present place, to be filled through `at`. */
  reserve(): Lines {
    const place: Lines = [];
    this.lines.push(place);
    return place;
  }

  at<T>(place: Lines, emit: () => T): T {
    const { lines } = this;
    this.lines = place;
    const result = emit();
    this.lines = lines;
    return result;
  }

  label(): string {
    return `$L${this.#labels++}`;
  }

  place(label: string): void {
    this.lines.push(`${label}:`);
  }

  temporary(registerClass: RegisterClass): string {
    const count = this.#counts.get(registerClass) ?? 0;
    this.#counts.set(registerClass, count + 1);
    return PREFIXES[registerClass] + count;
  }

  /** The register of an IR register or variable. */
  name({ id, type }: { id: number; type: ValueType }): string {
    let name = this.#names.get(id);
    if (!name) {
      name = this.temporary(CLASSES[type]);
      this.#names.set(id, name);
    }
    return name;
  }

  operand(value: Value): string {
    return value.kind === 'register' ? this.name(value) : immediate(value);
  }

  /** For the places where PTX takes no immediate. */
  inRegister(value: Value): string {
    if (value.kind === 'register') return this.name(value);
    return this.compute(CLASSES[value.type], `mov.${CLASSES[value.type]}`, value);
  }

  /** The declarations of the registers, then the instructions. */
  text(): string {
    const text = [...this.#counts].map(([name, count]) => `\t.reg .${name} ${PREFIXES[name]}<${count}>;`);
    const append = (line: string | Lines): unknown =>
      typeof line === 'string' ? text.push(line) : line.forEach(append);
    append(['', this.lines]);
    return text.join('\n');
  }
}
