import { apply, convert, infix } from '../evaluate/operations.ts';
import { operatorOf } from '../print.ts';
import {
  type AtomicName,
  type Expression,
  int,
  isFloat,
  literal,
  loadedAs,
  named,
  type Operation,
  type Reduction,
  type Type,
} from '../program.ts';
import type { Family, Region } from './family.ts';
import { randomLiteral } from './literals.ts';
import type { Random } from './random.ts';

export interface Variable {
  readonly name: string;
  readonly type: Type;
  readonly isMutable?: boolean;
  /** Provably the same throughout a group. */
  readonly isUniform?: boolean;
  /** An id, a count or a loop counter: likely to make an index that is in range. */
  readonly isSmall?: boolean;
}

/** What an expression may use. */
export interface Names {
  readonly variables: readonly Variable[];
  readonly regions: readonly Region[];
  readonly functions: readonly { readonly name: string; readonly params: readonly Type[]; readonly result: Type }[];
}

export const uniformPart = ({ variables, regions }: Names): Names => ({
  variables: variables.filter(({ isUniform }) => isUniform),
  regions: regions.filter(({ array, own }) => !own && (array.space === 'input' || array.space === 'table')),
  functions: [],
});

/** The thread's number in the launch, which every program declares first. */
export const THREAD = 't';

export const reductionsOn = (type: Type): readonly Reduction[] =>
  isFloat(type) ? ['Add', 'Sub', 'Min', 'Max'] : ['Add', 'Sub', 'Min', 'Max', 'And', 'Or', 'Xor'];

export const supportsAtomics = ({ array, isWritable }: Region): boolean =>
  isWritable && array.space === 'inout' && ['i32', 'u32', 'f32'].includes(array.element.name);

export const modulo = (value: Expression, count: number): Expression =>
  convert('i32', infix(infix(value, '>>>', literal(value.type, 0n)), '%', literal('u32', BigInt(count))));

const copyOf = (node: Expression): Expression => ({ ...node, args: node.args.map(copyOf) });

export class Expressions {
  readonly assigned = new Set<string>();
  readonly #random: Random;
  readonly #family: Family;

  constructor(random: Random, family: Family) {
    this.#random = random;
    this.#family = family;
  }

  type(): Type {
    return this.#random.weighted(
      this.#family.types,
      (type) => ({ bool: 1, i32: 4, f32: 3, f64: 3 })[type as 'i32'] ?? 2,
    );
  }

  literal(type: Type): Expression {
    const value = randomLiteral(this.#random, type);
    return { kind: 'literal', type, value, untyped: this.#random.chance(0.7), args: [] };
  }

  any(type: Type, names: Names, depth: number = this.#random.pick([1, 1, 2, 2, 2, 3])): Expression {
    if (depth <= 0) return this.#leaf(type, names);
    const random = this.#random;
    const below = (inner: Type) => this.any(inner, names, depth - random.integer(1, 2));
    const targets = names.variables.filter((variable) => variable.isMutable && variable.type === type);
    const callees = names.functions.filter(({ result }) => result === type);
    const atomics = names.regions.filter((region) => supportsAtomics(region) && region.array.element.name === type);
    return random.oneOf<Expression>(
      [
        20,
        () =>
          this.operation(
            random.weighted(this.#family.operations.get(type)!, (op) => op.weight),
            below,
          ),
      ],
      [1.5, () => ({ kind: '?:', type, args: [this.condition(names, depth - 1), below(type), below(type)] })],
      [type === 'bool' && 6, () => ({ kind: random.pick(['&&', '||']), type, args: [below(type), below(type)] })],
      [type === 'i32' && 2, () => this.#affine(names)],
      [targets.length && 0.6, () => this.assignment(random.pick(targets), names, depth - 1)],
      [atomics.length && 0.5, () => this.atomic(random.pick(atomics), names, ['Exchange', 'CompareExchange', 'Load'])],
      [
        callees.length && 8,
        () => {
          const { name, params } = random.pick(callees);
          return { kind: 'call', type, name, args: params.map(below) };
        },
      ],
    );
  }

  /** Often a test of an id or a counter, which splits the threads and tells range analysis something. */
  condition(names: Names, depth = 2): Expression {
    const random = this.#random;
    if (random.chance(0.6)) return this.any('bool', names, Math.max(depth, 1));
    const bound = random.chance(0.7) ? int(random.integer(-1, 9)) : this.#small(names);
    return infix(this.#affine(names), random.pick(['<', '<', '<=', '>', '>=', '===', '!==']), bound);
  }

  assignment({ name, type }: Variable, names: Names, depth?: number): Expression {
    const random = this.#random;
    this.assigned.add(name);
    if (type !== 'bool' && !isFloat(type) && random.chance(0.1)) return { kind: 'increment', type, name, args: [] };
    const update = type !== 'bool' && random.chance(0.7) && this.compound(type);
    const value = this.any(update ? update.params[1]! : type, names, depth);
    const updated: Expression = update
      ? { kind: 'operation', type, operation: update, args: [named(type, name), value] }
      : value;
    return { kind: 'assign', type, name, args: [updated] };
  }

  /** An operation that `x op= y` can spell. */
  compound(type: Type): Operation {
    const choices = this.#family.operations
      .get(type)!
      .filter(({ template, params }) => operatorOf(template) && params[0] === type && params.length === 2);
    return this.#random.weighted(choices, ({ weight }) => weight ** 2);
  }

  /** On an element that the thread owns, so that the old value is certain. */
  atomic(region: Region, names: Names, others: readonly AtomicName[]): Expression {
    const { array } = region;
    const type = array.element.name as Type;
    const name = this.#random.pick([...reductionsOn(type), ...others, ...others]);
    const index = this.index(region, names);
    const args = [index, ...(name === 'Load' ? [] : [this.any(type, names, 1)])];
    if (name === 'CompareExchange') {
      const current: Expression = { kind: 'load', type, array, leaf: 0, args: [copyOf(index)] };
      args.splice(1, 0, this.#random.chance(0.5) ? current : this.literal(type));
    }
    return { kind: 'atomic', type, array, name, isReduction: false, args };
  }

  /** An i32 from 0 to below `count`, in one of the ways that the optimiser may or may not see through. */
  below(count: number, names: Names): Expression {
    const random = this.#random;
    const value = () => (random.chance(0.6) ? this.#affine(names) : this.any('i32', names, 0));
    return random.oneOf(
      [5, () => int(random.integer(0, count - 1))],
      [2, () => infix(value(), '&', int(2 ** Math.floor(Math.log2(count)) - 1))],
      [1, () => modulo(value(), count)],
      [0.5, () => apply('Math.abs($0)', infix(value(), '%', int(count)))],
      [1, () => apply('gpu.clamp($0, $1, $2)', value(), int(0), int(count - 1))],
    );
  }

  /** The first of `span` elements. Outside owned regions it may be out of range, until it is reconditioned. */
  index({ array, own }: Region, names: Names, span = 1): Expression {
    const random = this.#random;
    if (own) return this.#disguise(ownedIndex(own, this.below(own.size - span + 1, names)));
    const length = () => (array.space === 'input' ? named('i32', `${array.name}.length`) : int(array.length));
    return random.oneOf(
      [array.space === 'input' ? 6 : 2, () => this.#disguise(this.#affine(names))],
      [2, () => this.below(array.length - span + 1, names)],
      // One past the end is in reach. In a table that is refused if it is a constant.
      [array.space !== 'table' && 0.7, () => this.below(array.length - span + 2, names)],
      [1, () => infix(infix(length(), '-', int(span)), '-', this.#small(names))],
      [
        span > 1 && 6,
        () => infix(infix(this.#small(names), '*', int(4)), '+', random.pick([int(0), named('i32', 'm')])),
      ],
    );
  }

  operation(operation: Operation, operand: (type: Type) => Expression): Expression {
    const random = this.#random;
    const args = operation.params.map((type, i) => (i > 0 && random.chance(0.3) ? this.literal(type) : operand(type)));
    const [first, second] = args;
    // Rules such as x - x and (x + c) < x need an operand to come back.
    const repeated = first?.args.find(({ kind }) => kind === 'name') ?? first;
    if (repeated?.kind === 'name' && repeated.type === second?.type && random.chance(0.12)) args[1] = copyOf(repeated);
    return { kind: 'operation', type: operation.result, operation, args };
  }

  #small(names: Names): Expression {
    return this.#recent(names.variables.filter(({ isSmall }) => isSmall));
  }

  #recent(variables: readonly Variable[]): Expression {
    const { type, name } = this.#random.pick(this.#random.chance(0.6) ? variables.slice(-3) : variables);
    return named(type, name);
  }

  #affine(names: Names): Expression {
    const random = this.#random;
    let sum = this.#small(names);
    if (random.chance(0.3)) sum = infix(sum, random.pick(['*', '*', '<<', '>>', '&', '%']), int(random.integer(1, 4)));
    if (random.chance(0.3)) sum = infix(sum, random.pick(['+', '+', '-']), this.#small(names));
    return random.chance(0.4) ? infix(sum, '+', int(random.integer(-2, 6))) : sum;
  }

  /** The same index, by way of a value that wraps or is negative. */
  #disguise(index: Expression): Expression {
    const random = this.#random;
    const detour = random.pick([2 ** 31 - 1, -(2 ** 31), 2 ** 30, -100, 2 ** 29 + 1]);
    const hidden = () => infix(named('i32', 'n'), '*', int(detour));
    return random.oneOf(
      [20, () => index],
      [1, () => infix(infix(index, '+', int(detour)), '-', int(detour))],
      [
        1,
        () =>
          infix(infix(infix(index, '-', int(detour)), '^', infix(named('i32', 'n'), '>>', int(8))), '+', int(detour)),
      ],
      [0.5, () => infix(infix(index, '+', hidden()), '-', hidden())],
    );
  }

  #leaf(type: Type, names: Names): Expression {
    const variables = names.variables.filter((variable) => variable.type === type);
    const places = names.regions.flatMap((region) =>
      region.array.element.leaves.flatMap((leaf, i) => (loadedAs(leaf.type) === type ? [[region, i] as const] : [])),
    );
    return this.#random.oneOf(
      [1, () => this.literal(type)],
      [variables.length && 9, () => this.#recent(variables)],
      [places.length && 3, () => this.#load(type, ...this.#random.pick(places), names)],
      [type === 'bool' && 5, () => infix(this.#small(names), '<', int(this.#random.integer(0, 8)))],
    );
  }

  #load(type: Type, region: Region, leaf: number, names: Names): Expression {
    const { array } = region;
    const index = this.index(region, { ...names, regions: names.regions.filter((other) => other !== region) });
    const load: Expression = { kind: 'load', type, array, leaf, args: [index] };
    if (region.own || array.space !== 'input' || this.#random.chance(0.8)) return load;
    const bounds = [
      infix(copyOf(index), '>=', int(0)),
      infix(copyOf(index), '<', named('i32', `${array.name}.length`)),
    ];
    return { kind: '?:', type, args: [{ kind: '&&', type: 'bool', args: bounds }, load, this.literal(type)] };
  }
}

export function ownedIndex({ size, offset }: NonNullable<Region['own']>, slot: Expression): Expression {
  const index = infix(infix(named('i32', THREAD), '*', int(size)), '+', slot);
  return offset === 0 ? index : infix(index, '+', int(offset));
}
