import { foldOp, OPS, type OpName, operandType } from './ops.ts';
import { constant, isConstant, registerType } from './scalars.ts';
import type {
  AccessType,
  Address,
  Axis,
  Builtin,
  Dim3,
  Register,
  Span,
  Statement,
  Value,
  ValueType,
  Variable,
} from './types.ts';

/** Appends statements to a block, drawing fresh ids and folding operations on constants. */
export class Builder {
  nextId: number;
  /** The position given to new statements. */
  at: Span | undefined;
  /** The block being appended to. */
  body: Statement[] = [];
  readonly #enclosing: Statement[][] = [];

  constructor(nextId = 0) {
    this.nextId = nextId;
  }

  /** An id that nothing else in the kernel has. */
  id(): number {
    return this.nextId++;
  }

  /** A new register, for a statement to define. */
  register(type: ValueType): Register {
    return { kind: 'register', id: this.id(), type };
  }

  /** Whether the block has ended in a `break` or `return`, after which `emit` drops everything. */
  get ended(): boolean {
    const last = this.body.at(-1)?.kind;
    return last === 'break' || last === 'return';
  }

  /** Appends a statement to the body being built. */
  emit(statement: Statement): void {
    if (!this.ended) this.body.push(statement.at || !this.at ? statement : { ...statement, at: this.at });
  }

  /** Runs `build` with `body` as the current block. */
  within<T>(body: Statement[], build: () => T): T {
    this.#enclosing.push(this.body);
    this.body = body;
    try {
      return build();
    } finally {
      this.body = this.#enclosing.pop()!;
    }
  }

  /** The statement whose one result is this register, found by searching the open blocks. */
  findDefinition({ id }: Register): Statement | undefined {
    return [...this.#enclosing, this.body].flat().findLast((s) => 'result' in s && s.result?.id === id);
  }

  /** The statements that `build` emits, as a block of their own. */
  collect(build: () => void): Statement[] {
    const body: Statement[] = [];
    this.within(body, build);
    return body;
  }

  /** The result of an operation from the table. */
  op(op: OpName, ...args: Value[]): Value {
    const { result } = OPS[op];
    return this.opAs(result === 'T' ? operandType(op, args) : (result as ValueType), op, ...args);
  }

  /** For the operations whose result type is a choice. */
  opAs(type: ValueType, op: OpName, ...args: Value[]): Value {
    if (args.every(isConstant)) {
      const literals = args.map((arg) => arg.value);
      const value = foldOp(op, literals, operandType(op, args), type);
      if (value !== undefined) return { kind: 'constant', type, value };
    }
    const result = this.register(type);
    this.emit({ kind: 'op', op, result, args, at: this.at });
    return result;
  }

  /** The value, converted to `type`. */
  convert(value: Value, type: ValueType): Value {
    return value.type === type ? value : this.opAs(type, 'convert', value);
  }

  /** The same bits as `type`. */
  bitcast(value: Value, type: ValueType): Value {
    return value.type === type ? value : this.opAs(type, 'bitcast', value);
  }

  /** A value's bits as u32 words, low first. */
  toWords(value: Value): Value[] {
    if (value.type === 'bool') return [this.op('select', value, constant('u32', 1), constant('u32', 0))];
    if (value.type.endsWith('32')) return [this.bitcast(value, 'u32')];
    const bits = this.bitcast(value, 'u64');
    return [this.convert(bits, 'u32'), this.convert(this.op('shr', bits, constant('u32', 32)), 'u32')];
  }

  /** A value of `type` from its 32-bit words, low first. */
  fromWords([low, high]: readonly Value[], type: ValueType): Value {
    if (type === 'bool') return this.op('ne', low!, constant('u32', 0));
    if (!high) return this.bitcast(low!, type);
    const shifted = this.op('shl', this.convert(high, 'u64'), constant('u32', 32));
    return this.bitcast(this.op('or', shifted, this.convert(low!, 'u64')), type);
  }

  /** One axis of the thread's or the group's id. */
  builtin(name: Builtin['name'], axis: Axis): Value {
    const result = this.register('i32');
    this.emit({ kind: 'builtin', name, axis, result });
    return result;
  }

  /** The thread's place in its group, with x fastest. */
  localIndex(groupSize: Dim3): Value {
    let index: Value | undefined;
    for (const axis of [2, 1, 0] as const) {
      if (groupSize[axis] === 1) continue;
      const id = this.builtin('localId', axis);
      index = index ? this.op('add', this.op('mul', index, constant('i32', groupSize[axis])), id) : id;
    }
    return index ?? constant('i32', 0);
  }

  /** One of the launch's argument words, read as `type`. */
  argument(word: number, type: 'i32' | 'u32' | 'f32'): Value {
    const result = this.register(type);
    this.emit({ kind: 'argument', word, result });
    return result;
  }

  /** An argument that is a length or a count, and so never negative. */
  count(word: number): Value {
    const result = this.register('i32');
    this.emit({ kind: 'argument', word, result, nonNegative: true });
    return result;
  }

  /** A new variable that starts from `value`. */
  declare(value: Value): Variable {
    const variable = { id: this.id(), type: value.type };
    this.emit({ kind: 'declare', variable, value });
    return variable;
  }

  /** The variable's present value. */
  get(variable: Variable): Value {
    const result = this.register(variable.type);
    this.emit({ kind: 'get', variable, result, at: this.at });
    return result;
  }

  /** Assigns to the variable. */
  set(variable: Variable, value: Value): void {
    this.emit({ kind: 'set', variable, value, at: this.at });
  }

  /** Reads `lanes` neighbouring values. */
  load(address: Address, type: AccessType, lanes = 1, guard?: Value): Register[] {
    const results = Array.from({ length: lanes }, () => this.register(registerType(type)));
    this.emit({ kind: 'load', address, type, results, guard, at: this.at });
    return results;
  }

  /** Writes neighbouring values. */
  store(address: Address, type: AccessType, values: readonly Value[], guard?: Value): void {
    this.emit({ kind: 'store', address, type, values, guard, at: this.at });
  }

  /** A branch, whose sides the two functions build. */
  if(condition: Value, consequent: () => void, alternate: () => void = () => {}): void {
    const at = this.at;
    this.emit({ kind: 'if', condition, consequent: this.collect(consequent), alternate: this.collect(alternate), at });
  }

  /** A block or a loop. `build` gets the label that breaks out of it. */
  labelled(kind: 'block' | 'loop', build: (label: number) => void): void {
    const at = this.at;
    const label = this.id();
    this.emit({ kind, label, body: this.collect(() => build(label)), at });
  }

  /** Leaves the block or loop with this label. */
  break(label: number): void {
    this.emit({ kind: 'break', label });
  }
}
