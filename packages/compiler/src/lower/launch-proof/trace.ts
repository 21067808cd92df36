/** Runs a kernel once on terms, to find each access's index and what is known where it stands. */
import { LaunchHeader } from '../../ir/arguments.ts';
import type { Atomic, Axis, Body, If, IrKernel, Labelled, Load, Op, Statement, Store, Value } from '../../ir/types.ts';
import { isAccess, resultsOf, visit } from '../../ir/walk.ts';
import { type Fact, type Induction, isTracked, type Term, type Terms } from './terms.ts';

export interface Site {
  readonly access: Load | Store | Atomic;
  readonly index: Term;
  readonly facts: readonly Fact[];
}

interface State {
  readonly variables: Map<number, Term>;
  /** Within a statement this only grows, so the facts before it are a prefix of those at each of its exits. */
  readonly facts: readonly Fact[];
}

/** Further facts are forgotten, which is always safe. */
const MAX_FACTS = 48;

/** Recognises `counter = counter op step` under `counter < limit` or the reverse, where the loop changes neither. */
function inductionOf(
  counter: Term,
  first: Term,
  entry: readonly Fact[],
  next: Term,
  repeat: readonly Fact[],
  loopId: number,
) {
  const isInvariant = (term: Term) => term.newestUnknown < loopId;
  const partnerIn = (term: Term) =>
    term.kind === 'op' && term.args.includes(counter) ? term.args.find(isInvariant) : undefined;
  const follows = (term: Term) => term === counter || (term.kind === 'op' && term.op === 'add' && !!partnerIn(term));
  const step = partnerIn(next);
  for (const { op, left, right } of repeat.slice(entry.length)) {
    const isRising = follows(left);
    const limit = isRising ? right : left;
    if (step && (op === 'lt' || op === 'le') && (isRising || follows(right)) && isInvariant(limit)) {
      return { first, entry, next, repeat, step, limit, isRising } satisfies Induction;
    }
  }
  return undefined;
}

class Tracer {
  readonly sites: Site[] = [];
  readonly #kernel: IrKernel;
  readonly #terms: Terms;
  readonly #registers = new Map<number, Term>();
  /** By the label of a block, the states that break out of it. */
  readonly #breaks = new Map<number, State[]>();

  constructor(kernel: IrKernel, terms: Terms) {
    this.#kernel = kernel;
    this.#terms = terms;
  }

  /** That the thread is not one of its group's spare ones. */
  isInGrid(axis: Axis): Fact {
    const terms = this.#terms;
    const size = terms.constant('i32', this.#kernel.groupSize[axis]);
    const left = terms.op('add', 'i32', [
      terms.op('mul', 'i32', [terms.id('groupId', axis), size]),
      this.#localId(axis),
    ]);
    return { op: 'lt', left, right: terms.word('i32', LaunchHeader.threadCount + axis) };
  }

  /** Gives the state at the end of the body, or undefined if nothing gets there. */
  run(body: Body, start: State): State | undefined {
    let state: State | undefined = start;
    for (const s of body) {
      this.#terms.spend(1);
      state &&= this.#step(s, state);
    }
    return state;
  }

  #step(s: Statement, state: State): State | undefined {
    switch (s.kind) {
      case 'declare':
      case 'set':
        if (isTracked(s.variable.type)) state.variables.set(s.variable.id, this.#term(s.value));
        return state;
      case 'if':
        return this.#join(state, [this.#branch(s, true, state), this.#branch(s, false, state)]);
      case 'block': {
        const breaks: State[] = [];
        this.#breaks.set(s.label, breaks);
        const end = this.run(s.body, state);
        return this.#join(state, [...breaks, end]);
      }
      case 'loop':
        return this.#loop(s, state);
      case 'break':
        this.#breaks.get(s.label)?.push(state);
        return undefined;
      case 'return':
        return undefined;
    }
    if (isAccess(s)) {
      const facts = s.guard ? this.#assume(state.facts, s.guard, true) : state.facts;
      this.sites.push({ access: s, index: this.#term(s.address.index), facts });
    }
    for (const { id, type } of resultsOf(s)) {
      if (isTracked(type)) this.#registers.set(id, this.#define(s, state) ?? this.#terms.unknown(type));
    }
    return state;
  }

  #define(s: Statement, state: State): Term | undefined {
    switch (s.kind) {
      case 'op':
        return s.args.every(({ type }) => isTracked(type)) ? this.#op(s) : undefined;
      case 'get':
        return state.variables.get(s.variable.id);
      case 'argument':
        return this.#terms.word(s.result.type, s.word);
      case 'builtin':
        return s.name === 'localId' ? this.#localId(s.axis) : this.#terms.id('groupId', s.axis);
      default:
        return undefined;
    }
  }

  #op({ op, args, result }: Op): Term {
    const terms = this.#terms;
    const operands = args.map((arg) => this.#term(arg));
    if (op !== 'select') return terms.op(op, result.type, operands);
    if (operands[0]!.kind === 'constant') return operands[operands[0]!.value ? 1 : 2]!;
    return terms.choice(
      [true, false].map((truth, i) => ({ value: operands[i + 1]!, facts: terms.factsOf(operands[0]!, truth) })),
    );
  }

  #localId(axis: Axis): Term {
    return this.#kernel.groupSize[axis] === 1 ? this.#terms.constant('i32', 0) : this.#terms.id('localId', axis);
  }

  #term(value: Value): Term {
    return value.kind === 'register'
      ? this.#registers.get(value.id)!
      : this.#terms.constant(value.type, Number(value.value));
  }

  #assume(facts: readonly Fact[], condition: Value, truth: boolean): readonly Fact[] {
    return [...facts, ...this.#terms.factsOf(this.#term(condition), truth)].slice(0, MAX_FACTS);
  }

  #copy({ variables }: State): Map<number, Term> {
    this.#terms.spend(variables.size >> 3);
    return new Map(variables);
  }

  #branch({ condition, consequent, alternate }: If, truth: boolean, before: State): State | undefined {
    const start = { variables: this.#copy(before), facts: this.#assume(before.facts, condition, truth) };
    const term = this.#term(condition);
    // `a && b` copies `a` on the branch where it is false, which has to be seen for the result to imply anything.
    if (condition.kind === 'register') this.#registers.set(condition.id, this.#terms.constant('bool', Number(truth)));
    const end = this.run(truth ? consequent : alternate, start);
    if (condition.kind === 'register') this.#registers.set(condition.id, term);
    return end;
  }

  #join({ facts }: State, exits: readonly (State | undefined)[]): State | undefined {
    const states = exits.filter((state) => state !== undefined);
    if (states.length < 2) return states[0];
    const variables = new Map<number, Term>();
    this.#terms.spend((states.length * states[0]!.variables.size) >> 3);
    for (const [id, value] of states[0]!.variables) {
      if (states.every((state) => state.variables.get(id) === value)) variables.set(id, value);
      else if (states.every((state) => state.variables.has(id))) {
        const arms = states.map((state) => ({
          value: state.variables.get(id)!,
          facts: state.facts.slice(facts.length),
        }));
        variables.set(id, this.#terms.choice(arms));
      }
    }
    return { variables, facts };
  }

  /** Nothing is assumed of how a loop ends, since lowering may end it early once a check has failed. */
  #loop({ body }: Labelled, before: State): State {
    const terms = this.#terms;
    const loopId = terms.nextId;
    const changing = new Map<number, Term>();
    visit(body, (s) => {
      terms.spend(1);
      if (s.kind !== 'set' || !before.variables.has(s.variable.id)) return;
      changing.set(s.variable.id, terms.unknown(s.variable.type));
    });
    const end = this.run(body, { variables: new Map([...this.#copy(before), ...changing]), facts: before.facts });
    for (const [id, counter] of changing) {
      const first = before.variables.get(id)!;
      const induction = end && inductionOf(counter, first, before.facts, end.variables.get(id)!, end.facts, loopId);
      if (induction && counter.kind === 'unknown') counter.induction = induction;
      before.variables.set(id, terms.unknown(counter.type));
    }
    return before;
  }
}

/** The accesses that control flow can reach. With `exactThreads`, threads past the header's count do nothing. */
export function traceAccesses(kernel: IrKernel, exactThreads: boolean, terms: Terms): Site[] {
  const tracer = new Tracer(kernel, terms);
  const axes = ([0, 1, 2] as const).filter((axis) => exactThreads && kernel.groupSize[axis] > 1);
  tracer.run(kernel.body, { variables: new Map(), facts: axes.map((axis) => tracer.isInGrid(axis)) });
  return tracer.sites;
}
