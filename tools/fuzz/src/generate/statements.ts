import { convert, infix } from '../evaluate/operations.ts';
import {
  type Expression,
  int,
  isFloat,
  type KernelArray,
  literal,
  loadedAs,
  named,
  type Part,
  type Reduction,
  type Statement,
  statement,
  type Type,
} from '../program.ts';
import {
  Expressions,
  modulo,
  type Names,
  ownedIndex,
  reductionsOn,
  supportsAtomics,
  THREAD,
  uniformPart,
  type Variable,
} from './expressions.ts';
import { type Family, type Region, SINK_SIZE } from './family.ts';
import type { Random } from './random.ts';

/** A block under construction. Declarations replace its lists, so a copy of it is an inner scope. */
export interface Scope extends Names {
  variables: Names['variables'];
  regions: Names['regions'];
  functions: Names['functions'];
  readonly depth: number;
  /** The whole group gets here together, and barriers may follow. */
  readonly isConvergent: boolean;
  readonly exits: readonly Statement[];
  readonly returns: Type | 'nothing' | undefined;
  readonly reductions: readonly (readonly [KernelArray, Reduction])[];
}

/** The variable that takes in every integer whose scope ends, so that a wrong one shows. */
export const DIGEST = 'digest';
const DEEPEST = 3;

/** Only some of the group may get here, so it must not leave anything that holds a barrier. */
const divergent = (scope: Scope): Scope =>
  scope.isConvergent ? { ...scope, isConvergent: false, exits: [], returns: undefined } : scope;

const withExits = (scope: Scope, label: string, ...kinds: ('break' | 'continue')[]): Scope => ({
  ...scope,
  exits: [...scope.exits, ...kinds.map((kind) => statement({ kind, label }))],
});

const withVariables = (scope: Scope, ...more: Variable[]): Scope => ({
  ...scope,
  variables: [...scope.variables, ...more],
});

const barrier = () => statement({ kind: 'barrier' });
const effect = (expression: Expression) => statement({ kind: 'effect' }, [expression]);
const assign = (name: string, value: Expression): Expression => ({
  kind: 'assign',
  type: value.type,
  name,
  args: [value],
});

export function storeIn({ array, own }: Region, slot: number, value: Expression): Statement {
  return statement({ kind: 'store', array, part: 0 }, [ownedIndex(own!, int(slot)), value]);
}

export class Statements {
  readonly expressions: Expressions;
  readonly #random: Random;
  readonly #family: Family;
  readonly #tag: string;
  #names = 0;
  /** The number of statements still to make. */
  #budget: number;

  constructor(random: Random, family: Family, tag: string, budget: number) {
    this.expressions = new Expressions(random, family);
    this.#random = random;
    this.#family = family;
    this.#tag = tag;
    this.#budget = budget;
  }

  /** Statements in `scope` itself, until `count` are made or the budget is spent. */
  some(scope: Scope, count: number): Statement[] {
    const body = this.#any(scope);
    for (let i = 1; i < count && this.#budget > 0; i++) body.push(...this.#any(scope));
    return body;
  }

  declare(scope: Scope, type: Type, isMutable: boolean, value = this.expressions.any(type, scope)): Statement {
    const name = this.#name('v') + (isMutable && this.#random.chance(0.1) ? '.x' : '');
    scope.variables = [...scope.variables, { name, type, isMutable }];
    return statement({ kind: isMutable ? 'let' : 'const', name }, [value]);
  }

  /** Makes a wrong value of the variable show in the outputs. */
  observe({ name, type }: Variable, floatSlot = this.#random.integer(0, SINK_SIZE - 1)): Statement {
    const value = () => named(type, name);
    if (isFloat(type)) return storeIn(this.#family.sinks.floats, floatSlot, value());
    const word = type.endsWith('64') ? infix(value(), '-', infix(value(), '>>', literal(type, 32n))) : value();
    return effect(assign(DIGEST, infix(infix(named('i32', DIGEST), '*', int(31)), '+', convert('i32', word))));
  }

  /** A test that leaves the kernel, a function or a loop. */
  exit(scope: Scope): Statement {
    return this.#if(scope, true);
  }

  #name(prefix: string): string {
    return `${prefix}${this.#names++}`;
  }

  #block(outer: Scope, most = 3, end?: (scope: Scope) => Statement | undefined): Statement[] {
    const scope = { ...outer, depth: outer.depth + 1 };
    const body = this.some(scope, this.#random.integer(1, most));
    body.push(...scope.variables.slice(outer.variables.length).map((variable) => this.observe(variable)));
    const last = end?.(scope);
    return last ? [...body, last] : body;
  }

  #any(scope: Scope): Statement[] {
    const random = this.#random;
    const { expressions } = this;
    this.#budget--;
    const nests = Number(scope.depth < DEEPEST && this.#budget > 0);
    const mutable = scope.variables.filter(({ isMutable }) => isMutable);
    const atomics = scope.regions.filter(supportsAtomics);
    const writable = scope.regions.filter(({ isWritable }) => isWritable);
    const made = random.oneOf<Statement | Statement[]>(
      [5, () => this.declare(scope, expressions.type(), random.chance(0.4))],
      [7, () => effect(expressions.assignment(random.pick(mutable), scope))],
      [4, () => this.#store(random.pick(random.chance(0.5) ? writable.slice(-2) : writable), scope)],
      [1, () => this.#unpack(random.pick(scope.regions), scope)],
      [0.7, () => this.#local(scope)],
      [0.4, () => effect(expressions.atomic(random.pick(atomics), scope, ['Store']))],
      [scope.reductions.length && 1.5, () => this.#reduce(...random.pick(scope.reductions), scope)],
      [0.25, () => statement({ kind: 'assert' }, [expressions.condition(scope)])],
      [0.15, () => this.#log(scope)],
      [scope.exits.length ? 4 : scope.returns && 0.3, () => this.exit(scope)],
      [3 * nests, () => this.#if(scope, false)],
      [3.5 * nests, () => this.#loop(scope)],
      [0.6 * nests, () => this.#each(scope)],
      [0.8 * nests, () => this.#switch(scope)],
      [0.5 * nests, () => this.#labelled(scope)],
      [scope.depth === 0 && 1.5, () => this.#function(scope)],
      [scope.isConvergent && 5, () => this.#collective(scope)],
      [scope.isConvergent && 2.5 * nests, () => this.#throughTile(scope)],
      [scope.isConvergent && nests, () => this.#throughTally(scope)],
      [scope.isConvergent && 1, () => this.#throughBuffer(scope)],
    );
    return [made].flat();
  }

  #widestPart({ array, own }: Region): Part {
    return array.element.definition
      ? 'element'
      : (own?.size ?? array.length) >= 4 && array.space !== 'table'
        ? 'four'
        : 0;
  }

  #typesOf({ element }: KernelArray, part: Part): Type[] {
    const types = element.leaves.map(({ type }) => loadedAs(type));
    return part === 'element' ? types : part === 'four' ? Array(4).fill(types[0]) : [types[part]!];
  }

  #store(region: Region, scope: Scope): Statement {
    const random = this.#random;
    const { array } = region;
    const part = random.chance(0.25) ? this.#widestPart(region) : random.integer(0, array.element.leaves.length - 1);
    const types = this.#typesOf(array, part);
    const compound = types.length === 1 && random.chance(0.3) ? this.expressions.compound(types[0]!) : undefined;
    const index = this.expressions.index(region, scope, part === 'four' ? 4 : 1);
    const values = (compound?.params.slice(1) ?? types).map((type) =>
      this.expressions.any(type, scope, types.length > 1 ? random.integer(0, 1) : undefined),
    );
    return statement({ kind: 'store', array, part, compound }, [index, ...values]);
  }

  #unpack(region: Region, scope: Scope): Statement {
    const part = this.#widestPart(region);
    const index = this.expressions.index(region, scope, part === 'four' ? 4 : 1);
    const variables = this.#typesOf(region.array, part).map((type) => ({ name: this.#name('v'), type }));
    scope.variables = [...scope.variables, ...variables];
    return statement({ kind: 'unpack', array: region.array, part, names: variables.map(({ name }) => name) }, [index]);
  }

  #local(scope: Scope): Statement[] {
    const element = this.#random.pick(this.#family.elements);
    const length = this.#random.integer(1, element.definition ? 3 : 8);
    const array: KernelArray = { name: this.#name('local'), space: 'local', element, length, start: 0 };
    const region = { array, isWritable: true };
    scope.regions = [...scope.regions, region];
    const stores = this.#random.list(1, 2, () => this.#store(region, scope));
    return [statement({ kind: 'local', array }), ...stores, this.#unpack(region, scope)];
  }

  /** Floats are small whole numbers, whose sum is the same in any order. */
  #reduce(array: KernelArray, name: Reduction, scope: Scope): Statement {
    const { expressions } = this;
    const type = array.element.name as Type;
    const whole = () => infix(infix(expressions.any('i32', scope, 1), '&', int(15)), '+', int(1));
    const operand = isFloat(type) ? convert(type, whole()) : expressions.any(type, scope, 1);
    const args = [expressions.below(array.length, scope), operand];
    return effect({ kind: 'atomic', type, array, name, isReduction: true, args });
  }

  #log(scope: Scope): Statement {
    const types = this.#family.types.filter((type) => !isFloat(type));
    const values = this.#random.list(1, 2, () => this.expressions.any(this.#random.pick(types), scope, 1));
    const log = statement({ kind: 'log', tag: this.#tag }, [named('i32', THREAD), ...values]);
    return statement({ kind: 'if' }, [infix(named('i32', THREAD), '<', int(3))], [log], []);
  }

  /** The scope inside a new construct, and the names that may steer it. */
  #enter(scope: Scope, staysConvergent = this.#random.chance(0.6)): [inner: Scope, steering: Names] {
    return scope.isConvergent && staysConvergent ? [scope, uniformPart(scope)] : [divergent(scope), scope];
  }

  #jump(scope: Scope): Statement | undefined {
    const { exits, returns } = scope;
    const value = () => (returns === 'nothing' ? [] : [this.expressions.any(returns!, scope)]);
    return this.#random.oneOf<Statement | undefined>(
      [exits.length && 4, () => ({ ...this.#random.pick(exits) })],
      [returns && (returns === 'nothing' && exits.length > 0 ? 0.5 : 4), () => statement({ kind: 'return' }, value())],
      [0.3, () => undefined],
    );
  }

  #if(scope: Scope, isExit: boolean): Statement {
    const [inner, steering] = isExit ? this.#enter(scope, true) : this.#enter(scope);
    const arm = () => this.#block(inner, 2, (end) => (this.#random.chance(0.3) ? this.#jump(end) : undefined));
    const condition = this.expressions.condition(steering);
    const exit = isExit && this.#jump(inner);
    return statement(
      { kind: 'if' },
      [condition],
      exit ? [exit] : arm(),
      !exit && this.#random.chance(0.4) ? arm() : [],
    );
  }

  /** Every loop ends within a few turns, whatever its body does. */
  #loop(scope: Scope): Statement {
    const random = this.#random;
    const { expressions } = this;
    const [inner, steering] = this.#enter(scope);
    const [name, label, kind] = [
      this.#name('i'),
      this.#name('loop'),
      random.pick(['for', 'for', 'for', 'while', 'do']),
    ];
    const fixed = { ...steering, variables: steering.variables.filter(({ isMutable }) => !isMutable), regions: [] };
    const count = () => (random.chance(0.3) ? named('i32', 'n') : expressions.below(6, fixed));
    const step = random.pick([1, 1, 1, 2, 3]);
    const stepped = (type: Type, operator: string, by: number) =>
      assign(name, infix(named(type, name), operator, literal(type, BigInt(by))));
    const counter = () => named('i32', name);
    const args = random.oneOf(
      [5, () => [int(0), infix(counter(), '<', count()), stepped('i32', '+', 1)]],
      [2, () => [count(), infix(counter(), random.pick(['<', '<=']), int(6)), stepped('i32', '+', step)]],
      [2, () => [count(), infix(counter(), random.pick(['>', '>=']), int(0)), stepped('i32', '-', step)]],
      [0.5, () => [int(1), infix(counter(), '<', int(20)), stepped('i32', '<<', step)]],
      [0.5, () => [int(random.integer(1, 17)), infix(counter(), '>', int(0)), stepped('i32', '>>', 1)]],
      // These two end by wrapping.
      [0.7, () => [infix(int(2 ** 31 - 1), '-', count()), infix(counter(), '>', int(0)), stepped('i32', '+', step)]],
      [
        0.7,
        () => [convert('u32', count()), infix(named('u32', name), '<', literal('u32', 9n)), stepped('u32', '-', step)],
      ],
    );
    const { type } = args[0]!;
    const body = withVariables(inner, { name, type, isUniform: inner.isConvergent, isSmall: type === 'i32' });
    return statement({ kind, label, name }, args, this.#block(withExits(body, label, 'break', 'continue'), 4));
  }

  #each(scope: Scope): Statement {
    const [name, label, type] = [this.#name('item'), this.#name('loop'), this.expressions.type()];
    const items = this.#random.list(1, 3, () => this.expressions.any(type, scope, 0));
    const inner = withExits(withVariables(scope, { name, type }), label, 'break', 'continue');
    return statement({ kind: 'each', label, name }, items, this.#block({ ...inner, depth: DEEPEST - 1 }));
  }

  #switch(scope: Scope): Statement {
    const random = this.#random;
    const [inner, steering] = this.#enter(scope);
    const label = this.#name('choice');
    const subject = infix(this.expressions.any('i32', steering, 1), random.pick(['&', '%']), int(3));
    const cases = [...new Set(random.list(2, 4, () => random.pick([-1n, 0n, 1n, 2n, 3n, 'default'])))];
    const end = (last: Scope) =>
      random.chance(0.4) ? statement({ kind: 'break', label }) : random.chance(0.3) ? this.#jump(last) : undefined;
    const bodies = cases.map(() => (random.chance(0.15) ? [] : this.#block(withExits(inner, label, 'break'), 2, end)));
    return statement({ kind: 'switch', label, cases }, [subject], ...bodies);
  }

  #labelled(scope: Scope): Statement {
    const label = this.#name('block');
    return statement({ kind: 'block', label }, [], this.#block(withExits(this.#enter(scope)[0], label, 'break'), 4));
  }

  #function(scope: Scope): Statement[] {
    const { expressions } = this;
    const [name, result] = [this.#name('helper'), expressions.type()];
    const params = this.#random.list(1, 2, () => ({
      name: this.#name('a'),
      type: expressions.type(),
      isMutable: true,
    }));
    const inner = {
      ...withVariables(divergent(scope), ...params),
      depth: 1,
      exits: [],
      returns: result,
      functions: [],
    };
    const body = [this.exit(inner), ...this.some(inner, 1)];
    const fields = { kind: 'function', name, params: params.map((param) => param.name) } as const;
    const definition = statement(fields, [expressions.any(result, inner, 1)], body);
    const args = params.map(({ type }) => expressions.any(type, scope, 1));
    const call = this.declare(scope, result, false, { kind: 'call', type: result, name, args });
    if (this.#random.chance(0.4)) scope.functions = [{ name, params: params.map(({ type }) => type), result }];
    return [definition, call];
  }

  #collective(scope: Scope): Statement {
    const random = this.#random;
    const weightOf = ({ span, template, result }: Family['collectives'][number]) =>
      (span === 'group' ? 3 : /Reduce|Scan/.test(template) ? 0.3 : /Shuffle/.test(template) ? 1 : 3) *
      (result === 'i32' ? 2 : 1);
    const collective = random.weighted(this.#family.collectives, weightOf);
    const args = collective.params.map((type, i) =>
      i > 0 && random.chance(0.7) ? this.expressions.below(34, scope) : this.expressions.any(type, scope, 1),
    );
    const name = this.#name('v');
    scope.variables = [...scope.variables, { name, type: collective.result, isUniform: collective.span === 'group' }];
    return statement({ kind: 'collective', name, collective }, args);
  }

  /** Each thread writes one element; then any may read any. */
  #throughTile(scope: Scope): Statement[] {
    const array = this.#family.tile;
    const region = { array, isWritable: false };
    const self = named('i32', 'gpu.localIndex');
    const index = this.#random.pick([
      self,
      infix(int(array.length - 1), '-', self),
      modulo(infix(self, '+', named('i32', 'n')), array.length),
    ]);
    const values = this.#typesOf(array, 'element').map((type) => this.expressions.any(type, scope, 1));
    const write = statement({ kind: 'store', array, part: 'element' }, [index, ...values]);
    const read = this.#unpack(region, scope);
    const more = this.#block({ ...divergent(scope), regions: [...scope.regions, region, region] }, 1);
    return [write, barrier(), read, ...more, barrier()];
  }

  #throughTally(scope: Scope): Statement[] {
    const array = this.#family.tally;
    const type = array.element.name as Type;
    const self = () => named('i32', 'gpu.localIndex');
    const reset = statement({ kind: 'store', array, part: 0 }, [self(), convert(type, infix(self(), '+', int(1)))]);
    const resets = statement({ kind: 'if' }, [infix(self(), '<', int(array.length))], [reset], []);
    const reduction = [array, this.#random.pick(reductionsOn(type))] as const;
    const inner = { ...divergent(scope), reductions: [reduction] };
    const work = [this.#reduce(...reduction, inner), ...this.#block(inner, 1)];
    return [resets, barrier(), ...work, barrier(), this.#unpack({ array, isWritable: false }, scope), barrier()];
  }

  /** Reads what the next thread of the group has written to a buffer. */
  #throughBuffer(scope: Scope): Statement[] {
    const { array, own } = this.#random.pick(scope.regions.filter((region) => region.own));
    const self = () => named('i32', 'gpu.localIndex');
    const next = modulo(infix(self(), '+', int(1)), this.#family.tile.length);
    const slot = infix(
      infix(infix(next, '-', self()), '*', int(own!.size)),
      '+',
      this.expressions.below(own!.size, scope),
    );
    const type = loadedAs(array.element.leaves[0]!.type);
    const load: Expression = { kind: 'load', type, array, leaf: 0, args: [ownedIndex(own!, slot)] };
    return [barrier(), this.declare(scope, type, false, load), barrier()];
  }
}
