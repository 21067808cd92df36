/**
 * Regroups the sums behind each index as `(invariant + varying) + constant`. Then hoisting takes the first part out of
 * its loop, neighbouring accesses share the second, and `foldAddresses` makes the third free. Wrapping keeps this exact.
 */
import { Builder } from '../ir/builder.ts';
import { constant, isConstant } from '../ir/scalars.ts';
import type { Body, IrKernel, Op, Value } from '../ir/types.ts';
import { bodiesOf, isAccess, mapBodies, mapOperands, resultsOf, visit } from '../ir/walk.ts';
import { bodiesIn, Definitions, isWord, mapKernelBodies, numberOf } from './values.ts';

/** A sum of terms, by level: the depth of the innermost loop that a term varies in, or `CONSTANT`. */
type Terms = ReadonlyMap<number, Value>;

const CONSTANT = -1;
const MOST_TERMS = 4;

function isLinear({ op, args, result }: Op): boolean {
  if (!isWord(result.type) || !isWord(args[0]!.type)) return false;
  if (op === 'shl') return (numberOf(args[1]) ?? 32) < 32;
  return op === 'add' || op === 'sub' || op === 'neg' || op === 'mul' || op === 'convert';
}

class Reassociator extends Builder {
  changed = false;
  private readonly indices = new Set<number>();
  /** The linear operations that indices are made of. */
  private readonly sums = new Set<number>();
  private readonly levels = new Map<number, number>();
  private readonly terms = new Map<number, Terms>();
  private readonly replacements = new Map<number, Value>();
  private depth = 0;

  constructor(kernel: IrKernel) {
    super(kernel.nextId);
    const definitions = Definitions.of(kernel);
    const pending: Value[] = [];
    for (const body of bodiesIn(kernel)) visit(body, (s) => isAccess(s) && pending.push(s.address.index));
    for (const index of pending) if (!isConstant(index)) this.indices.add(index.id);
    for (let value = pending.pop(); value; value = pending.pop()) {
      const definition = definitions.get(value);
      if (!definition || !isLinear(definition) || this.sums.has(definition.result.id)) continue;
      this.sums.add(definition.result.id);
      pending.push(...definition.args);
    }
  }

  readonly regroupBody = (body: Body): Body =>
    this.collect(() => {
      for (const original of body) {
        const s = this.replacements.size ? mapOperands(original, this.current) : original;
        if (s.kind === 'loop') this.depth++;
        this.body.push(bodiesOf(s).length ? mapBodies(s, this.regroupBody) : s);
        if (s.kind === 'loop') this.depth--;
        if (original.kind === 'op') this.regroup(original);
        else if (s.kind !== 'builtin' && s.kind !== 'argument') {
          for (const { id } of resultsOf(s)) this.levels.set(id, this.depth);
        }
      }
    });

  private readonly current = (value: Value) => (!isConstant(value) && this.replacements.get(value.id)) || value;

  private readonly levelOf = (value: Value) => (isConstant(value) ? CONSTANT : (this.levels.get(value.id) ?? 0));

  private termsOf(value: Value): Terms {
    return (!isConstant(value) && this.terms.get(value.id)) || new Map([[this.levelOf(value), this.current(value)]]);
  }

  private regroup(op: Op): void {
    const { id } = op.result;
    this.levels.set(id, Math.max(0, ...op.args.map(this.levelOf)));
    this.at = op.at;
    const terms = this.sums.has(id) && this.split(op);
    if (!terms || terms.size > MOST_TERMS) return;
    this.terms.set(id, terms);
    if (!this.indices.has(id) || terms.size < 2) return;
    const order = [...terms.keys()].sort((a, b) => a - b);
    if (order[0] === CONSTANT) order.push(order.shift()!);
    const sum = order.map((level) => terms.get(level)!).reduce((left, right) => this.op('add', left, right));
    this.replacements.set(id, sum);
    this.changed = true;
  }

  /** Applies the operation to each level apart, which keeps the shape of the sum within a level. */
  private split({ op, args, result }: Op): Terms | undefined {
    const isReversed = op === 'mul' && this.levelOf(args[0]!) < this.levelOf(args[1]!);
    const [a, b] = (isReversed ? args.toReversed() : args) as [Value, Value];
    const terms = new Map<number, Value>();
    const add = (level: number, term: Value, sign: 'add' | 'sub' = 'add') => {
      const sum = terms.get(level) ?? (sign === 'sub' ? constant(result.type, 0) : undefined);
      terms.set(level, sum ? this.op(sign, sum, term) : term);
    };
    if (op === 'add' || op === 'sub') {
      for (const [level, term] of this.termsOf(a)) add(level, term);
      for (const [level, term] of this.termsOf(b)) add(level, term, op);
      return terms;
    }
    // Multiplying out costs an instruction, which only pays if it can leave a loop.
    const factorLevel = op === 'mul' ? this.levelOf(b) : CONSTANT;
    if (factorLevel >= this.levelOf(a)) return undefined;
    const rest = b ? [this.current(b)] : [];
    for (const [level, term] of this.termsOf(a))
      add(Math.max(level, factorLevel), this.opAs(result.type, op, term, ...rest));
    return terms;
  }
}

export function reassociate(kernel: IrKernel): IrKernel {
  const reassociator = new Reassociator(kernel);
  const regrouped = mapKernelBodies(kernel, reassociator.regroupBody);
  return reassociator.changed ? { ...regrouped, nextId: reassociator.nextId } : kernel;
}
