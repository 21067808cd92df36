/** Enforces the rules that types.ts states. IR may come from a file or the network, so nothing about it is trusted. */
import { KernelError } from '../errors.ts';
import { LaunchHeader, MAX_ARGUMENT_WORDS } from './arguments.ts';
import { DataChecker, show } from './data-checker.ts';
import { MATRIX_FORMATS, MATRIX_LANES, MOST_PENDING_BATCHES, registerTypeOf } from './matrix.ts';
import { OPS } from './ops.ts';
import { bitWidth, coerceLiteral, isBigInteger, registerType, sizeOf } from './scalars.ts';
import { faultOfTileProduct } from './tile-product.ts';
import type {
  Atomic,
  Body,
  IrFunction,
  IrKernel,
  Load,
  Memory,
  Message,
  Mma,
  Op,
  Register,
  Span,
  Spread,
  Statement,
  Store,
  Value,
  ValueType,
  Variable,
} from './types.ts';
import { PURE_KINDS } from './walk.ts';

/** Passes recurse on nesting, and data that refers to itself must not run for ever. */
const MAX_DEPTH = 500;
const MAX_STATEMENTS = 2 ** 22;

const VALUE_TYPES = ['bool', 'i32', 'u32', 'i64', 'u64', 'f32', 'f64'] as const;
const WORD_TYPES = ['i32', 'u32', 'f32'] as const;
const ACCESS_TYPES = ['i8', 'u8', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64', 'f32', 'f64'] as const;
const FLOAT_ATOMICS = ['load', 'store', 'exchange', 'compareExchange', 'add', 'min', 'max'] as const;
const INTEGER_ATOMICS = [...FLOAT_ATOMICS, 'and', 'or', 'xor'] as const;

/** Passes tell statements apart by the fields they have, so a stray field is an error. So is what only lowering makes. */
const FIELDS: Readonly<Partial<Record<Statement['kind'], readonly string[]>>> = {
  op: ['op', 'result', 'args'],
  builtin: ['name', 'axis', 'result'],
  argument: ['word', 'result', 'nonNegative', 'multipleOf'],
  declare: ['variable', 'value'],
  get: ['variable', 'result'],
  set: ['variable', 'value'],
  load: ['address', 'type', 'guard', 'inBounds', 'results', 'uniform'],
  store: ['address', 'type', 'guard', 'inBounds', 'values', 'async'],
  atomic: ['address', 'type', 'guard', 'inBounds', 'op', 'args', 'result'],
  barrier: ['scope'],
  shuffle: ['result', 'value', 'lane'],
  ballot: ['result', 'condition'],
  broadcast: ['result', 'value'],
  tileProduct: 'rows columns stages operands a b m n k batches sliceLength args sums result'.split(' '),
  mma: ['format', 'left', 'right', 'sum', 'results'],
  spread: ['transposed', 'values', 'results'],
  commitCopies: [],
  waitCopies: ['pending'],
  check: ['condition', 'reason', 'message'],
  log: ['message'],
  call: ['callee', 'args', 'results'],
  if: ['condition', 'consequent', 'alternate'],
  block: ['label', 'body'],
  loop: ['label', 'body'],
  break: ['label'],
  return: ['values'],
};

class Validator extends DataChecker {
  private readonly kernel: IrKernel;
  private readonly ids = new Set<number>();
  /** What each id that can be named here is: `register i32`, `variable f32`, `label`. */
  private readonly scope = new Map<number, string>();
  /** The keys of `scope`, oldest first. */
  private readonly visible: number[] = [];
  private readonly memories = new Map<number, Memory>();
  private readonly functions = new Map<string, IrFunction>();
  private owner: IrFunction | undefined;
  private statements = 0;

  constructor(kernel: IrKernel) {
    super();
    this.kernel = kernel;
  }

  protected fail(cause: string): never {
    const name = this.kernel?.name;
    throw new KernelError(typeof name === 'string' ? name : '', `invalid IR${this.place()}: ${cause}`);
  }

  private claim(id: number): void {
    this.integer('an id', id, 0, this.kernel.nextId - 1);
    if (this.ids.has(id)) this.fail(`id ${id} is defined twice`);
    this.ids.add(id);
  }

  private bind(id: number, meaning: string): void {
    this.claim(id);
    this.scope.set(id, meaning);
    this.visible.push(id);
  }

  private scoped(check: () => void): void {
    const outer = this.visible.length;
    check();
    while (this.visible.length > outer) this.scope.delete(this.visible.pop()!);
  }

  private refer(id: number, meaning: string): void {
    const found = this.scope.get(id);
    if (found !== meaning) this.fail(`${meaning} ${show(id)} is ${found ? `defined as ${found}` : 'not in scope'}`);
  }

  private define(result: Register, types: readonly ValueType[]): void {
    this.object('a result', result);
    this.oneOf("a result's kind", result.kind, ['register']);
    this.oneOf("a result's type", result.type, types);
    this.bind(result.id, `register ${result.type}`);
  }

  private use(what: string, value: Value, types: readonly ValueType[]): void {
    this.object(what, value);
    if (!types.includes(value.type)) this.oneOf(`the type of ${what}`, value.type, types);
    if (value.kind === 'register') {
      this.refer(value.id, `register ${value.type}`);
      return;
    }
    this.oneOf(`the kind of ${what}`, value.kind, ['register', 'constant']);
    const host = value.type === 'bool' ? 'boolean' : isBigInteger(value.type) ? 'bigint' : 'number';
    const exact = typeof value.value === host && Object.is(coerceLiteral(value.type, value.value), value.value);
    this.expect(exact, what, value.value, `a value of ${value.type}`);
  }

  private useAll(field: string, values: readonly Value[], types: readonly ValueType[]): void {
    this.list(field, values, types.length);
    for (const [i, type] of types.entries()) this.use(`${field}[${i}]`, values[i]!, [type]);
  }

  private variable(variable: Variable): ValueType {
    this.object('variable', variable);
    this.oneOf("the variable's type", variable.type, VALUE_TYPES);
    return variable.type;
  }

  run(): void {
    const { kernel } = this;
    this.object('the kernel', kernel);
    this.typed('name', kernel.name, 'string');
    this.typed('checked', kernel.checked, 'boolean');
    this.integer('nextId', kernel.nextId, 0);
    this.integer('occupancy', kernel.occupancy, 0);
    this.integer('argumentWords', kernel.argumentWords, LaunchHeader.words, MAX_ARGUMENT_WORDS);
    for (const size of this.list('groupSize', kernel.groupSize, 3)) this.integer('a group size', size, 1);
    const threads = kernel.groupSize.reduce((a, b) => a * b);
    this.integer("the group's thread count", threads, 1);
    this.oneOf('subgroupSize', kernel.subgroupSize, [1, 2, 4, 8, 16, 32]);
    this.expect(threads % kernel.subgroupSize === 0, 'subgroupSize', kernel.subgroupSize, `a divisor of ${threads}`);
    this.each('sources', kernel.sources, ({ text, file = '', line = 1, column = 0 }) => {
      this.typed('text', text, 'string');
      this.typed('file', file, 'string');
      this.integer('line', line, 1);
      this.integer('column', column, 0);
    });
    this.each('memories', kernel.memories, (memory) => this.memory(memory));
    if (kernel.stopBuffer !== undefined) {
      const memory = this.memories.get(kernel.stopBuffer);
      this.expect(memory?.space === 'buffer' && memory.writable, 'stopBuffer', kernel.stopBuffer, 'a writable buffer');
    }
    this.each('functions', kernel.functions, (callee) => this.function(callee));
    this.body('body', kernel.body);
  }

  private memory(memory: Memory): void {
    this.claim(memory.id);
    this.memories.set(memory.id, memory);
    this.typed('name', memory.name, 'string');
    this.integer('elementSize', memory.elementSize, 1);
    this.oneOf('space', memory.space, ['buffer', 'shared', 'local', 'constant']);
    if (memory.space === 'buffer') {
      const { writable, align, lengthWord = 0, aliasGroup = 0 } = memory;
      this.typed('writable', writable, 'boolean');
      this.oneOf('align', align, [1, 2, 4, 8, 16]);
      this.integer('lengthWord', lengthWord, 0, this.kernel.argumentWords - 1);
      this.integer('aliasGroup', aliasGroup, 0);
      return;
    }
    this.integer('length', memory.length, 1);
    if (memory.space !== 'constant') return;
    for (const word of this.list('words', memory.words)) this.integer('a word', word, 0, 2 ** 32 - 1);
    const needed = Math.ceil((memory.length * memory.elementSize) / 4);
    this.expect(memory.words.length >= needed, 'the number of words', memory.words.length, String(needed));
  }

  private function(callee: IrFunction): void {
    const { name } = callee;
    this.typed('name', name, 'string');
    this.expect(/^\w+$/.test(name) && !/^_|__|_$/.test(name), 'name', name, 'letters, digits and single underscores');
    if (this.functions.has(name)) this.fail(`function ${name} is defined twice`);
    for (const type of this.list('results', callee.results)) this.oneOf("a result's type", type, VALUE_TYPES);
    this.owner = callee;
    this.scoped(() => {
      this.each('params', callee.params, (param) => this.define(param, VALUE_TYPES));
      this.body('body', callee.body);
    });
    if (callee.body.at(-1)?.kind !== 'return') this.fail('a function must end in a return');
    this.owner = undefined;
    this.functions.set(name, callee);
  }

  private body(field: string, body: Body): void {
    if (this.path.length > 2 * MAX_DEPTH) this.fail(`blocks are nested more than ${MAX_DEPTH} deep`);
    this.scoped(() =>
      this.each(field, body, (s, index) => {
        if (++this.statements > MAX_STATEMENTS) this.fail(`there are more than ${MAX_STATEMENTS} statements`);
        this.shape(s);
        const leaves = s.kind === 'break' || s.kind === 'return';
        if (leaves && index < body.length - 1) this.fail(`a statement follows this ${s.kind}`);
        if (this.owner && !PURE_KINDS.includes(s.kind)) this.fail(`a function is pure, so it cannot hold a ${s.kind}`);
        if (this.owner && s.kind === 'return' && body !== this.owner.body)
          this.fail('a function returns only at its end');
        this.statement(s);
      }),
    );
  }

  private shape(s: Statement): void {
    this.expect(typeof s.kind === 'string' && Object.hasOwn(FIELDS, s.kind), 'kind', s.kind, 'a kind of statement');
    for (const field in s) {
      if (field === 'kind' || field === 'at' || FIELDS[s.kind]!.includes(field)) continue;
      this.fail(`a ${s.kind} has no field ${show(field)}`);
    }
    if (s.at !== undefined) this.span(s.at);
  }

  private span(at: Span): void {
    this.object('at', at);
    this.integer('at.source', at.source, 0, this.kernel.sources.length - 1);
    this.integer('at.end', at.end, 0, this.kernel.sources[at.source]!.text.length);
    this.integer('at.start', at.start, 0, at.end);
  }

  private statement(s: Statement): void {
    switch (s.kind) {
      case 'op':
        this.op(s);
        break;
      case 'builtin':
        this.oneOf('name', s.name, ['localId', 'groupId']);
        this.oneOf('axis', s.axis, [0, 1, 2]);
        this.define(s.result, ['i32']);
        break;
      case 'argument':
        this.integer('word', s.word, 0, this.kernel.argumentWords - 1);
        if (s.nonNegative !== undefined) this.typed('nonNegative', s.nonNegative, 'boolean');
        if (s.multipleOf !== undefined) this.integer('multipleOf', s.multipleOf, 1);
        this.define(s.result, WORD_TYPES);
        break;
      case 'declare':
        this.use('value', s.value, [this.variable(s.variable)]);
        this.bind(s.variable.id, `variable ${s.variable.type}`);
        break;
      case 'get':
      case 'set':
        if (s.kind === 'get') this.define(s.result, [this.variable(s.variable)]);
        else this.use('value', s.value, [this.variable(s.variable)]);
        this.refer(s.variable.id, `variable ${s.variable.type}`);
        break;
      case 'load':
      case 'store':
      case 'atomic':
        this.access(s);
        break;
      case 'barrier':
        this.oneOf('scope', s.scope, ['shared', 'all']);
        break;
      case 'shuffle':
      case 'broadcast':
      case 'ballot':
        if (s.kind === 'ballot') this.use('condition', s.condition, ['bool']);
        else this.use('value', s.value, ['u32']);
        if (s.kind === 'shuffle') this.use('lane', s.lane, ['i32']);
        this.define(s.result, ['u32']);
        break;
      case 'tileProduct': {
        const fault = faultOfTileProduct(s, this.kernel);
        if (fault) this.fail(fault);
        this.useAll('args', s.args, ['i32', 'i32', 'i32', 'i32']);
        this.define(s.result, ['bool']);
        break;
      }
      case 'mma':
      case 'spread':
        this.matrix(s);
        break;
      case 'waitCopies':
        this.integer('pending', s.pending, 0, MOST_PENDING_BATCHES);
        break;
      case 'check':
        this.use('condition', s.condition, ['bool']);
        this.oneOf('reason', s.reason, ['bounds', 'assertion']);
        this.message(s.message);
        break;
      case 'log':
        this.message(s.message);
        break;
      case 'call': {
        const callee = this.functions.get(s.callee) ?? this.fail(`function ${show(s.callee)} is not defined earlier`);
        const types = callee.params.map((param) => param.type);
        this.useAll('args', s.args, types);
        this.list('results', s.results, callee.results.length);
        for (const [i, type] of callee.results.entries()) this.define(s.results[i]!, [type]);
        break;
      }
      case 'if':
        this.use('condition', s.condition, ['bool']);
        this.body('consequent', s.consequent);
        this.body('alternate', s.alternate);
        break;
      case 'block':
      case 'loop':
        this.scoped(() => {
          this.bind(s.label, 'label');
          this.body('body', s.body);
        });
        break;
      case 'break':
        this.refer(s.label, 'label');
        break;
      case 'return':
        this.useAll('values', s.values, this.owner?.results ?? []);
    }
  }

  private op({ op, args, result }: Op): void {
    this.expect(typeof op === 'string' && Object.hasOwn(OPS, op), 'op', op, 'an operation');
    const info = OPS[op];
    const first = this.list('args', args, info.params.length)[info.params.indexOf('T')]!;
    this.use(`the operand of ${op}`, first, info.types);
    const resolve = (type: 'T' | ValueType) => (type === 'T' ? first.type : type);
    this.useAll('args', args, info.params.map(resolve));
    this.define(result, typeof info.result === 'string' ? [resolve(info.result)] : info.result);
    if (op === 'bitcast' && bitWidth(first.type) !== bitWidth(result.type)) {
      this.fail(`a bitcast from ${first.type} to ${result.type} changes the width`);
    }
  }

  private matrix(s: Mma | Spread): void {
    this.oneOf(`the subgroupSize of a kernel with ${s.kind}`, this.kernel.subgroupSize, [MATRIX_LANES]);
    let type: ValueType;
    if (s.kind === 'mma') {
      this.oneOf('format', s.format, MATRIX_FORMATS);
      const tiles = s.format === 'f64' && this.list('left', s.left).length === 8 ? 2 : 1;
      for (const [role, count] of Object.entries({ left: 4 * tiles, right: 2 * tiles, sum: 4 }) as ['sum', number][]) {
        this.useAll(role, s[role], Array(count).fill(registerTypeOf(role, s.format)));
      }
      type = registerTypeOf('sum', s.format);
    } else {
      this.typed('transposed', s.transposed, 'boolean');
      type = s.transposed || this.list('values', s.values).length === 8 ? 'u32' : 'f32';
      this.useAll('values', s.values, type === 'u32' ? Array(8).fill('i32') : Array(4).fill('f32'));
    }
    for (const result of this.list('results', s.results, 4)) this.define(result, [type]);
  }

  private message(message: Message): void {
    this.object('message', message);
    for (const value of this.list('message.values', message.values)) this.use('a value', value, VALUE_TYPES);
    const parts = this.list('message.parts', message.parts, message.values.length + 1);
    for (const part of parts) this.typed('a part', part, 'string');
    if (message.formats === undefined) return;
    const formats = this.list('message.formats', message.formats, message.values.length);
    for (const format of formats) this.typed('a format', format, 'string');
  }

  private access(s: Load | Store | Atomic): void {
    this.object('address', s.address);
    const { memory: id, index, stride, offset } = s.address;
    const memory = this.memories.get(id) ?? this.fail(`memory ${show(id)} does not exist`);
    this.oneOf('type', s.type, s.kind === 'atomic' ? WORD_TYPES : ACCESS_TYPES);
    this.use('the index', index, ['i32']);
    this.integer('stride', stride, 0);
    this.integer('offset', offset, -Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
    const size = sizeOf(s.type);
    if (stride % size || offset % size) this.fail(`stride ${stride} and offset ${offset} must be multiples of ${size}`);
    if (s.guard !== undefined) this.use('guard', s.guard, ['bool']);
    if (this.owner && memory.space !== 'constant') this.fail('a function reads only constant memory');
    const readOnly = memory.space === 'constant' || (memory.space === 'buffer' && !memory.writable);
    const writes = s.kind === 'store' || (s.kind === 'atomic' && s.op !== 'load');
    if (readOnly && writes) this.fail(`memory ${show(memory.name)} is read-only`);

    const types = [registerType(s.type)];
    if (s.kind === 'atomic') {
      this.oneOf("an atomic's space", memory.space, ['buffer', 'shared']);
      this.oneOf('op', s.op, s.type === 'f32' ? FLOAT_ATOMICS : INTEGER_ATOMICS);
      this.useAll('args', s.args, s.op === 'load' ? [] : s.op === 'compareExchange' ? [s.type, s.type] : types);
      if (s.op !== 'store') this.define(s.result!, types);
      else if (s.result !== undefined) this.fail('an atomic store has no result');
      return;
    }
    const lanes = s.kind === 'load' ? this.list('results', s.results) : this.list('values', s.values);
    this.oneOf('the number of values', lanes.length, [1, 2, 4, ...[8, 16].filter((n) => n * size <= 16)]);
    if (s.kind === 'store' && s.async !== undefined) {
      this.typed('async', s.async, 'boolean');
      this.oneOf("an async store's space", memory.space, ['shared']);
    }
    if (s.kind === 'store') for (const value of s.values) this.use('a value', value, types);
    else for (const result of s.results) this.define(result, types);
    if (s.kind === 'load' && s.uniform && (memory.space !== 'shared' || s.type !== 'u32' || lanes[1] || s.guard)) {
      this.fail('a uniform load is an unguarded load of one shared u32');
    }
  }
}

/** Throws a `KernelError` that names the first broken rule and its place, unless `kernel` is well-formed IR. */
export function validate(kernel: unknown): asserts kernel is IrKernel {
  new Validator(kernel as IrKernel).run();
}
