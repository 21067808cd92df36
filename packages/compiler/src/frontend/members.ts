/** `object.key` and `object[key]` on every kind of term. */

import type { DataType } from '../language/data-types.ts';
import { toCount } from './conversions.ts';
import { refuseChange } from './copies.ts';
import { elementPlace, indexedPlace, lengthOf, toElement } from './memory.ts';
import { settleNumber, unexpected } from './numbers.ts';
import type { Reading } from './reading.ts';
import {
  type Aggregate,
  describe,
  type Element,
  itemsOf,
  known,
  type Place,
  scalar,
  type Term,
  UNDEFINED,
} from './terms.ts';
import { makeArray } from './variables.ts';

/** The term as a value in its own right: elements are loaded, and arithmetic that needed rounding is refused. */
export const settle = (cx: Reading, term: Term): Term => settleNumber(cx, load(cx, term));

export const load = (cx: Reading, term: Term): Term => (term.kind === 'element' ? elementPlace(cx, term).read() : term);

export const listItems = (cx: Reading, term: Term): Term[] => listPlaces(cx, term).map((item) => item.read());

/** For reading each item when its turn comes, since what runs for one may assign to later ones. */
export function listPlaces(cx: Reading, term: Term): Place[] {
  if (term.kind === 'aggregate' && term.isArray) return [...term.fields.values()];
  const fix = 'Loop over a buffer, or a shared or local array, with an index.';
  throw unexpected(cx, term, 'an array literal or a captured array', term.kind === 'array' ? fix : undefined);
}

/** Array methods unroll, as `for…of` does. */
function arrayMethod(cx: Reading, list: Aggregate, name: string): ((args: Term[]) => Term) | undefined {
  const each = (callback: Term = UNDEFINED) =>
    listPlaces(cx, list).map((item, i) => settle(cx, cx.call(callback, [item.read(), known(i), list])));
  switch (name) {
    case 'map':
      return ([callback]) => makeArray(cx, name, each(callback));
    case 'forEach':
      return ([callback]) => each(callback) && UNDEFINED;
    case 'reduce':
      return ([callback = UNDEFINED, ...initial]) => {
        const rest = listPlaces(cx, list);
        const first = initial[0] ?? rest.shift()?.read();
        if (!first) throw cx.refuse('reduces an empty array', 'Give it a first value.');
        return rest.reduce(
          (total, item, i) => cx.call(callback, [total, item.read(), known(initial[0] ? i : i + 1), list]),
          first,
        );
      };
    case 'slice':
      return (bounds) =>
        makeArray(cx, name, itemsOf(list).slice(...bounds.map((bound) => toCount(cx, bound, 'a bound'))));
    default:
      return undefined;
  }
}

/** The key as a property name, if it is known at compile time. */
function nameOf(key: Term): string | undefined {
  if (key.kind === 'known') return String(key.value);
  return key.kind === 'scalar' && key.value.kind === 'constant' ? String(key.value.value) : undefined;
}

const isName = (key: Term) => key.kind === 'known' && typeof key.value === 'string';

function missing(cx: Reading, object: Term, key: Term) {
  if (object.kind === 'unusable') return object.refusal;
  const name = nameOf(key);
  if (name === undefined)
    return cx.refuse(
      `picks from ${describe(object)} at run time`,
      'Index an array, or use `switch`. A body gets its arguments in one object: `body({ out }, gpu)`.',
    );
  if (name in Array.prototype && (object.kind === 'array' || (object.kind === 'aggregate' && object.isArray))) {
    const fix = 'Write a loop. Array literals have map, forEach, reduce and slice; other arrays have only `length`.';
    return cx.refuse('is an array method that kernels do not support', fix);
  }
  const fix =
    object.kind === 'intrinsic' ? 'The language reference lists what kernels can use.' : 'Check the name and the type.';
  return cx.refuse(`asks for "${name}", which ${describe(object)} does not have`, fix);
}

function elementAt(cx: Reading, object: Term, key: Term): Element | undefined {
  if (object.kind === 'array' && !isName(key)) return toElement(cx, object, key);
  if (object.kind !== 'element' || object.type.kind === 'scalar') return undefined;
  const name = nameOf(key) ?? '';
  if (!Object.hasOwn(object.type.fields, name)) throw missing(cx, load(cx, object), key);
  const type = (object.type.fields as Record<string, DataType>)[name]!;
  return { ...object, type, offset: object.offset + object.type.offsets[name]! };
}

/** Where an assignment to `object[key]` goes. `objectText` names the object in a run-time error. */
export function memberPlace(cx: Reading, object: Term, key: Term, objectText: () => string): Place {
  const element = elementAt(cx, object, key);
  if (element) return elementPlace(cx, element);
  if (object.kind === 'intrinsic' || object.kind === 'array')
    throw cx.refuse('is read-only', 'Copy it into a variable.');
  if (object.kind !== 'aggregate') throw missing(cx, object, key);
  const name = nameOf(key);
  if (name === undefined && object.isArray) return indexedPlace(cx, object, key, objectText());
  const field = object.fields.get(name ?? '');
  if (!field) throw missing(cx, object, key);
  return {
    read: () => field.read(),
    write(term) {
      if (object.frozen) throw refuseChange(cx, object.frozen);
      field.write(term);
    },
  };
}

/** A struct in memory stays an `element`, so that taking one field loads only that field. */
export function readMember(cx: Reading, object: Term, key: Term, objectText: () => string): Term {
  const element = elementAt(cx, object, key);
  if (element) return element.type.kind === 'scalar' ? load(cx, element) : element;
  const name = nameOf(key);
  if (object.kind === 'array' && name === 'length') {
    return object.memory.space === 'buffer' ? scalar(lengthOf(cx, object)) : known(object.memory.length);
  }
  if (object.kind === 'aggregate') {
    if (name === undefined || object.fields.has(name)) return memberPlace(cx, object, key, objectText).read();
    if (!object.isArray) return UNDEFINED;
    if (name === 'length') return known(object.fields.size);
    if (!isName(key)) return { kind: 'unusable', refusal: missing(cx, object, key) };
    const call = arrayMethod(cx, object, name);
    if (call) return { kind: 'intrinsic', name, call };
  }
  const member = object.kind === 'intrinsic' && name !== undefined ? object.member?.(name) : undefined;
  if (!member) throw missing(cx, object, key);
  return member;
}
