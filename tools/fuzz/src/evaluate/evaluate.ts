/**
 * What a program means, worked out from its syntax tree with nothing of the compiler's. The threads of a group take each
 * statement together, which is one of the orders that a program without races allows.
 */
import {
  type Expression,
  isFloat,
  type KernelArray,
  type Literal,
  type Machine,
  type Operation,
  type Part,
  type Program,
  type Statement,
  type Triple,
  type Value,
  volume,
} from '../program.ts';
import { wrap } from './integer-operations.ts';
import { Cells, Meaningless, toValue } from './memory.ts';
import { operationFor } from './operations.ts';
import { ANY, isBounded, isExact, type Real } from './reals.ts';

/** An index is out of range or an assertion is false, so the launch must fail. */
export class Fault {
  readonly node: Expression | Statement;
  constructor(node: Expression | Statement) {
    this.node = node;
  }
}

/** An uncertain float would decide an integer or a boolean. */
export class Undecided {
  readonly node: Expression;
  readonly operands: readonly Value[];
  constructor(node: Expression, operands: readonly Value[]) {
    this.node = node;
    this.operands = operands;
  }
}

export interface Outcome {
  /** The last contents of each allocation. */
  readonly allocations: ReadonlyMap<readonly Literal[], Cells>;
  readonly logs: readonly string[];
}

interface Thread {
  readonly group: number;
  readonly localIndex: number;
  phase: number;
  readonly names: Map<string, Value>;
  readonly arrays: Map<KernelArray, Cells>;
  /** Set while the thread is on its way out of the statements around it. */
  jump?: { readonly kind: 'break' | 'continue' | 'return'; readonly label?: string; readonly value?: Value };
}

type Node<Kind> = (Expression | Statement) & { readonly kind: Kind };

const MOST_STEPS = 400_000;
const MOST_LOGS = 250;
const REDUCTIONS = {
  Add: '($0 + $1)',
  Sub: '($0 - $1)',
  Min: 'Math.min($0, $1)',
  Max: 'Math.max($0, $1)',
  And: '($0 & $1)',
  Or: '($0 | $1)',
  Xor: '($0 ^ $1)',
};

const typesOf = ({ element }: KernelArray) => element.leaves.map(({ type }) => type);
const cellCount = ({ element }: KernelArray, part: Part) =>
  part === 'element' ? element.leaves.length : part === 'four' ? 4 : 1;
const placeIn = ([x, y]: Triple, i: number): Triple => [i % x, Math.floor(i / x) % y, Math.floor(i / (x * y))];
const running = (threads: readonly Thread[]) => threads.filter(({ jump }) => !jump);

function land(threads: readonly Thread[], kind: 'break' | 'continue', label: string): void {
  for (const thread of threads) if (thread.jump?.kind === kind && thread.jump.label === label) thread.jump = undefined;
}

class Evaluation {
  readonly allocations = new Map<readonly Literal[], Cells>();
  readonly logs: string[] = [];
  readonly #program: Program;
  readonly #machine: Machine;
  readonly #functions = new Map<string, Node<'function'>>();
  #steps = 0;

  constructor(program: Program, machine: Machine) {
    this.#program = program;
    this.#machine = machine;
    const { arrays, threads, groupSize } = program.setup;
    for (const array of arrays) {
      const { allocation } = array;
      const isWritable = arrays.some((other) => other.allocation === allocation && other.space === 'inout');
      if (allocation) this.allocations.set(allocation, new Cells(typesOf(array), allocation, isWritable));
    }
    const groupCount = threads.map((count, axis) => Math.ceil(count / groupSize[axis]!)) as unknown as Triple;
    for (let group = 0; group < volume(groupCount); group++) this.#run(program.body, this.#spawn(group, groupCount));
  }

  #spawn(group: number, groupCount: Triple): Thread[] {
    const { arrays: declared, scalars, threads, groupSize } = this.#program.setup;
    const { subgroupSize } = this.#machine;
    const arrays = declared.map((array): [KernelArray, Cells] => {
      if (array.allocation) return [array, this.allocations.get(array.allocation)!];
      return [array, new Cells(typesOf(array), [], true)];
    });
    const common = scalars.map(({ name, type, value }): [string, Value] => [name, toValue(type, value)]);
    for (const { name, length } of declared) common.push([`${name}.length`, BigInt(length)]);
    const groupId = placeIn(groupCount, group);
    return Array.from({ length: volume(groupSize) }).flatMap((_, localIndex) => {
      const localId = placeIn(groupSize, localIndex);
      const globalId = localId.map((id, axis) => groupId[axis]! * groupSize[axis]! + id);
      if (globalId.some((id, axis) => id >= threads[axis]!)) return [];
      const names = new Map(common)
        .set('which', BigInt(this.#program.which))
        .set('gpu.localIndex', BigInt(localIndex))
        .set('gpu.lane', BigInt(localIndex % subgroupSize))
        .set('gpu.subgroupId', BigInt(Math.floor(localIndex / subgroupSize)));
      for (const [name, ids] of Object.entries({ localId, globalId, groupId, groupCount })) {
        for (const [axis, id] of ids.entries()) names.set(`gpu.${name}.${'xyz'[axis]}`, BigInt(id));
      }
      return [{ group, localIndex, phase: 0, names, arrays: new Map(arrays) }];
    });
  }

  /** The array's cells, and the first of those that an access touches. */
  #locate(node: Node<'load' | 'atomic' | 'store' | 'unpack'>, part: Part, thread: Thread): [Cells, number] {
    const { array } = node;
    const index = Number(this.#value(node.args[0]!, thread));
    const cells = thread.arrays.get(array);
    if (!cells) throw new Meaningless(`${array.name} is not declared`);
    if (index < 0 || index + (part === 'four' ? 4 : 1) > array.length) throw new Fault(node);
    return [cells, (array.start + index) * array.element.leaves.length + (typeof part === 'number' ? part : 0)];
  }

  #operate(operation: Operation, ...args: Value[]): Value {
    return operation.run(args as never, this.#machine)!;
  }

  #atomic(node: Node<'atomic'>, thread: Thread): Value {
    const { name, type } = node;
    const [cells, cell] = this.#locate(node, 0, thread);
    const [first, second] = this.#values(node.args.slice(1), thread) as [Value, Value];
    const use = node.isReduction ? 'reduce' : 'write';
    const old = cells.read(cell, thread, use);
    let next = first;
    if (name === 'Load') return old;
    if (name === 'CompareExchange') {
      const bits = [old, first].map((x) => (typeof x === 'object' ? (isExact(x) ? x.low : Number.NaN) : x));
      if (bits.some(Number.isNaN)) throw new Meaningless('it compares the bits of an uncertain float');
      next = Object.is(bits[0], bits[1]) ? second : old;
    } else if (name !== 'Exchange' && name !== 'Store') {
      next = this.#operate(operationFor(REDUCTIONS[name], type, type), old, first);
      if (isFloat(type) && !isBounded(next as Real)) next = ANY;
    }
    cells.write(cell, next, thread, use);
    return old;
  }

  #call(node: Node<'call'> & { readonly name: string }, thread: Thread): Value {
    const callee = this.#functions.get(node.name);
    if (!callee) throw new Meaningless(`${node.name} is not declared`);
    for (const [i, value] of this.#values(node.args, thread).entries()) thread.names.set(callee.params[i]!, value);
    this.#run(callee.bodies[0]!, [thread]);
    const returned = thread.jump?.value;
    thread.jump = undefined;
    return returned ?? this.#value(callee.args[0]!, thread);
  }

  #read(name: string, thread: Thread): Value {
    const value = thread.names.get(name);
    if (value === undefined) throw new Meaningless(`${name} is not declared`);
    return value;
  }

  #values(nodes: readonly Expression[], thread: Thread): Value[] {
    return nodes.map((node) => this.#value(node, thread));
  }

  #value(node: Expression, thread: Thread): Value {
    if (++this.#steps > MOST_STEPS) throw new Meaningless('it runs too long');
    const { args } = node;
    switch (node.kind) {
      case 'literal':
        return toValue(node.type, node.value);
      case 'name':
        return this.#read(node.name, thread);
      case 'assign': {
        const value = this.#value(args[0]!, thread);
        thread.names.set(node.name, value);
        return value;
      }
      case 'increment': {
        const old = this.#read(node.name, thread) as bigint;
        thread.names.set(node.name, wrap(node.type as 'i32', old + 1n));
        return old;
      }
      case 'operation': {
        const operands = this.#values(args, thread);
        const value = node.operation.run(operands as never, this.#machine);
        if (value === undefined) throw new Undecided(node, operands);
        return value;
      }
      case '?:':
        return this.#value(args[this.#value(args[0]!, thread) ? 1 : 2]!, thread);
      case '&&':
        return this.#value(args[0]!, thread) && this.#value(args[1]!, thread);
      case '||':
        return this.#value(args[0]!, thread) || this.#value(args[1]!, thread);
      case 'load': {
        const [cells, cell] = this.#locate(node, node.leaf, thread);
        return cells.read(cell, thread);
      }
      case 'atomic':
        return this.#atomic(node, thread);
      case 'call':
        return this.#call(node as never, thread);
    }
  }

  #run(body: readonly Statement[], entering: readonly Thread[]): void {
    let threads = entering;
    for (const node of body) {
      threads = running(threads);
      if (threads.length === 0) return;
      this.#runTogether(node, threads);
    }
  }

  #loop(node: Statement & { readonly label: string; readonly name: string }, entering: readonly Thread[]): void {
    const [first, test, update] = node.args as [Expression, Expression, Expression];
    const passing = (threads: readonly Thread[]) => threads.filter((thread) => this.#value(test, thread));
    for (const thread of entering) thread.names.set(node.name, this.#value(first, thread));
    for (let threads = node.kind === 'do' ? entering : passing(entering); threads.length > 0; ) {
      if (node.kind !== 'for') for (const thread of threads) this.#value(update, thread);
      this.#run(node.bodies[0]!, threads);
      land(threads, 'continue', node.label);
      threads = running(threads);
      if (node.kind === 'for') for (const thread of threads) this.#value(update, thread);
      threads = passing(threads);
    }
  }

  #collective({ collective, args, name }: Node<'collective'>, threads: readonly Thread[]): void {
    const operands = threads.map((thread) => this.#values(args, thread));
    const size = collective.span === 'group' ? threads.length : this.#machine.subgroupSize;
    for (const [i, thread] of threads.entries()) {
      const lane = i % size;
      thread.names.set(name, collective.run(operands.slice(i - lane, i - lane + size) as never, lane));
    }
  }

  #runTogether(node: Statement, threads: readonly Thread[]): void {
    const { args, bodies } = node;
    const isCollective = node.kind === 'barrier' || node.kind === 'collective';
    if (isCollective && threads.length < volume(this.#program.setup.groupSize)) throw new Meaningless('it diverges');
    switch (node.kind) {
      case 'if': {
        const arms: [Thread[], Thread[]] = [[], []];
        for (const thread of threads) arms[this.#value(args[0]!, thread) ? 0 : 1].push(thread);
        for (const [i, arm] of arms.entries()) this.#run(bodies[i]!, arm);
        return;
      }
      case 'for':
      case 'while':
      case 'do':
        this.#loop(node, threads);
        break;
      case 'each': {
        const items = new Map(threads.map((thread) => [thread, this.#values(args, thread)]));
        for (const i of args.keys()) {
          for (const thread of threads) thread.names.set(node.name, items.get(thread)![i]!);
          this.#run(bodies[0]!, threads);
          land(threads, 'continue', node.label);
        }
        break;
      }
      case 'switch': {
        const starts = threads.map((thread) => {
          const match = node.cases.indexOf(this.#value(args[0]!, thread) as bigint);
          return match >= 0 ? match : node.cases.indexOf('default');
        });
        for (const [i, body] of bodies.entries()) {
          const started = threads.filter((_, n) => starts[n]! >= 0 && starts[n]! <= i);
          this.#run(body, started);
        }
        break;
      }
      case 'block':
        this.#run(bodies[0]!, threads);
        break;
      case 'function':
        this.#functions.set(node.name, node);
        return;
      case 'collective':
        this.#collective(node, threads);
        return;
      default:
        for (const thread of threads) this.#runAlone(node, thread);
        return;
    }
    land(threads, 'break', node.label);
  }

  #runAlone(node: Statement, thread: Thread): void {
    const { args } = node;
    switch (node.kind) {
      case 'const':
      case 'let':
        thread.names.set(node.name, this.#value(args[0]!, thread));
        break;
      case 'effect':
        this.#value(args[0]!, thread);
        break;
      case 'store': {
        const [cells, first] = this.#locate(node, node.part, thread);
        const old = node.compound && cells.read(first, thread);
        for (const [i, value] of this.#values(args.slice(1), thread).entries()) {
          cells.write(first + i, node.compound ? this.#operate(node.compound, old!, value) : value, thread);
        }
        break;
      }
      case 'unpack': {
        const [cells, first] = this.#locate(node, node.part, thread);
        for (let i = 0; i < cellCount(node.array, node.part); i++) {
          thread.names.set(node.names[i]!, cells.read(first + i, thread));
        }
        break;
      }
      case 'local': {
        const types = typesOf(node.array);
        const zeros = Array.from({ length: node.array.length }, () => types.map((type) => (isFloat(type) ? 0 : 0n)));
        thread.arrays.set(node.array, new Cells(types, zeros.flat(), false));
        break;
      }
      case 'break':
      case 'continue':
        thread.jump = { kind: node.kind, label: node.label };
        break;
      case 'return':
        thread.jump = { kind: 'return', value: args[0] && this.#value(args[0], thread) };
        break;
      case 'barrier':
        thread.phase++;
        break;
      case 'assert':
        if (!this.#value(args[0]!, thread)) throw new Fault(node);
        break;
      case 'log':
        this.logs.push([node.tag, ...this.#values(args, thread)].join(' '));
        if (this.logs.length > MOST_LOGS) throw new Meaningless('it logs too much');
        break;
    }
  }
}

/** Gives the outcome, or the first reason that there is none. */
export function evaluate(program: Program, machine: Machine): Outcome | Fault | Undecided | Meaningless {
  try {
    return new Evaluation(program, machine);
  } catch (stop) {
    if (stop instanceof Fault && stop.node.kind !== 'assert' && !(program.setup.checked && stop.node.isKept)) {
      return new Meaningless('it indexes out of range, where that need not be reported', { cause: stop });
    }
    if (stop instanceof Fault || stop instanceof Undecided || stop instanceof Meaningless) return stop;
    throw stop;
  }
}
