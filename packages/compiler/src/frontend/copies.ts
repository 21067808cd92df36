/** Objects that a kernel holds a copy of, where JavaScript would share them, and which therefore must not change. */

import type { Reading } from './reading.ts';
import type { Aggregate, Frozen, Term } from './terms.ts';

export type Entries = Iterable<readonly [string, Term]>;

export function assemble(cx: Reading, isArray: boolean, fields: Aggregate['fields'], frozen?: Frozen): Aggregate {
  return { kind: 'aggregate', isArray, fields, frozen, birth: cx.builder.id(), loopDepth: cx.loopDepth };
}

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
    'Assign a whole new value instead: `p = { ...p, x: 1 }`. For a table indexed at run time use gpu.local.',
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
