/** Turns what `uses` captured into terms. */

import { constant } from '../ir/scalars.ts';
import type { Literal, ValueType } from '../ir/types.ts';
import { isDataType } from '../language/data-types.ts';
import { gpu } from '../language/gpu.ts';
import { globalTerm } from './builtins/globals.ts';
import { MATRIX_MEMBERS } from './builtins/matrix.ts';
import { namespace } from './builtins/namespace.ts';
import { GPU_PRELUDE } from './builtins/prelude.ts';
import { THREAD_MEMBERS } from './builtins/threads.ts';
import { TILE_PRODUCT_MEMBERS } from './builtins/tile-product.ts';
import { typeTerm, VALUE_MEMBERS } from './builtins/values.ts';
import { type AnyFunction, type CapturedFunction, capturedHelper, isPlainObject } from './capture.ts';
import { frozenAggregate } from './copies.ts';
import { parse } from './parse.ts';
import { LIMITS, type Reading } from './reading.ts';
import { Refusal } from './refusal.ts';
import { type Closure, known, type Primitive, scalar, type Term } from './terms.ts';
import { numbered } from './variables.ts';

const GPU_MEMBERS = { ...VALUE_MEMBERS, ...THREAD_MEMBERS, ...MATRIX_MEMBERS, ...TILE_PRODUCT_MEMBERS, ...GPU_PRELUDE };

/** Narrower integer arrays read as i32, like buffers. */
const ELEMENT_TYPES: Readonly<Record<string, ValueType>> = {
  Uint32Array: 'u32',
  Float16Array: 'f32',
  Float32Array: 'f32',
  Float64Array: 'f64',
  BigInt64Array: 'i64',
  BigUint64Array: 'u64',
};

export function toClosure(captured: CapturedFunction, builtIn?: boolean): Closure {
  const unit = parse(captured);
  return { kind: 'closure', node: unit.node, scope: { names: new Map(), unit, builtIn } };
}

const unusable = (cause: string, fix: string): Term => ({ kind: 'unusable', refusal: new Refusal(cause, fix) });

function convert(cx: Reading, value: object, builtIn?: boolean): Term {
  if (value === gpu) return namespace(cx, 'gpu', GPU_MEMBERS);
  if (isDataType(value)) return typeTerm(cx, value);
  const global = globalTerm(cx, value);
  if (global) return global;
  if (typeof value === 'function') {
    // Parsed only when called, since a captured object may hold functions that the kernel never touches.
    const call = (args: Term[]) =>
      cx.call(toClosure(capturedHelper(value as AnyFunction, cx.options.body), builtIn), args);
    return { kind: 'intrinsic', name: value.name || 'function', call };
  }
  const isTypedArray = ArrayBuffer.isView(value) && 'length' in value;
  if (isTypedArray || Array.isArray(value)) {
    const items = value as ArrayLike<unknown>;
    if (items.length > LIMITS.table) {
      return unusable(
        `a captured array has ${items.length} elements, past the limit of ${LIMITS.table}`,
        'Pass it in a buffer.',
      );
    }
    const type = isTypedArray ? (ELEMENT_TYPES[Reflect.get(value, Symbol.toStringTag)] ?? 'i32') : undefined;
    const terms = Array.from(items, (item) => (type ? scalar(constant(type, item as Literal)) : fromHost(cx, item)));
    return frozenAggregate(cx, 'captured', true, numbered(terms));
  }
  if (isPlainObject(value)) {
    return frozenAggregate(
      cx,
      'captured',
      false,
      Object.entries(value).map(([key, field]) => [key, fromHost(cx, field)]),
    );
  }
  const fix = 'Kernels capture numbers, functions, types, arrays and plain objects. Pass a buffer through `params`.';
  return unusable(`an instance of ${value.constructor?.name} cannot be captured`, fix);
}

export function fromHost(cx: Reading, value: unknown, builtIn?: boolean): Term {
  if (typeof value === 'symbol') return unusable('a symbol cannot be captured', 'Use a number or a string.');
  if (Object(value) !== value) return known(value as Primitive);
  if (!cx.cache.has(value)) {
    cx.cache.set(
      value,
      unusable('a captured object contains itself', 'Capture just the fields that the kernel needs.'),
    );
    cx.cache.set(value, convert(cx, value as object, builtIn));
  }
  return cx.cache.get(value)!;
}
