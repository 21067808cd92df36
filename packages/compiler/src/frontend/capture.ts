/** Takes hold of a function and the values it uses, for the front end to read later. */
import { LockstepError } from '../errors.ts';
import { isDataType } from '../language/data-types.ts';
import { gpu } from '../language/gpu.ts';

/** A function of any signature. */
export type AnyFunction = (...args: never[]) => unknown;

/** A function as it was written, and where. It is read in place of the text that build tools left. */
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

/** What `helper` takes. */
export interface FunctionDefinition<Body extends AnyFunction = AnyFunction> {
  /** Everything that the body takes from outside, read once, now. */
  readonly uses?: () => readonly unknown[];
  readonly body: Body;
  readonly origin?: Origin;
}

/** The name, for `Symbol.for`, of the property in which the bundler plugin leaves a `() => Annotation` on a function. */
export const ANNOTATION = 'lockstep.annotation';

export interface Annotation extends Origin {
  /** Reads each of `names`. */
  readonly reads: readonly (() => unknown)[];
}

/** A function with the values of its outside names. */
export interface CapturedFunction extends FunctionDefinition {
  /** What `uses` returned, copied so that later changes do not reach the kernel. */
  readonly values: readonly unknown[];
  /** By their place in `values`, the names that had no value yet, as when they are declared further down. */
  readonly late: ReadonlyMap<number, () => unknown>;
  /** The annotated functions within reach, captured at the same moment. */
  readonly callees: ReadonlyMap<AnyFunction, CapturedFunction>;
}

/** One moment's view of the host, shared by a function and everything that it reaches. */
interface Moment {
  readonly copies: Map<unknown, unknown>;
  readonly callees: Map<AnyFunction, CapturedFunction>;
}

const helpers = new WeakMap<AnyFunction, CapturedFunction>();

const annotationOf = (body: AnyFunction): Annotation | undefined =>
  Object.getOwnPropertyDescriptor(body, Symbol.for(ANNOTATION))?.value();

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function noteCallee(callee: AnyFunction, moment: Moment): void {
  if (moment.copies.has(callee)) return;
  moment.copies.set(callee, callee);
  const declared = helpers.get(callee);
  for (const [body, captured] of declared?.callees ?? []) {
    if (!moment.callees.has(body)) moment.callees.set(body, captured);
  }
  const annotation = declared ? undefined : annotationOf(callee);
  if (annotation) moment.callees.set(callee, captureAnnotated(callee, annotation, moment));
}

function snapshot(value: unknown, moment: Moment): unknown {
  if (value === gpu || value === Math || isDataType(value)) return value;
  if (typeof value === 'function') noteCallee(value as AnyFunction, moment);
  if (ArrayBuffer.isView(value) && !(value instanceof DataView)) {
    return Uint8Array.prototype.slice.call(value);
  }
  if (!Array.isArray(value) && !isPlainObject(value)) return value;
  if (moment.copies.has(value)) return moment.copies.get(value);
  const copy = Array.isArray(value) ? [] : Object.create(null);
  moment.copies.set(value, copy);
  for (const [key, field] of Object.entries(value)) copy[key] = snapshot(field, moment);
  return copy;
}

function captureAnnotated(body: AnyFunction, { reads, ...origin }: Annotation, moment: Moment): CapturedFunction {
  const late = new Map<number, () => unknown>();
  const values = reads.map((read, i) => {
    // Above its declaration a name throws, or is undefined if a bundler made it a `var`.
    try {
      const value = read();
      if (value !== undefined) return snapshot(value, moment);
    } catch {}
    late.set(i, () => snapshot(read(), moment));
    return undefined;
  });
  return { body, origin, values, late, callees: moment.callees };
}

function readUses(uses: () => readonly unknown[]): unknown {
  try {
    return uses();
  } catch (cause) {
    const fix = 'Define what it lists first; a helper cannot list itself, since kernels have no recursion';
    throw new LockstepError(`\`uses\` threw "${cause}". ${fix}`, { cause });
  }
}

/** Reads a function's `uses`, once. */
export function capture({ uses, body, origin }: FunctionDefinition): CapturedFunction {
  if (typeof body !== 'function') throw new LockstepError('`body` must be a function');
  const values = uses === undefined ? [] : typeof uses === 'function' && readUses(uses);
  if (!Array.isArray(values)) {
    throw new LockstepError('`uses` must be a function that returns an array, as in `uses: () => [square]`');
  }
  const moment: Moment = { copies: new Map(), callees: new Map() };
  const annotation = origin ? undefined : annotationOf(body);
  if (annotation) return captureAnnotated(body, annotation, moment);
  const copies = snapshot(values, moment) as unknown[];
  return { uses, body, origin, values: copies, late: new Map(), callees: moment.callees };
}

/** Declares what a function takes from outside, so that kernels can call it. Returns the function itself. */
export function helper<Body extends AnyFunction>(definition: FunctionDefinition<Body>): Body {
  helpers.set(definition.body, capture(definition));
  return definition.body;
}

/** What a function would use if a kernel that lists it were defined now; undefined if nothing. */
export const captureNow = (body: AnyFunction): CapturedFunction | undefined =>
  helpers.get(body) ?? (Object.hasOwn(body, Symbol.for(ANNOTATION)) ? capture({ body }) : undefined);

const undeclared = new WeakMap<AnyFunction, CapturedFunction>();

/** A function that did not go through `helper` uses what its annotation says, or nothing. */
export function capturedHelper(body: AnyFunction, kernel?: CapturedFunction): CapturedFunction {
  const captured = helpers.get(body) ?? kernel?.callees.get(body) ?? undeclared.get(body);
  if (captured) return captured;
  undeclared.set(body, capture({ body }));
  return undeclared.get(body)!;
}
