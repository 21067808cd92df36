import type { Span, Variable } from '../ir/types.ts';
import type { Entries } from './copies.ts';
import { assemble, frozenAggregate, noteCopy } from './copies.ts';
import { NumberVariable } from './number-variable.ts';
import { settleNumber } from './numbers.ts';
import type { Reading } from './reading.ts';
import type { Region } from './region.ts';
import type { Site } from './site.ts';
import {
  type Aggregate,
  describe,
  identical,
  isBoolean,
  isData,
  isNullish,
  known,
  type Place,
  sameShape,
  type Term,
  UNDEFINED,
} from './terms.ts';
import { mayBeUnset, unsetOf } from './unset.ts';

/** A new object or array whose fields may be assigned. `key` stands for the construct that makes it. */
export function makeAggregate(cx: Reading, key: unknown, isArray: boolean, entries: Entries): Aggregate {
  const site = cx.site(key);
  const cells = Array.from(entries, ([name, term]) => [name, new Cell(cx, site.child(name), term)] as const);
  return assemble(cx, isArray, new Map(cells));
}

export const numbered = (items: readonly Term[]): Entries => items.map((item, i) => [String(i), item] as const);

export const makeArray = (cx: Reading, key: unknown, items: readonly Term[]): Aggregate =>
  makeAggregate(cx, key, true, numbered(items));

const ONLY_DATA =
  'A variable that changes at run time holds numbers, booleans, or objects of one shape. To swap arrays, unroll the ' +
  'loop with gpu.unroll, or swap offsets.';

const isRunTime = (term: Term) => isData(term) || term.kind === 'aggregate';

export class Cell implements Place {
  readonly #cx: Reading;
  readonly #site: Site;
  readonly #region: Region;
  readonly #loopDepth: number;
  /** One of these three holds the content: a compile-time term, a run-time number or boolean, or a cell per field. */
  #fixed: Term = UNDEFINED;
  #variable: NumberVariable | undefined;
  #parts: Aggregate | undefined;
  /** One of `Unset`, beside content that is held at run time. */
  #unset: Variable | undefined;
  /** The assignment that `#fixed` came from, which holds only where it is sure to have run. */
  #assignment: { readonly region: Region; readonly span: Span | undefined } | undefined;
  #wasReadInLoop = false;

  constructor(cx: Reading, site: Site, term: Term) {
    this.#cx = cx;
    this.#site = site;
    this.#region = cx.region;
    this.#loopDepth = cx.loopDepth;
    this.#start(settleNumber(cx, term));
  }

  get changes(): boolean {
    return this.#site.changes;
  }

  #start(term: Term): void {
    const cx = this.#cx;
    const site = this.#site;
    this.#assignment = undefined;
    if (isNullish(term) && site.late === 'number') {
      this.#variable = new NumberVariable(cx, site, known(site.type === 'bool' ? false : 0));
    } else if (isNullish(term) && typeof site.late === 'object') {
      this.#split(
        site.late.isArray,
        site.late.keys.map((key) => [key, UNDEFINED]),
      );
    } else if (site.changes && isData(term)) {
      this.#variable = new NumberVariable(cx, site, term);
    } else if (site.changes && term.kind === 'aggregate') {
      noteCopy(cx, term);
      this.#split(
        term.isArray,
        Array.from(term.fields, ([key, field]) => [key, field.read()]),
      );
    } else {
      this.#fixed = term;
      return;
    }
    if (site.mayBeUnset || mayBeUnset(term)) this.#unset = cx.builder.declare(unsetOf(term));
  }

  #split(isArray: boolean, entries: [string, Term][]): void {
    const cells = entries.map(([key, term]) => {
      const site = this.#site.child(key);
      site.changes = true;
      return [key, new Cell(this.#cx, site, term)] as const;
    });
    this.#parts = assemble(this.#cx, isArray, new Map(cells));
  }

  read(): Term {
    const cx = this.#cx;
    const unset = this.#unset && cx.builder.get(this.#unset);
    if (this.#variable) return this.#variable.read(unset);
    if (this.#parts) {
      const entries = Array.from(this.#parts.fields, ([key, field]) => [key, field.read()] as const);
      return { ...frozenAggregate(cx, 'copied', this.#parts.isArray, entries), unset };
    }
    this.#wasReadInLoop ||= cx.loopDepth > this.#loopDepth;
    if (!this.#assignment?.region.mayBeSkipped) return this.#fixed;
    const problem = `assigns ${describe(this.#fixed)} under a run-time condition, for use outside it`;
    return { kind: 'unusable', refusal: cx.refuse(problem, ONLY_DATA, this.#assignment.span) };
  }

  write(term: Term): void {
    const cx = this.#cx;
    if (!this.#variable && !this.#parts && this.#assignFixed(term)) return;
    if (isNullish(term)) {
      this.#variable?.clear();
    } else if (this.#variable && (isData(term) || term.kind === 'quotient')) {
      this.#variable.write(term);
    } else if (this.#parts && sameShape(this.#parts, term)) {
      noteCopy(cx, term);
      for (const [key, field] of this.#parts.fields) field.write(term.fields.get(key)!.read());
    } else {
      throw this.#cannotHold(term);
    }
    if (this.#unset) {
      cx.builder.set(this.#unset, unsetOf(term));
    } else if (mayBeUnset(term)) {
      this.#site.mayBeUnset = true;
      cx.outdated = true;
    }
  }

  /** Handles an assignment to a cell that has been constant so far. Returns whether that is all there is to do. */
  #assignFixed(assigned: Term): boolean {
    const cx = this.#cx;
    const site = this.#site;
    const term = assigned.kind === 'quotient' ? settleNumber(cx, assigned) : assigned;
    const isStale = this.#assignment?.region.mayBeSkipped;
    const held = isStale ? UNDEFINED : this.#fixed;
    if (!isRunTime(term) && !isRunTime(held)) {
      if (!isStale && identical(held, term)) return true;
      // Minifiers park functions and arrays in spare variables, for use within the same branch.
      const isSpare = isNullish(held) && !(this.#wasReadInLoop && cx.loopDepth > this.#loopDepth);
      if (!isSpare && cx.region.isRunTimeWithin(this.#region)) throw this.#cannotHold(term);
      this.#fixed = term;
      this.#assignment = { region: cx.region, span: cx.span };
      return true;
    }
    // `let x; x = 1` is `let x = 1`.
    if (isNullish(held) && cx.region === this.#region) {
      this.#start(settleNumber(cx, term));
      return true;
    }
    if (![held, term].every((side) => isRunTime(side) || isNullish(side))) throw this.#cannotHold(term);
    if (isNullish(held)) {
      site.late = term.kind === 'aggregate' ? { isArray: term.isArray, keys: [...term.fields.keys()] } : 'number';
      if (isBoolean(term)) site.type = 'bool';
    }
    site.changes = true;
    cx.outdated = true;
    this.#start(held);
    return false;
  }

  #cannotHold(term: Term) {
    if (term.kind === 'unusable') return term.refusal;
    const held = this.#variable ? 'a number' : describe(this.#parts ?? this.#fixed);
    return this.#cx.refuse(`replaces ${held} with ${describe(term)}`, ONLY_DATA);
  }
}
