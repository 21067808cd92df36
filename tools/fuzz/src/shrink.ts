/** Cuts a failing program down, keeping each edit after which it still fails in the same way. */
import { printProgram } from './print.ts';
import { type Expression, isFloat, literal, type Program, type Setup, type Statement, type Triple } from './program.ts';

function* descendants(node: Expression): Generator<Expression> {
  for (const arg of node.args) {
    yield arg;
    yield* descendants(arg);
  }
}

function simplerThan(node: Expression): Expression[] {
  const { type } = node;
  const constants = type === 'bool' ? [false, true] : isFloat(type) ? [0, 1] : [0n, 1n];
  if (node.kind === 'literal' && constants.some((value) => Object.is(value, node.value))) return [];
  const parts = [...descendants(node)].filter((part) => part.type === type);
  return [...constants.map((value) => literal(type, value)), ...parts.slice(0, 4)];
}

class Shrinker {
  program: Program;
  readonly #stillFails: (program: Program) => Promise<boolean>;
  readonly #deadline: number;

  constructor(program: Program, stillFails: (program: Program) => Promise<boolean>, deadline: number) {
    this.program = program;
    this.#stillFails = stillFails;
    this.#deadline = deadline;
  }

  async #accepts(program: Program): Promise<boolean> {
    return performance.now() < this.#deadline && (await this.#stillFails(program));
  }

  /** Replaces `count` items of a list in the program with the first of the candidates that keeps the failure. */
  async #splice<T>(list: T[], at: number, count: number, candidates: readonly T[][]): Promise<boolean> {
    for (const candidate of candidates) {
      const removed = list.splice(at, count, ...candidate);
      if (await this.#accepts(this.program)) return true;
      list.splice(at, candidate.length, ...removed);
    }
    return false;
  }

  /** From the end, since later statements use what earlier ones declare. */
  async statements(body: Statement[]): Promise<void> {
    for (let count = body.length; count > 0; count >>= 1) {
      for (let at = body.length - count; at >= 0; at -= count) await this.#splice(body, at, count, [[]]);
    }
    for (let at = 0; at < body.length; at++) {
      const { kind, bodies } = body[at]!;
      if (kind !== 'function' && (await this.#splice(body, at, 1, bodies))) at--;
      else for (const inner of bodies) await this.statements(inner);
    }
  }

  async #operands(args: Expression[]): Promise<void> {
    for (const at of args.keys()) {
      const candidates = simplerThan(args[at]!).map((candidate) => [candidate]);
      await this.#splice(args, at, 1, candidates);
      await this.#operands(args[at]!.args);
    }
  }

  async expressions(body: readonly Statement[]): Promise<void> {
    for (const { args, bodies } of body) {
      await this.#operands(args);
      for (const inner of bodies) await this.expressions(inner);
    }
  }

  async #change(changes: Partial<Setup>): Promise<void> {
    const candidate = { ...this.program, setup: { ...this.program.setup, ...changes } };
    if (await this.#accepts(candidate)) this.program = candidate;
  }

  async launch(): Promise<void> {
    const { groupSize, wholeGroups, respelled } = this.program.setup;
    const one: Triple = [1, 1, 1];
    if (respelled) await this.#change({ respelled: false });
    await this.#change({ threads: groupSize });
    await this.#change({ threads: one, groupSize: wholeGroups ? one : groupSize });
  }

  async unusedParameters(): Promise<void> {
    const { setup } = this.program;
    const words = new Set(printProgram({ ...this.program, setup: { ...setup, arrays: [], scalars: [] } }).split(/\W+/));
    await this.#change({ arrays: setup.arrays.filter(({ name }) => words.has(name)) });
    await this.#change({ scalars: setup.scalars.filter(({ name }) => words.has(name)) });
  }
}

/** Edits the program's body in place, for at most `seconds`. */
export async function shrink(
  program: Program,
  stillFails: (program: Program) => Promise<boolean>,
  seconds: number,
): Promise<Program> {
  const shrinker = new Shrinker(program, stillFails, performance.now() + seconds * 1000);
  for (let before = ''; before !== printProgram(shrinker.program); ) {
    before = printProgram(shrinker.program);
    await shrinker.statements(program.body);
    await shrinker.launch();
    await shrinker.unusedParameters();
    await shrinker.expressions(program.body);
  }
  return shrinker.program;
}
