/**
 * One forward walk that folds, applies the rules, shares equal values, forwards variables and memory, and follows
 * branches that it can decide. It leaves dead statements behind for `eliminateDeadCode`.
 */
import { Builder } from '../ir/builder.ts';
import { foldOp, OPS, type OpName, operandType } from '../ir/ops.ts';
import { constant, isConstant, sizeOf } from '../ir/scalars.ts';
import type {
  Atomic,
  Body,
  Check,
  Declare,
  GetVariable,
  If,
  IrKernel,
  Labelled,
  Load,
  Op,
  Register,
  SetVariable,
  Statement,
  Store,
  Value,
  ValueType,
} from '../ir/types.ts';
import { bodiesOf, contains, isAccess, isCollective, mapOperands, resultsOf } from '../ir/walk.ts';
import { Assignments } from './assignments.ts';
import { Facts } from './facts.ts';
import { MemoryState } from './memory-state.ts';
import { analyzeVariables, type VariableFacts } from './ranges.ts';
import { applyRules } from './rules/index.ts';
import { endsInJump, isSame, keyOf, mapKernelBodies } from './values.ts';

/** Rules emit operations that meet the rules again; this stops that from following a long chain. */
const RULE_DEPTH = 8;

interface VariableState {
  readonly first: Value;
  /** Counts the assignments so far. */
  version: number;
  /** The latest assignment, and its stretch of straight code, in which every read of it is forwarded. */
  latest?: { readonly statement: Declare | SetVariable; readonly stretch: number };
}

interface KnownValue {
  readonly value: Value;
  readonly version: number;
  readonly loopDepth: number;
}

class Simplifier extends Builder {
  private readonly facts: Facts;
  private readonly memory: MemoryState;
  private readonly assignments: Assignments;
  private readonly variableFacts: ReadonlyMap<number, VariableFacts> | undefined;
  private readonly replacements = new Map<number, Value>();
  private readonly available = new Map<string, readonly Value[] | undefined>();
  private readonly variables = new Map<number, VariableState>();
  private readonly knownValues = new Map<number, KnownValue | undefined>();
  private readonly overwritten = new Set<Statement>();
  private readonly breakCounts = new Map<number, number>();
  /** The labels of the enclosing loops, outermost first. */
  private readonly loops: number[] = [];
  private stretch = 0;
  private ruleDepth = 0;

  constructor(kernel: IrKernel, boundVariables: boolean) {
    super(kernel.nextId);
    this.facts = new Facts(kernel.groupSize);
    this.memory = new MemoryState(kernel);
    this.assignments = new Assignments(kernel);
    this.variableFacts = boundVariables && this.assignments.hasLoops ? analyzeVariables(kernel) : undefined;
  }

  /** Simplifies a body as a block of its own, in which `condition` is `truth`. */
  scoped(body: Body, condition?: Value, truth = true): Body {
    const start = this.body.length;
    const mark = this.facts.scopes.mark();
    this.stretch++;
    if (condition) this.facts.assume(condition, truth);
    this.append(body);
    return this.detach(start, mark);
  }

  override opAs(type: ValueType, op: OpName, ...args: Value[]): Value {
    return this.operation(type, op, args);
  }

  /** Every block is built at the end of the one array, so a block that turns out to be needless costs no copy. */
  private detach(start: number, mark: number): Body {
    this.facts.scopes.rewind(mark);
    this.stretch++;
    return this.body.splice(start).filter((statement) => !this.overwritten.has(statement));
  }

  private readonly current = (value: Value): Value => {
    const latest = (!isConstant(value) && this.replacements.get(value.id)) || value;
    if (isConstant(latest)) return latest;
    const [min, max] = this.facts.rangeOf(latest);
    return min === max ? constant(latest.type, min) : latest;
  };

  private replace(results: readonly Register[], values: readonly Value[]): void {
    for (const [i, result] of results.entries()) this.replacements.set(result.id, values[i]!);
  }

  private append(body: Body): void {
    for (const statement of body) {
      if (this.ended) return;
      this.at = statement.at;
      if (statement.kind === 'op') {
        const { result, op, args } = statement;
        const value = this.operation(result.type, op, args.map(this.current), result);
        if (value !== result) this.replacements.set(result.id, value);
      } else if (statement.kind === 'if') this.branch(statement);
      else if (statement.kind === 'block' || statement.kind === 'loop') this.enclose(statement);
      else this.leaf(mapOperands(statement, this.current));
    }
  }

  private operation(type: ValueType, op: OpName, args: Value[], register?: Register): Value {
    if (args.every(isConstant)) {
      const literals = args.map((arg) => arg.value);
      const value = foldOp(op, literals, operandType(op, args), type);
      if (value !== undefined) return { kind: 'constant', type, value };
    }
    const { commutative } = OPS[op];
    if (commutative && isConstant(args[0]!)) args.reverse();
    const [a, b, c] = args as [Value, Value, Value];
    const swap = commutative && !isConstant(a) && !isConstant(b) && b.id < a.id;
    const key = `${op} ${type} ${swap ? `${b.id},${a.id}` : args.map(keyOf)}`;

    if (this.ruleDepth < RULE_DEPTH) {
      this.ruleDepth++;
      const simpler = applyRules({ op, type, a, b, c, facts: this.facts, build: this });
      this.ruleDepth--;
      if (simpler) return simpler;
    }
    const earlier = this.available.get(key);
    if (earlier) return this.current(earlier[0]!);
    const statement: Op = { kind: 'op', op, result: register ?? this.register(type), args, at: this.at };
    this.provide(key, statement);
    return this.current(statement.result);
  }

  private provide(key: string, statement: Statement): void {
    this.emit(statement);
    this.facts.define(statement);
    this.facts.scopes.set(this.available, key, resultsOf(statement));
  }

  /** Emits the statement unless one with the same key has already run. */
  private share(key: string, statement: Statement): void {
    const earlier = this.available.get(key);
    if (earlier) this.replace(resultsOf(statement), earlier);
    else this.provide(key, statement);
  }

  private leaf(s: Statement): void {
    if (s.kind === 'get') this.read(s);
    else if (s.kind === 'declare' || s.kind === 'set') this.assign(s);
    else if (isAccess(s)) this.access(s);
    else if (s.kind === 'check') this.check(s);
    else if (s.kind === 'builtin') this.share(`${s.name} ${s.axis}`, s);
    else if (s.kind === 'argument') this.share(`word ${s.word} ${s.result.type} ${!s.nonNegative} ${s.multipleOf}`, s);
    else if (s.kind === 'call') this.share(`call ${s.callee} ${s.args.map(keyOf)}`, s);
    else {
      if (s.kind === 'break') this.breakCounts.set(s.label, (this.breakCounts.get(s.label) ?? 0) + 1);
      if (isCollective(s) || s.kind === 'waitCopies') this.memory.changeAll();
      this.emit(s);
    }
  }

  private knownValue(id: number): Value | undefined {
    const known = this.knownValues.get(id);
    if (known?.version !== this.variables.get(id)!.version) return undefined;
    const enteredLoop = this.loops[known.loopDepth];
    return enteredLoop !== undefined && this.assignments.countIn(enteredLoop, id) ? undefined : known.value;
  }

  private remember(id: number, value: Value): void {
    const { version } = this.variables.get(id)!;
    this.facts.scopes.set(this.knownValues, id, { value, version, loopDepth: this.loops.length });
  }

  private assign(assignment: Declare | SetVariable): void {
    const { variable, value } = assignment;
    if (assignment.kind === 'declare') this.variables.set(variable.id, { first: value, version: 0 });
    const state = this.variables.get(variable.id)!;
    const known = this.knownValue(variable.id);
    if (known && isSame(known, value)) return;
    let statement = assignment;
    if (state.latest?.stretch === this.stretch) {
      this.overwritten.add(state.latest.statement);
      statement = { ...assignment, kind: state.latest.statement.kind };
    }
    this.body.push(statement);
    state.version++;
    state.latest = { statement, stretch: this.stretch };
    this.remember(variable.id, value);
  }

  private read(get: GetVariable): void {
    const { variable, result } = get;
    const known = this.knownValue(variable.id);
    if (known) {
      this.replacements.set(result.id, known);
      return;
    }
    this.emit(get);
    this.remember(variable.id, result);
    const bounds = this.variableFacts?.get(variable.id);
    if (bounds) this.facts.defineRange(result, bounds.range);
    if (bounds?.descending) this.facts.assumeBelow(result, this.variables.get(variable.id)!.first, 0);
  }

  private access(original: Load | Store | Atomic): void {
    const runs = original.guard && this.facts.decide(original.guard);
    if (runs === false) {
      for (const { id, type } of resultsOf(original)) this.replacements.set(id, constant(type, 0));
      return;
    }
    const s = runs ? { ...original, guard: undefined } : original;
    if (s.kind === 'store') {
      this.memory.change(s);
      this.emit(s);
      const isKnown = !s.guard && !s.async && sizeOf(s.type) >= 4;
      if (isKnown) this.facts.scopes.set(this.available, this.memory.contentsKey(s), s.values);
    } else if (s.kind === 'atomic' || s.uniform) {
      this.memory.changeAll();
      this.emit(s);
    } else {
      const constants = this.memory.readConstants(s);
      if (constants) this.replace(s.results, constants);
      else this.share(this.memory.contentsKey(s), s);
    }
  }

  /** A thread may run on after a failed check, so a check excuses later checks and proves nothing else. */
  private check(check: Check): void {
    const isCovered = (condition: Value) => this.available.get(`check ${keyOf(condition)}`);
    const { condition } = check;
    if (this.facts.decide(condition) || isCovered(condition)) return;
    this.emit(check);
    for (const part of [condition, ...(this.facts.definitions.match(condition, 'and') ?? [])]) {
      this.facts.scopes.set(this.available, `check ${keyOf(part)}`, []);
    }
  }

  /** An `if` comes out with a first branch that is not empty, and with no second branch if either one jumps. */
  private branch(statement: If): void {
    let { consequent, alternate } = statement;
    let condition = this.current(statement.condition);
    const known = this.facts.decide(condition);
    if (known !== undefined) {
      this.append(known ? consequent : alternate);
      return;
    }
    if (!consequent.length || (endsInJump(alternate) && !endsInJump(consequent))) {
      condition = this.op('not', condition);
      [consequent, alternate] = [alternate, consequent];
    }
    const taken = this.scoped(consequent, condition, true);
    // Threads that part ways on their way out may not meet after the `if`, so barriers must stay in the `else`.
    const staysNested = () => taken.some((s) => bodiesOf(s).length > 0) && contains(alternate, isCollective);
    const jumps = endsInJump(taken) && !staysNested();
    const other = jumps || !alternate.length ? [] : this.scoped(alternate, condition, false);
    if (taken.length || other.length) this.body.push({ ...statement, condition, consequent: taken, alternate: other });
    if (!jumps) return;
    this.facts.assume(condition, false);
    this.append(alternate);
  }

  private enclose(statement: Labelled): void {
    const { label } = statement;
    const start = this.body.length;
    const mark = this.facts.scopes.mark();
    this.stretch++;
    if (statement.kind === 'loop') {
      this.loops.push(label);
      this.memory.changeAll();
      this.append(statement.body);
      this.loops.pop();
      const kind = this.ended ? 'block' : 'loop';
      this.body.push({ ...statement, kind, body: this.detach(start, mark) });
      return;
    }
    this.append(statement.body);
    const last = this.body.at(-1);
    const endsInBreak = last?.kind === 'break' && last.label === label;
    if (endsInBreak) this.body.pop();
    const isLeftEarly = (this.breakCounts.get(label) ?? 0) > (endsInBreak ? 1 : 0);
    if (isLeftEarly) this.body.push({ ...statement, body: this.detach(start, mark) });
  }
}

/** Without `boundVariables` it skips the analysis of loop counters, which finds little until variables are forwarded. */
export function simplify(kernel: IrKernel, boundVariables: boolean): IrKernel {
  const simplifier = new Simplifier(kernel, boundVariables);
  const simplified = mapKernelBodies(kernel, (body) => simplifier.scoped(body));
  return { ...simplified, nextId: simplifier.nextId };
}
