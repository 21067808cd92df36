/** Whether a term is `undefined` or `null`, which for a variable may be known only at run time. */

import { constant } from '../ir/scalars.ts';
import type { Value } from '../ir/types.ts';
import type { Reading } from './reading.ts';
import type { Term } from './terms.ts';
import { isNullish, Unset } from './terms.ts';

export const mayBeUnset = (term: Term): boolean => isNullish(term) || ('unset' in term && term.unset !== undefined);

/** One of `Unset`. */
export function unsetOf(term: Term): Value {
  if (term.kind === 'unusable') throw term.refusal;
  if (term.kind === 'known' && isNullish(term))
    return constant('i32', term.value === null ? Unset.null : Unset.undefined);
  return ('unset' in term && term.unset) || constant('i32', Unset.no);
}

export const asCondition = (value: Value): Value | boolean =>
  value.kind === 'constant' ? Boolean(value.value) : value;

export const isUnset = (cx: Reading, term: Term): Value | boolean =>
  asCondition(cx.builder.op('ne', unsetOf(term), constant('i32', Unset.no)));

export const isUndefined = (cx: Reading, term: Term): Value | boolean =>
  term.kind !== 'unusable' && asCondition(cx.builder.op('eq', unsetOf(term), constant('i32', Unset.undefined)));

/** For the constructs whose very type depends on the answer. */
export function isUnsetNow(cx: Reading, term: Term): boolean {
  const unset = isUnset(cx, term);
  if (typeof unset === 'boolean') return unset;
  throw cx.refuse('is undefined or not, depending on a run-time condition', 'Test it with `if`, `?:` or `??`.');
}

/** The term, where it is sure to have a value. */
export const assumeSet = (term: Term): Term => ('unset' in term && term.unset ? { ...term, unset: undefined } : term);
