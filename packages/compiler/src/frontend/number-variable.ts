/** A number or boolean that changes at run time, and the type that it takes. */

import { constant, isFloat, isInteger, isSigned } from '../ir/scalars.ts';
import type { Value, ValueType, Variable } from '../ir/types.ts';
import { toStored } from './conversions.ts';
import { isUntyped, materialize, naturalType, settleNumber, toNumeric, wholeness } from './numbers.ts';
import type { Reading } from './reading.ts';
import type { Site } from './site.ts';
import type { Numeric, Term } from './terms.ts';
import { describe, isBoolean, known, scalar } from './terms.ts';

type Width = NonNullable<Site['type']>;

const WIDENING: readonly Width[] = ['bool', 'i32', 'u32', 'flexible', 'f32', 'f64', 'i64', 'u64'];

function widthOf(number: Numeric): Width {
  if (number.kind === 'known' && number.value === 0) return 'i32';
  const type = naturalType(number);
  return type === 'f32' && number.kind !== 'scalar' ? 'flexible' : type;
}

const isWider = (width: Width, site: Site) => WIDENING.indexOf(width) > WIDENING.indexOf(site.type ?? 'bool');

/** The variable that a term was read from. */
const readFrom = new WeakMap<Term, Site>();

/** Without this, a window that slides through n variables would take n readings. Returns whether any site changed. */
function widenFollowers(source: Site, width: Width): boolean {
  const reached = new Set(source.followers);
  let changed = false;
  for (const site of reached) {
    if (!isWider(width, site) && site.whole <= source.whole) continue;
    changed = true;
    if (isWider(width, site)) site.type = width;
    site.whole = Math.min(site.whole, source.whole);
    for (const follower of site.followers ?? []) reached.add(follower);
  }
  return changed;
}

export class NumberVariable {
  readonly #cx: Reading;
  readonly #site: Site;
  /** Whether it started from a typed value, and so keeps that type. */
  readonly #typed: boolean;
  /** One, or an f32 and an f64 for a float that takes its consumer's type. The unused one is dropped afterwards. */
  #versions: readonly Variable[] = [];

  constructor(cx: Reading, site: Site, term: Term) {
    this.#cx = cx;
    this.#site = site;
    const number = isBoolean(term) ? undefined : toNumeric(cx, term);
    this.#typed = !number || !isUntyped(number);
    if (number) this.#learn(number);
    this.#declare(term, !number ? 'bool' : this.#typed ? naturalType(number) : site.type!);
  }

  #declare(term: Term, width: Width): void {
    const types = width === 'flexible' ? (['f32', 'f64'] as const) : [width];
    this.#versions = types.map((type) => this.#cx.builder.declare(this.#convert(term, type)));
  }

  /** Widens what the site knows to cover `number`. */
  #learn(number: Numeric): void {
    const site = this.#site;
    const whole = Math.min(site.whole, wholeness(number));
    const width = widthOf(number);
    const widens = !this.#typed && isWider(width, site);
    const [current] = this.#versions;
    if (current && (widens || (whole !== site.whole && isFloat(current.type)))) this.#cx.outdated = true;
    if (widens) site.type = width;
    // This reading is void, but goes on in the new type to learn what follows from it.
    if (current && widens) this.#declare(known(0), width);
    const learnt = widens || whole !== site.whole;
    site.whole = whole;
    if (learnt && !this.#typed && widenFollowers(site, site.type!)) this.#cx.outdated = true;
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

  read(unset: Value | undefined): Term {
    const [value, f64] = this.#versions.map((variable) => this.#cx.builder.get(variable)) as [Value, Value?];
    const { whole } = this.#site;
    const term: Term = f64
      ? { kind: 'flexible', f32: value, f64, whole, unset }
      : { kind: 'scalar', value, whole, unset };
    readFrom.set(term, this.#site);
    return term;
  }

  write(term: Term): void {
    const cx = this.#cx;
    const source = readFrom.get(term);
    if (source && !this.#typed) source.followers = (source.followers ?? new Set()).add(this.#site);
    const value = term.kind === 'mixed' ? term : settleNumber(cx, term);
    if (!isBoolean(value)) this.#learn(value.kind === 'mixed' ? scalar(value.value) : toNumeric(cx, value));
    for (const variable of this.#versions) cx.builder.set(variable, this.#convert(value, variable.type));
  }

  clear(): void {
    for (const variable of this.#versions) this.#cx.builder.set(variable, constant(variable.type, 0));
  }
}
