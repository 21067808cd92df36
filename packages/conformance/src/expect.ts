/** How cases judge results. A mismatch throws a `ConformanceFailure` that says where, what and what instead. */
import { type FloatName, largestFinite, narrow, smallestNormal, ulpAt } from './numbers.ts';

export class ConformanceFailure extends Error {
  override name = 'ConformanceFailure';
}

/** Stands wherever an expected value may, when more than one result is right. */
export class Acceptable {
  readonly describe: () => string;
  readonly accepts: (actual: unknown) => boolean;

  constructor(describe: () => string, accepts: (actual: unknown) => boolean) {
    this.describe = describe;
    this.accepts = accepts;
  }
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

export function show(value: unknown): string {
  if (value instanceof Acceptable) return value.describe();
  if (Array.isArray(value)) return `[${value.map(show).join(', ')}]`;
  if (!isObject(value)) return Object.is(value, -0) ? '-0' : typeof value === 'string' ? `"${value}"` : String(value);
  const fields = Object.entries(value).map(([name, field]) => `${name}: ${show(field)}`);
  return `{ ${fields.join(', ')} }`;
}

/** Numbers match exactly: -0 is not 0, and NaN is NaN. Records match field by field. */
export function matches(actual: unknown, expected: unknown): boolean {
  if (!isObject(expected)) return Object.is(actual, expected);
  if (expected instanceof Acceptable) return expected.accepts(actual);
  if (!isObject(actual)) return false;
  for (const name in expected) if (!matches(actual[name], expected[name])) return false;
  return true;
}

export const anything = new Acceptable(
  () => 'anything',
  () => true,
);

export const oneOf = (...options: readonly unknown[]): Acceptable =>
  new Acceptable(
    () => [...new Set(options.map(show))].join(' or '),
    (actual) => options.some((option) => matches(actual, option)),
  );

/** NaN and the infinities match only themselves. */
export const within = (exact: number, error: number): Acceptable =>
  new Acceptable(
    () => `${show(exact)} ± ${error.toPrecision(2)}`,
    (actual) => (Number.isFinite(exact) ? Math.abs((actual as number) - exact) <= error : Object.is(actual, exact)),
  );

/**
 * A float within `ulps` units in the last place of `exact`; with 0, the correctly rounded one. A result at the edge of
 * the range may overflow, and an f32 that could be subnormal may flush to zero.
 */
export function withinUlps(type: FloatName, exact: number, ulps: number): Acceptable {
  const rounded = narrow(type, exact) as number;
  const error = ulps * ulpAt(type, exact);
  const options: unknown[] = [rounded];
  if (ulps > 0 && Number.isFinite(exact)) options.push(within(exact, error));
  if (Math.abs(exact) + error > largestFinite(type) && ulps > 0) options.push(exact * Number.POSITIVE_INFINITY);
  if (type === 'f32' && exact !== 0 && Math.abs(exact) - error < smallestNormal(type)) options.push(0, -0);
  return oneOf(...options);
}

export function expectTrue(condition: unknown, failure: string): asserts condition {
  if (!condition) throw new ConformanceFailure(failure);
}

export function expectValue(what: string, actual: unknown, expected: unknown): void {
  if (!matches(actual, expected)) throw new ConformanceFailure(`${what} is ${show(actual)}, not ${show(expected)}`);
}

const MISMATCHES_SHOWN = 3;

/** `what` is the array's name, or names one element given its index. */
export function expectValues(
  what: string | ((index: number) => string),
  actual: ArrayLike<unknown>,
  expected: ArrayLike<unknown>,
): void {
  expectValue(`the length of ${typeof what === 'string' ? what : 'the result'}`, actual.length, expected.length);
  const shown: string[] = [];
  let wrong = 0;
  for (let i = 0; i < expected.length; i++) {
    if (matches(actual[i], expected[i]) || ++wrong > MISMATCHES_SHOWN) continue;
    shown.push(
      `${typeof what === 'string' ? `${what}[${i}]` : what(i)} is ${show(actual[i])}, not ${show(expected[i])}`,
    );
  }
  expectTrue(wrong === 0, `${shown.join('; ')} (${wrong} of ${expected.length} wrong)`);
}

/** `action` must throw or reject with this kind of error, whose message holds every one of `mentions`. */
export async function expectError(
  action: () => unknown,
  kind: abstract new (...args: never[]) => Error,
  ...mentions: readonly (string | number | RegExp)[]
): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof kind)) throw error;
    for (const mention of mentions) {
      const found = mention instanceof RegExp ? mention.test(error.message) : error.message.includes(String(mention));
      expectTrue(found, `the ${error.name} does not mention ${mention}: ${error.message}`);
    }
    return;
  }
  throw new ConformanceFailure(`no ${kind.name} came from ${action}`);
}
