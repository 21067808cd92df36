/** Takes hold of a function and the values it uses, for the front end to read later. */
import { LockstepError } from '../errors.ts';
import { isDataType } from '../language/data-types.ts';
import { gpu } from '../language/gpu.ts';

export type AnyFunction = (...args: never[]) => unknown;

/** What the bundler plugin adds: the function as it was written, and where. */
export interface Origin {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** The function as JavaScript, with every character where `text` has it. */
  readonly code: string;
  readonly text?: string;
  /** The name in `code` of each element of `uses`. */
  readonly names: readonly string[];
}

export interface FunctionDefinition<Body extends AnyFunction = AnyFunction> {
  /** Everything that the body takes from outside, read once, now. */
  readonly uses?: () => readonly unknown[];
  readonly body: Body;
  readonly origin?: Origin;
}

export interface CapturedFunction extends FunctionDefinition {
  /** What `uses` returned, copied so that later changes do not reach the kernel. */
  readonly values: readonly unknown[];
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function snapshot(value: unknown, copies: Map<unknown, unknown>): unknown {
  if (value === gpu || value === Math || isDataType(value)) return value;
  if (ArrayBuffer.isView(value) && !(value instanceof DataView)) {
    return Uint8Array.prototype.slice.call(value);
  }
  if (!Array.isArray(value) && !isPlainObject(value)) return value;
  if (copies.has(value)) return copies.get(value);
  const copy = Array.isArray(value) ? [] : Object.create(null);
  copies.set(value, copy);
  for (const [key, field] of Object.entries(value)) copy[key] = snapshot(field, copies);
  return copy;
}

function readUses(uses: () => readonly unknown[]): unknown {
  try {
    return uses();
  } catch (cause) {
    const fix = 'Define what it lists first; a helper cannot list itself, since kernels have no recursion';
    throw new LockstepError(`\`uses\` threw "${cause}". ${fix}`, { cause });
  }
}

export function capture({ uses, body, origin }: FunctionDefinition): CapturedFunction {
  if (typeof body !== 'function') throw new LockstepError('`body` must be a function');
  const values = uses === undefined ? [] : typeof uses === 'function' && readUses(uses);
  if (!Array.isArray(values)) {
    throw new LockstepError('`uses` must be a function that returns an array, as in `uses: () => [square]`');
  }
  return { uses, body, origin, values: snapshot(values, new Map()) as unknown[] };
}

const helpers = new WeakMap<AnyFunction, CapturedFunction>();

/** Declares what a function takes from outside, so that kernels can call it. Returns the function itself. */
export function helper<Body extends AnyFunction>(definition: FunctionDefinition<Body>): Body {
  helpers.set(definition.body, capture(definition));
  return definition.body;
}

/** A function that did not go through `helper` uses nothing. */
export function capturedHelper(body: AnyFunction): CapturedFunction {
  if (!helpers.has(body)) helper({ body });
  return helpers.get(body)!;
}
