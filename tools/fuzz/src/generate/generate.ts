/** From a seed to a program that has one meaning on a machine. */
import { evaluate, Fault, type Outcome, Undecided } from '../evaluate/evaluate.ts';
import { Meaningless } from '../evaluate/memory.ts';
import { apply, convert, infix } from '../evaluate/operations.ts';
import { isExact } from '../evaluate/reals.ts';
import {
  type Expression,
  int,
  isFloat,
  loadedAs,
  type Machine,
  named,
  type Program,
  type Setup,
  type Statement,
  statement,
  type Type,
  volume,
} from '../program.ts';
import { modulo, reductionsOn, THREAD, type Variable } from './expressions.ts';
import { FAMILY_SIZE, type Family, SINK_SIZE } from './family.ts';
import { Random } from './random.ts';
import { DIGEST, type Scope, Statements, storeIn } from './statements.ts';

/** A program, and what running it must give. */
export interface Trial {
  readonly program: Program;
  readonly expected: Outcome | Fault;
}

const MOST_REPAIRS = 40;

/** Groups lie along one axis, so at most one of their ids is not 0. */
function threadNumber({ groupSize, threads }: Setup): Expression {
  if (volume(threads) === threads[0] && volume(groupSize) === groupSize[0]) return named('i32', 'gpu.globalId.x');
  const [x, y, z] = [...'xyz'].map((axis) => named('i32', `gpu.groupId.${axis}`));
  const group = infix(infix(x!, '+', y!), '+', z!);
  return infix(infix(group, '*', int(volume(groupSize))), '+', named('i32', 'gpu.localIndex'));
}

function givenVariables({ scalars }: Setup): Variable[] {
  const small = (name: string, isUniform = false) => ({ name, type: 'i32', isUniform, isSmall: true }) as const;
  return [
    ...scalars.map(({ name, type }) => ({ name, type: loadedAs(type), isUniform: true })),
    ...['localId.x', 'localId.y', 'localId.z', 'globalId.y', 'lane', 'subgroupId'].map((id) => small(`gpu.${id}`)),
    ...['gpu.groupId.x', 'gpu.groupCount.x', 'm', 'n'].map((name) => small(name, true)),
    small('gpu.localIndex'),
    small(THREAD),
  ];
}

function randomBody(random: Random, family: Family, seed: number): Statement[] {
  const { setup, sinks, counters } = family;
  // Compile time grows with size, so most kernels are small.
  const size = random.oneOf(
    [88, () => random.integer(2, 4)],
    [10, () => random.integer(5, 9)],
    [2, () => random.integer(10, 24)],
  );
  const statements = new Statements(random, family, `seed-${seed}`, size);
  const { expressions } = statements;
  const scope: Scope = {
    variables: givenVariables(setup),
    regions: family.regions,
    functions: [],
    depth: 0,
    isConvergent: setup.wholeGroups,
    exits: [],
    returns: 'nothing',
    reductions: counters ? [[counters, random.pick(reductionsOn(counters.element.name as Type))]] : [],
  };
  const given = scope.variables.length;
  const body = [
    statement({ kind: 'const', name: THREAD }, [threadNumber(setup)]),
    statement({ kind: 'let', name: DIGEST }, [int(0)]),
  ];
  // Values that differ between threads, for the rest to work on.
  for (const type of family.types.filter((type) => type !== 'bool')) {
    const { array } = family.regions[isFloat(type) ? 1 : 0]!;
    const index = infix(infix(named('i32', THREAD), '+', int(random.integer(0, 31))), '&', int(31));
    const load: Expression = { kind: 'load', type: array.element.name as Type, array, leaf: 0, args: [index] };
    const value = convert(type, load);
    const isWide = type === 'i64' || type === 'u64';
    body.push(statements.declare(scope, type, true, isWide ? infix(value, '*', expressions.literal(type)) : value));
  }
  const loaded = scope.variables.length;
  body.push(...statements.some(scope, size));
  // Past the last barrier, threads may return on their own.
  const tail = { ...scope, isConvergent: false };
  if (setup.wholeGroups && random.chance(0.2)) body.push(statements.exit(tail));
  const featured = family.featured[seed % FAMILY_SIZE]!;
  const value = expressions.operation(featured, (type) => expressions.any(type, tail, 0));
  body.push(statements.declare(tail, featured.result, false, value));

  let floatSlot = 0;
  const changed = tail.variables.slice(given, loaded).filter(({ name }) => expressions.assigned.has(name));
  for (const variable of [...changed, ...tail.variables.slice(loaded)]) {
    body.push(statements.observe(variable, isFloat(variable.type) ? floatSlot++ % SINK_SIZE : 0));
  }
  return [...body, storeIn(sinks.integers, SINK_SIZE - 1, named('i32', DIGEST))];
}

/** Brings the index into range, or makes the assertion hold in a way that only the launch reveals. */
function removeFault({ node }: Fault): void {
  const [first] = node.args as [Expression];
  if ('array' in node)
    node.args[0] = modulo(first, node.array.length - ('part' in node && node.part === 'four' ? 3 : 0));
  else node.args[0] = { kind: '||', type: 'bool', args: [first, infix(named('i32', 'n'), '>', int(0))] };
}

/** Keeps the operation, but gives it floats that are certain. */
function removeDoubt({ node, operands }: Undecided): void {
  for (const [i, operand] of operands.entries()) {
    const isCertain = typeof operand !== 'object' || (isExact(operand) && !Number.isNaN(operand.low));
    if (!isCertain) node.args[i] = convert(node.args[i]!.type, named('i32', 'n'));
  }
}

/** Runs the program on the evaluator, and edits what has no single meaning until none is left. */
function recondition(program: Program, machine: Machine, mayFault: boolean): Trial | undefined {
  for (let repairs = 0; repairs < MOST_REPAIRS; repairs++) {
    const expected = evaluate(program, machine);
    if (expected instanceof Undecided) removeDoubt(expected);
    else if (expected instanceof Fault && !mayFault) removeFault(expected);
    else if (!(expected instanceof Meaningless)) return { program, expected };
    else if (!(expected.cause instanceof Fault)) break;
    else if (mayFault && program.setup.checked) expected.cause.node.isKept = true;
    else removeFault(expected.cause);
  }
  return undefined;
}

export function generate(seed: number, family: Family, machine: Machine): Trial {
  for (let attempt = 0; ; attempt++) {
    const random = new Random(seed, attempt);
    const program = { setup: family.setup, body: randomBody(random, family, seed), which: 0 };
    const trial = recondition(program, machine, random.chance(0.15));
    if (trial) return trial;
  }
}

/** Programs of one family as a single kernel, which runs the one that `which` picks. */
export function fuse(programs: readonly Program[], first = 0): Statement[] {
  if (programs.length === 1) return programs[0]!.body;
  const half = programs.length >> 1;
  const which = named('i32', 'which');
  const selector = programs[0]!.setup.hidesWhich ? apply('gpu.ctz($0)', infix(int(1), '<<', which)) : which;
  const halves = [fuse(programs.slice(0, half), first), fuse(programs.slice(half), first + half)];
  return [statement({ kind: 'if' }, [infix(selector, '<', int(first + half))], ...halves)];
}
