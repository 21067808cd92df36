import {
  type Argument,
  type Atomic,
  type Body,
  type CommitCopies,
  constant,
  type If,
  type IrKernel,
  type Labelled,
  type Load,
  LockstepError,
  type OpName,
  operandsOf,
  operandType,
  type Register,
  resultsOf,
  type Statement,
  type Store,
  sizeOf,
  type Value,
  type ValueType,
  visit,
  type WaitCopies,
} from '@lockstep-gpu/compiler';
import { literal, printOperation } from './operations.ts';
import type { Resumption } from './resumption.ts';
import { paddedBytes, type Storage } from './storage.ts';

export type Access = Load | Store | Atomic;

/** What differs between a function's body and a segment of the kernel. Each member gives a line of code, or none. */
export interface Surroundings {
  /** Its carried registers are declared already. */
  readonly resumption?: Resumption;
  leave(label: number): string;
  finish(values: readonly string[]): string;
  afterDefining?(register: Register): string;
  afterIteration?(loop: Labelled): string;
  beforeAccess?(access: Access, index: string): string;
  afterAtomic?(atomic: Atomic): string;
  onCopies?(statement: CommitCopies | WaitCopies): string;
}

export const print = (value: Value): string => (value.kind === 'constant' ? literal(value) : `v${value.id}`);

/** Operations whose result may be an operand's very bits. */
const MOVES: ReadonlySet<OpName> = new Set(['bitcast', 'select', 'neg', 'abs']);

export class StatementPrinter {
  readonly #storage: Storage;
  readonly #subgroupSize: number;
  /** Registers that are read, and those that are defined, in a way that keeps a NaN's bits. */
  readonly #movedFrom = new Set<number>();
  readonly #movedInto = new Set<number>();
  #around!: Surroundings;
  #lines: string[] = [];

  constructor(kernel: IrKernel, storage: Storage, subgroupSize: number) {
    this.#storage = storage;
    this.#subgroupSize = subgroupSize;
    visit(kernel.body, (statement) => {
      if (statement.kind === 'op' && !MOVES.has(statement.op)) return;
      for (const value of operandsOf(statement)) if (value.kind === 'register') this.#movedFrom.add(value.id);
      for (const result of resultsOf(statement)) this.#movedInto.add(result.id);
    });
  }

  /** Variables are assigned, not declared. `after` is a collective that the whole group has just reached. */
  print(body: Body, around: Surroundings, after?: Statement): string[] {
    this.#around = around;
    this.#lines = [];
    if (after?.kind === 'shuffle')
      this.#define(after.result, `exchange[received + ${this.#firstLane} + ${print(after.lane)}]`);
    if (after?.kind === 'ballot')
      this.#define(after.result, `exchange[received + ${this.#firstLane}] & ${(2 ** this.#subgroupSize - 1) | 0}`);
    this.#body(body);
    return this.#lines;
  }

  get #firstLane(): string {
    return `(thread & ${-this.#subgroupSize})`;
  }

  #line(text: string | undefined): void {
    if (text) this.#lines.push(text);
  }

  #declare(keyword: 'const' | 'let', register: Register): string {
    return this.#around.resumption?.carried.has(register.id) ? print(register) : `${keyword} ${print(register)}`;
  }

  #define(register: Register, expression: string): void {
    this.#line(`${this.#declare('const', register)} = ${expression};`);
    this.#line(this.#around.afterDefining?.(register));
  }

  #body(body: Body): void {
    let start = 0;
    for (const [i, statement] of body.entries()) {
      const loops = this.#around.resumption?.loopsIn(statement);
      if (!loops) continue;
      if (start < i) this.#within('resume === 0', body.slice(start, i));
      if (statement.kind === 'loop') this.#line(`if (resume === ${loops.first}) resume = 0;`);
      this.#within(`resume <= ${loops.last}`, [statement]);
      start = i + 1;
    }
    for (const statement of body.slice(start)) this.#line(this.#statement(statement));
  }

  #within(condition: string, statements: Body): void {
    this.#line(`if (${condition}) {`);
    for (const statement of statements) this.#line(this.#statement(statement));
    this.#line('}');
  }

  /** A thread that is resuming takes the branch that holds its loop. */
  #condition(statement: If): string {
    const { resumption } = this.#around;
    if (!resumption?.loopsIn(statement)) return print(statement.condition);
    const last = statement.consequent.reduce((most, nested) => resumption.loopsIn(nested)?.last ?? most, 0);
    return `resume === 0 ? ${print(statement.condition)} : resume <= ${last}`;
  }

  /** Returns the statement's last line, if it has not printed it. */
  #statement(s: Statement): string | undefined {
    switch (s.kind) {
      case 'op':
        this.#define(s.result, printOperation(s.op, s.args.map(print), operandType(s.op, s.args), s.result.type));
        return;
      case 'builtin':
        this.#define(s.result, `${s.name}${s.axis}`);
        return;
      case 'argument':
        this.#define(s.result, argumentName(s));
        return;
      case 'get':
        this.#define(s.result, `v${s.variable.id}`);
        return;
      case 'declare':
      case 'set':
        return `v${s.variable.id} = ${print(s.value)};`;
      case 'load':
      case 'store':
      case 'atomic':
        this.#access(s);
        return;
      case 'barrier':
        return;
      case 'commitCopies':
      case 'waitCopies':
        return this.#around.onCopies?.(s);
      case 'shuffle':
        return `exchange[sent + thread] = ${print(s.value)};`;
      case 'ballot': {
        const [votes, lane] = [`exchange[sent + ${this.#firstLane}]`, `(thread & ${this.#subgroupSize - 1})`];
        return `${votes} = ${votes} & ~(1 << ${lane}) | (${print(s.condition)} ? 1 : 0) << ${lane};`;
      }
      case 'call': {
        const [first] = s.results;
        if (!first) return;
        this.#line(`const results${first.id} = f_${s.callee}(${s.args.map(print).join(', ')});`);
        for (const [i, result] of s.results.entries()) {
          this.#define(result, `results${first.id}${s.results.length > 1 ? `[${i}]` : ''}`);
        }
        return;
      }
      case 'if':
        this.#line(`if (${this.#condition(s)}) {`);
        this.#body(s.consequent);
        if (s.alternate.length) this.#line('} else {');
        this.#body(s.alternate);
        return '}';
      case 'block':
      case 'loop':
        this.#line(`l${s.label}: ${s.kind === 'loop' ? 'for (;;) ' : ''}{`);
        this.#body(s.body);
        if (s.kind === 'loop') this.#line(this.#around.afterIteration?.(s));
        return '}';
      case 'break':
        return this.#around.leave(s.label);
      case 'return':
        return this.#around.finish(s.values.map(print));
      default:
        throw new LockstepError(`the cpu backend runs lowered kernels, and this one has a ${s.kind} statement`);
    }
  }

  #access(access: Access): void {
    const { address, type, guard } = access;
    const memory = this.#storage.memory(address.memory);
    const size = sizeOf(type);
    const element = (lane: number, as = type) => {
      const terms = [
        address.stride === size ? print(address.index) : `${print(address.index)} * ${address.stride / size}`,
      ];
      if (address.offset / size + lane) terms.push(`${address.offset / size + lane}`);
      if (memory.space === 'local') terms.push(`copy * ${paddedBytes(memory) / size}`);
      return `${this.#storage.view(memory, as)}[${terms.join(' + ')}]`;
    };

    const results = resultsOf(access);
    if (guard) {
      for (const result of results) this.#line(`${this.#declare('let', result)} = ${zeroOf(result.type)};`);
      this.#line(`if (${print(guard)}) {`);
    }
    this.#line(this.#around.beforeAccess?.(access, print(address.index)));
    for (const [lane, result] of results.entries()) {
      const name = print(result);
      this.#line(`${guard ? name : this.#declare('let', result)} = ${element(lane)};`);
      if (type === 'f32' && this.#movedFrom.has(result.id)) {
        this.#line(`if (${name} !== ${name}) ${name} = nanFromBits(${element(lane, 'i32')});`);
      }
    }
    for (const [lane, value] of (access.kind === 'store' ? access.values : []).entries()) {
      const name = print(value);
      this.#line(`${element(lane)} = ${name};`);
      if (type === 'f32' && value.kind === 'register' && this.#movedInto.has(value.id)) {
        this.#line(`if (${name} !== ${name}) ${element(lane, 'i32')} = nanToBits(${name});`);
      }
    }
    if (access.kind === 'atomic') {
      this.#line(atomicUpdate(access, element(0)));
      this.#line(this.#around.afterAtomic?.(access));
    }
    if (guard) this.#line('}');
    for (const result of results) this.#line(this.#around.afterDefining?.(result));
  }
}

export const zeroOf = (type: ValueType): string => literal(constant(type, 0));

export const argumentName = ({ word, result }: Argument): string => `word${word}${result.type === 'f32' ? 'f' : ''}`;

/** Only one thread runs at a time, so a plain update is atomic. */
function atomicUpdate({ op, type, args, result }: Atomic, element: string): string | undefined {
  const [operand, replacement] = args.map(print);
  if (op === 'load') return undefined;
  if (op === 'store' || op === 'exchange') return `${element} = ${operand};`;
  if (op === 'compareExchange') return `if (${print(result!)} === ${operand}) ${element} = ${replacement};`;
  return `${element} = ${printOperation(op, [print(result!), operand!], type, type)};`;
}
