/**
 * Lockstep needs proof that the whole group reaches each collective; imported code only promises it, and on NVIDIA may
 * even leave early. So a thread that would branch away is *parked* instead: it follows the others through every
 * collective, with no effects, until the place where it would have joined them. A loop with parked threads goes on
 * while a vote finds one that is not. Branches that are provably uniform stay as they are.
 */
import {
  type Body,
  Builder,
  bodiesOf,
  constant,
  contains,
  hasCollectives,
  type If,
  type IrKernel,
  isAccess,
  isCollective,
  type Labelled,
  mapBodies,
  type Statement,
  type Value,
  visit,
} from '@lockstep-gpu/compiler';
import { findDependences, int, neededUniform, uint, whyItVaries, wordAt } from '@lockstep-gpu/compiler/passes';

/** A place where threads resume is the end of a construct, named by its depth. 0 stands for a running thread. */
type Depth = number;
const RUNNING = 0;
const KERNEL_END: Depth = 1;

/** The places that threads may be parked for, or undefined where no thread can be. */
type Parked = ReadonlySet<Depth> | undefined;
const merge = (a: Parked, b: Parked): Parked => (a && b && a !== b ? new Set([...a, ...b]) : (a ?? b));

const holdsCollective = (s: Statement) => contains([s], isCollective);

/** Whether a `return` or `break` in the statement leaves it. */
function hasExit(s: Statement, inner: readonly number[] = []): boolean {
  if (s.kind === 'return' || s.kind === 'break') return s.kind === 'return' || !inner.includes(s.label);
  const labels = 'label' in s ? [...inner, s.label] : inner;
  return bodiesOf(s).some((body) => body.some((nested) => hasExit(nested, labels)));
}

class Parking {
  /** For each `if` of the result that stands for a branch of the source, the statement to blame if it is not uniform. */
  readonly owners = new Map<Statement, Statement>();
  readonly result: IrKernel;
  readonly #b: Builder;
  readonly #divergent: ReadonlySet<Statement>;
  readonly #state;
  readonly #votes;
  readonly #ballotBox: number;
  #hasVoted = false;
  #depth = KERNEL_END;
  #parked: Parked = new Set();
  /** The value of `#parked` at the last vote, while that still shows that some thread is running. */
  #votedOn: Parked;
  /** The depth of each label, and of each variable's declaration. */
  readonly #depths = new Map<number, Depth>();
  /** By label: what real jumps bring to its end. */
  readonly #arrivals = new Map<number, Parked>();
  /** By loop label: the places that an iteration may park threads for. */
  readonly #carried = new Map<number, Parked>();
  /** The outermost place that the code being emitted has parked a thread for. */
  #farthest = Number.POSITIVE_INFINITY;

  constructor(kernel: IrKernel, divergent: ReadonlySet<Statement>) {
    const b = new Builder(kernel.nextId);
    this.#b = b;
    this.#divergent = divergent;
    this.#ballotBox = b.id();
    this.#state = b.declare(int(RUNNING));
    this.#votes = b.declare(uint(0));
    const body = b.collect(() => this.#emitAll(kernel.body));
    let { memories } = kernel;
    if (this.#hasVoted) {
      memories = [...memories, { id: this.#ballotBox, name: 'votes', space: 'shared', elementSize: 4, length: 2 }];
      const isFirst = b.op('eq', b.localIndex(kernel.groupSize), int(0));
      for (const word of [0, 1]) b.store(wordAt(this.#ballotBox, int(word)), 'u32', [uint(0)], isFirst);
      b.emit({ kind: 'barrier', scope: 'shared' });
    }
    this.result = { ...kernel, memories, body: [...b.body, ...body], nextId: b.nextId };
  }

  #isRunning(): Value {
    return this.#b.op('eq', this.#b.get(this.#state), int(RUNNING));
  }

  #replaceState(condition: Value, state: number): void {
    this.#b.set(this.#state, this.#b.op('select', condition, int(state), this.#b.get(this.#state)));
  }

  #notePark(place: Depth): void {
    this.#parked = merge(this.#parked, new Set([place]));
    this.#farthest = Math.min(this.#farthest, place);
  }

  #resume(place: Depth): void {
    if (!this.#parked?.has(place)) return;
    this.#replaceState(this.#b.op('eq', this.#b.get(this.#state), int(place)), RUNNING);
    this.#parked = new Set([...this.#parked].filter((other) => other !== place));
  }

  /** Votes take turns on two words, so that one barrier each is enough. */
  #isAnyRunning(): Value {
    const b = this.#b;
    this.#hasVoted = true;
    this.#votedOn = this.#parked;
    const vote = b.op('add', b.get(this.#votes), uint(1));
    b.set(this.#votes, vote);
    const address = wordAt(this.#ballotBox, b.convert(b.op('and', vote, uint(1)), 'i32'));
    b.emit({ kind: 'atomic', op: 'store', type: 'u32', address, args: [vote], guard: this.#isRunning() });
    b.emit({ kind: 'barrier', scope: 'shared' });
    const seen = b.register('u32');
    b.emit({ kind: 'load', address, type: 'u32', results: [seen], uniform: true });
    return b.op('eq', seen, vote);
  }

  #emitAll(body: Body): void {
    for (const s of body) if (this.#parked) this.#emit(s);
  }

  #emit(s: Statement): void {
    const isMasked = this.#parked!.size > 0;
    if (s.kind === 'break' || s.kind === 'return') this.#exit(s);
    else if (s.kind !== 'if' && s.kind !== 'block' && s.kind !== 'loop') this.#simple(s, isMasked);
    else if (holdsCollective(s)) {
      if (s.kind === 'if') this.#divergent.has(s) ? this.#flatten(s) : this.#branch(s);
      else s.kind === 'block' ? this.#block(s) : this.#loop(s);
    } else if (this.#divergent.has(s)) this.#whileRunning(s);
    else if (isMasked) s.kind === 'if' && hasExit(s) ? this.#branch(s) : this.#whileRunning(s);
    else {
      this.#b.emit(s);
      if (!hasExit(s)) return;
      visit([s], (nested) => {
        if (nested.kind === 'if') this.owners.set(nested, s);
        else if (nested.kind === 'break') this.#arrive(nested.label);
      });
    }
  }

  #simple(s: Statement, isMasked: boolean): void {
    const b = this.#b;
    if (s.kind === 'declare') this.#depths.set(s.variable.id, this.#depth);
    if (!isMasked) b.emit(s);
    else if (isAccess(s)) b.emit({ ...s, guard: b.op('and', s.guard ?? constant('bool', true), this.#isRunning()) });
    else if (s.kind === 'check') b.emit({ ...s, condition: b.op('or', b.op('not', this.#isRunning()), s.condition) });
    else if (s.kind === 'ballot') b.emit({ ...s, condition: b.op('and', this.#isRunning(), s.condition) });
    else if (s.kind === 'log') b.if(this.#isRunning(), () => b.emit(s));
    // A variable that no parked thread will see again may change for all, which keeps loop counters uniform.
    else if (s.kind === 'set' && Math.max(...this.#parked!) > this.#depths.get(s.variable.id)!) {
      b.emit({ ...s, value: b.op('select', this.#isRunning(), s.value, b.get(s.variable)) });
    } else b.emit(s);
  }

  #placeOf(exit: Extract<Statement, { kind: 'break' | 'return' }>): Depth {
    return exit.kind === 'break' ? this.#depths.get(exit.label)! : KERNEL_END;
  }

  #arrive(label: number): void {
    this.#arrivals.set(label, merge(this.#arrivals.get(label), this.#parked));
  }

  /** A real jump would carry parked threads past the place where they resume. */
  #exit(s: Extract<Statement, { kind: 'break' | 'return' }>): void {
    const place = this.#placeOf(s);
    if (Math.max(...this.#parked!) > place) {
      this.#replaceState(this.#isRunning(), place);
      this.#notePark(place);
      return;
    }
    this.#b.emit(s);
    if (s.kind === 'break') this.#arrive(s.label);
    this.#parked = undefined;
  }

  /** Running threads execute a statement without collectives, and park where they would have left it. */
  #whileRunning(s: Statement): void {
    const b = this.#b;
    const label = b.id();
    const convert = (nested: Statement, inner: readonly number[]): Statement[] => {
      if (nested.kind === 'return' || (nested.kind === 'break' && !inner.includes(nested.label))) {
        this.#notePark(this.#placeOf(nested));
        const park: Statement = { kind: 'set', variable: this.#state, value: int(this.#placeOf(nested)) };
        return [park, { kind: 'break', label }];
      }
      const labels = 'label' in nested ? [...inner, nested.label] : inner;
      return [mapBodies(nested, (body) => body.flatMap((each) => convert(each, labels)))];
    };
    b.if(this.#isRunning(), () => b.emit({ kind: 'block', label, body: convert(s, []) }));
  }

  #branch(s: If): void {
    const [before, votedOn] = [this.#parked, this.#votedOn];
    let after: Parked;
    const emitted = mapBodies(s, (body) => {
      this.#parked = before;
      const converted = this.#b.collect(() => this.#emitAll(body));
      after = merge(after, this.#parked);
      this.#votedOn = votedOn;
      return converted;
    });
    this.#parked = after;
    this.#b.emit(emitted);
    this.owners.set(emitted, s);
  }

  /** Both arms run, one after the other. */
  #flatten(s: If): void {
    const b = this.#b;
    const place = ++this.#depth;
    this.#replaceState(b.op('and', this.#isRunning(), b.op('not', s.condition)), place);
    this.#notePark(place);
    this.#emitAll(s.consequent);
    if (s.alternate.length > 0) {
      const wasRunning = this.#isRunning();
      this.#resume(place);
      this.#replaceState(wasRunning, place);
      this.#notePark(place);
      this.#emitAll(s.alternate);
    }
    this.#resume(place);
    this.#depth--;
  }

  #block(s: Labelled): void {
    const place = ++this.#depth;
    this.#depths.set(s.label, place);
    this.#arrivals.delete(s.label);
    this.#b.emit({ ...s, body: this.#b.collect(() => this.#emitAll(s.body)) });
    this.#parked = merge(this.#parked, this.#arrivals.get(s.label));
    this.#resume(place);
    this.#depth--;
  }

  #loop(s: Labelled): void {
    const b = this.#b;
    const place = ++this.#depth;
    this.#depths.set(s.label, place);
    const [before, votedOn, farthest] = [this.#parked!, this.#votedOn, this.#farthest];
    const firstCollective = s.body.findIndex(holdsCollective);
    let body: Body;
    let carried: Parked;
    do {
      carried = this.#carried.get(s.label);
      this.#parked = this.#votedOn = merge(before, carried);
      this.#farthest = Number.POSITIVE_INFINITY;
      this.#arrivals.delete(s.label);
      body = b.collect(() => {
        this.#emitAll(s.body.slice(0, firstCollective));
        if (carried && this.#parked) {
          b.if(b.op('not', this.#isAnyRunning()), () => b.break(s.label));
          this.#arrive(s.label);
        }
        this.#emitAll(s.body.slice(firstCollective));
      });
      const parked = merge(this.#parked, this.#arrivals.get(s.label));
      if (this.#farthest <= place) this.#carried.set(s.label, merge(carried, parked));
    } while (this.#carried.get(s.label)?.size !== carried?.size);

    // With no thread running, the loop's own conditions might never end it.
    const needsVote = !carried && before.size > 0 && votedOn !== before;
    if (needsVote) b.if(this.#isAnyRunning(), () => b.emit({ ...s, body }));
    else b.emit({ ...s, body });
    this.#parked = merge(before, this.#arrivals.get(s.label));
    this.#votedOn = votedOn;
    this.#farthest = Math.min(this.#farthest, farthest);
    this.#resume(place);
    this.#depth--;
  }
}

/** The branches that some collective depends on, and that a thread's own values reach without passing another. */
function firstDivergent({ result, owners }: Parking): Statement[] {
  const needed = neededUniform(findDependences(result));
  const memories = new Map(result.memories.map((memory) => [memory.id, memory]));
  const reached = new Set([...needed.keys()].filter(({ statement: s }) => s && whyItVaries(s, result, memories)));
  const found: Statement[] = [];
  for (const { statement, users } of reached) {
    const owner = statement && owners.get(statement);
    if (owner) found.push(owner);
    else for (const user of users) if (needed.has(user)) reached.add(user);
  }
  return found;
}

/** Gives a kernel that does the same, and in which the whole group provably reaches every collective. */
export function trustBarriers(kernel: IrKernel): IrKernel {
  if (!hasCollectives(kernel)) return kernel;
  const divergent = new Set<Statement>();
  for (;;) {
    const parking = new Parking(kernel, divergent);
    const found = firstDivergent(parking);
    if (found.length === 0) return divergent.size === 0 ? kernel : parking.result;
    for (const s of found) divergent.add(s);
  }
}
