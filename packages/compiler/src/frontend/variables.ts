/**
 * Variables and the fields of objects. Each is taken to be constant, and an untyped one to be as narrow as its first
 * value, until an assignment shows otherwise; the kernel is then read again with that knowledge.
 */
import { constant, isFloat, isInteger, isSigned } from '../ir/scalars.ts';
import type { Value, ValueType, Variable } from '../ir/types.ts';
import { isUntyped, materialize, naturalType, settleNumber, toNumeric, toStored, wholeness } from './numbers.ts';
import type { Reading } from './reading.ts';
import type { Site } from './site.ts';
import {
  type Aggregate,
  describe,
  type Frozen,
  identical,
  isBoolean,
  isData,
  isNullish,
  known,
  type Numeric,
  type Place,
  sameShape,
  scalar,
  type Term,
  UNDEFINED,
} from './terms.ts';

const WIDENING: readonly ValueType[] = ['bool', 'i32', 'u32', 'f32', 'f64', 'i64', 'u64'];

type Entries = Iterable<readonly [string, Term]>;

function assemble(cx: Reading, isArray: boolean, fields: Aggregate['fields'], frozen?: Frozen): Aggregate {
  return { kind: 'aggregate', isArray, fields, frozen, birth: cx.builder.id(), loopDepth: cx.loopDepth };
}

/** A new object or array whose fields may be assigned. `key` stands for the construct that makes it. */
export function makeAggregate(cx: Reading, key: unknown, isArray: boolean, entries: Entries): Aggregate {
  const site = cx.site(key);
  const cells = Array.from(entries, ([name, term]) => [name, new Cell(cx, site.child(name), term)] as const);
  return assemble(cx, isArray, new Map(cells));
}

export const numbered = (items: readonly Term[]): Entries => items.map((item, i) => [String(i), item] as const);

export const makeArray = (cx: Reading, key: unknown, items: readonly Term[]): Aggregate =>
  makeAggregate(cx, key, true, numbered(items));

const FROZEN = {
  loaded: [
    'changes a copy of an element or argument',
    'Assign to the element itself (`particles[i].x += 1`), or copy it first: `{ ...p }`.',
  ],
  captured: [
    'changes a value from outside the kernel',
    'Write results to an output buffer, or copy it first: `{ ...value }`.',
  ],
  copied: [
    'changes an object that a kernel has had to copy',
    'Assign a whole new value instead: `p = { ...p, x: 1 }`.',
  ],
} as const;

export const refuseChange = (cx: Reading, frozen: Frozen) => cx.refuse(FROZEN[frozen][0], FROZEN[frozen][1]);

export function frozenAggregate(cx: Reading, frozen: Frozen, isArray: boolean, entries: Entries): Aggregate {
  const write = () => {
    throw refuseChange(cx, frozen);
  };
  const fields = Array.from(entries, ([name, term]) => [name, { changes: false, read: () => term, write }] as const);
  return assemble(cx, isArray, new Map(fields), frozen);
}

/** JavaScript would go on sharing the object where a kernel copies it, so from here on it must not change. */
export function noteCopy(cx: Reading, aggregate: Aggregate): void {
  aggregate.frozen ??= 'copied';
  if (aggregate.loopDepth < cx.loopDepth && [...aggregate.fields.values()].some((field) => field.changes)) {
    throw cx.refuse('shares an object that changes in the loop', 'Copy it: `{ ...value }`.');
  }
}

export class Cell implements Place {
  readonly #cx: Reading;
  readonly #site: Site;
  readonly #region: object;
  /** One of these three holds the content: a term that never changes, a run-time variable, or a cell per field. */
  #fixed: Term = UNDEFINED;
  #variable: Variable | undefined;
  #parts: Aggregate | undefined;
  /** Whether the variable started from a typed value, and so keeps that type. */
  #typed = false;

  constructor(cx: Reading, site: Site, term: Term) {
    this.#cx = cx;
    this.#site = site;
    this.#region = cx.region;
    this.#start(settleNumber(cx, term));
  }

  get changes(): boolean {
    return this.#site.changes;
  }

  #start(term: Term): void {
    const cx = this.#cx;
    const { late, changes } = this.#site;
    if (isNullish(term) && late) {
      if (late === 'number') this.#declare(known(this.#site.type === 'bool' ? false : 0));
      else
        this.#split(
          late.isArray,
          late.keys.map((key) => [key, UNDEFINED]),
        );
    } else if (changes && isData(term)) {
      this.#declare(term);
    } else if (changes && term.kind === 'aggregate') {
      noteCopy(cx, term);
      this.#split(
        term.isArray,
        Array.from(term.fields, ([key, field]) => [key, field.read()]),
      );
    } else {
      this.#fixed = term;
    }
  }

  #split(isArray: boolean, entries: [string, Term][]): void {
    const cells = entries.map(([key, term]) => {
      const site = this.#site.child(key);
      site.changes = true;
      return [key, new Cell(this.#cx, site, term)] as const;
    });
    this.#parts = assemble(this.#cx, isArray, new Map(cells));
  }

  #declare(term: Term): void {
    const cx = this.#cx;
    const number = isBoolean(term) ? undefined : toNumeric(cx, term);
    this.#typed = !number || !isUntyped(number);
    if (number) this.#learn(number);
    const type = !number ? 'bool' : this.#typed ? naturalType(number) : this.#site.type!;
    this.#variable = cx.builder.declare(this.#convert(term, type));
  }

  /** Widens what the site knows to cover `number`. */
  #learn(number: Numeric): void {
    const site = this.#site;
    const whole = Math.min(site.whole, wholeness(number));
    const type = naturalType(number);
    const widens = !this.#typed && WIDENING.indexOf(type) > WIDENING.indexOf(site.type ?? 'bool');
    if (widens) site.type = type;
    if (this.#variable && (widens || (whole !== site.whole && isFloat(this.#variable.type)))) {
      this.#cx.outdated = true;
      if (widens) this.#variable = { id: this.#variable.id, type };
    }
    site.whole = whole;
  }

  #convert(term: Term, type: ValueType): Value {
    const cx = this.#cx;
    let value: Value = constant(type, 0);
    cx.attempt(() => {
      const lossy = this.#lossy(term, type);
      if (lossy)
        throw cx.refuse(`puts ${describe(term)} into a variable of type ${type.replace('bool', 'boolean')}`, lossy);
      value = type === 'bool' ? materialize(cx, term) : toStored(cx, term, type, `a variable of type ${type}`);
    });
    return value;
  }

  /** The fix, if keeping `term` as `type` would silently change it. */
  #lossy(term: Term, type: ValueType): string | undefined {
    if ((type === 'bool') !== isBoolean(term)) return 'Keep booleans and numbers in separate variables.';
    if (term.kind === 'scalar' && term.value.type === 'f64' && type === 'f32') {
      return 'Start the variable from gpu.f64(…), or round the value with gpu.f32(x).';
    }
    if (this.#typed || !isInteger(type) || isSigned(type)) return undefined;
    const mayBeNegative =
      term.kind === 'known'
        ? (term.value as number) < 0
        : term.kind === 'scalar' && isSigned(term.value.type) && term.origin !== 'bits' && term.origin !== 'constants';
    return mayBeNegative
      ? `It is also given a ${type}. Start it from a typed value, such as gpu.${type.replace('u', 'i')}(0).`
      : undefined;
  }

  read(): Term {
    const cx = this.#cx;
    const maybeUnset = this.#site.late !== undefined;
    if (this.#variable)
      return { kind: 'scalar', value: cx.builder.get(this.#variable), whole: this.#site.whole, maybeUnset };
    if (!this.#parts) return this.#fixed;
    const entries = Array.from(this.#parts.fields, ([key, field]) => [key, field.read()] as const);
    return { ...frozenAggregate(cx, 'copied', this.#parts.isArray, entries), maybeUnset };
  }

  write(term: Term): void {
    const cx = this.#cx;
    if (!this.#variable && !this.#parts && this.#becomeVariable(term)) return;
    if (this.#variable && (isData(term) || term.kind === 'quotient')) {
      const value = term.kind === 'mixed' ? term : settleNumber(cx, term);
      if (!isBoolean(value)) this.#learn(value.kind === 'mixed' ? scalar(value.value) : toNumeric(cx, value));
      cx.builder.set(this.#variable, this.#convert(value, this.#variable.type));
    } else if (this.#parts && sameShape(this.#parts, term)) {
      noteCopy(cx, term);
      for (const [key, field] of this.#parts.fields) field.write(term.fields.get(key)!.read());
    } else {
      throw this.#cannotHold(term);
    }
  }

  /** Handles an assignment to a cell that has been constant so far. Returns whether that is all there is to do. */
  #becomeVariable(assigned: Term): boolean {
    const cx = this.#cx;
    const site = this.#site;
    const term = assigned.kind === 'quotient' ? settleNumber(cx, assigned) : assigned;
    const isRunTime = isData(term) || term.kind === 'aggregate';
    if (identical(this.#fixed, term) && !isRunTime) return true;
    // `let x; x = 1` is `let x = 1`. Minifiers also park functions and arrays in such variables.
    if (isNullish(this.#fixed) && (cx.region === this.#region || (!isRunTime && term.kind !== 'known'))) {
      this.#start(settleNumber(cx, term));
      return true;
    }
    if (!isRunTime || !(isNullish(this.#fixed) || isData(this.#fixed) || this.#fixed.kind === 'aggregate')) {
      throw this.#cannotHold(term);
    }
    if (isNullish(this.#fixed)) {
      site.late = term.kind === 'aggregate' ? { isArray: term.isArray, keys: [...term.fields.keys()] } : 'number';
      if (isBoolean(term)) site.type = 'bool';
    }
    site.changes = true;
    cx.outdated = true;
    this.#start(this.#fixed);
    return false;
  }

  #cannotHold(term: Term) {
    if (term.kind === 'unusable') return term.refusal;
    const held = this.#variable ? 'a number' : describe(this.#parts ?? this.#fixed);
    const fix =
      'A variable that changes holds numbers, booleans, or objects of one shape. To swap arrays, swap offsets.';
    return this.#cx.refuse(`replaces ${held} with ${describe(term)}`, fix);
  }
}
