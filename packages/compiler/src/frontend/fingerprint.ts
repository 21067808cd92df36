/** Tells when two sets of captured values make the same kernel, though their functions are different objects. */
import { isDataType } from '../language/data-types.ts';
import { gpu } from '../language/gpu.ts';
import { type AnyFunction, type CapturedFunction, capturedHelper, captureNow, isPlainObject } from './capture.ts';

export interface Fingerprint {
  /** Equal for values that a kernel cannot tell apart. */
  readonly key: string;
  /** Whether any function among them has `gpu`, without which it can make no shared or local array. */
  readonly usesGpu: boolean;
}

/** Long texts are numbered, which keeps keys short. There are only as many as the program has functions. */
const texts = new Map<string, number>();

function numberOf(fn: AnyFunction | undefined): number {
  const text = fn ? Function.prototype.toString.call(fn) : '';
  if (!texts.has(text)) texts.set(text, texts.size);
  return texts.get(text)!;
}

function readLate(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Functions count by their text and what they use, and arrays and plain objects by their contents. */
export function fingerprint(values: readonly unknown[]): Fingerprint {
  const seen = new Map<unknown, number>();
  let usesGpu = false;

  function ofFunction(fn: AnyFunction, user: CapturedFunction | undefined): string {
    const captured = user ? capturedHelper(fn, user) : captureNow(fn);
    const used = captured.values.map((value, i) => (captured.late.has(i) ? readLate(captured.late.get(i)!) : value));
    // The text of `uses` pairs the values with their names.
    return `${numberOf(fn)}:${numberOf(captured.uses)}(${used.map((value) => of(value, captured))})`;
  }

  function of(value: unknown, user?: CapturedFunction): string {
    if (typeof value === 'string') return JSON.stringify(value);
    if (typeof value === 'bigint') return `${value}n`;
    if (Object(value) !== value) return Object.is(value, -0) ? '-0' : String(value);
    if (value === gpu) {
      usesGpu = true;
      return 'gpu';
    }
    if (isDataType(value)) return `<${value.name}>`;
    if (seen.has(value)) return `#${seen.get(value)}`;
    seen.set(value, seen.size);
    if (typeof value === 'function') return ofFunction(value as AnyFunction, user);
    if (ArrayBuffer.isView(value)) {
      return `${value.constructor.name}[${new Uint8Array(value.buffer, value.byteOffset, value.byteLength)}]`;
    }
    if (Array.isArray(value)) return `[${value.map((item) => of(item, user))}]`;
    if (!isPlainObject(value)) return 'instance';
    return `{${Object.entries(value).map(([key, field]) => `${JSON.stringify(key)}:${of(field, user)}`)}}`;
  }

  const key = of(values);
  return { key, usesGpu };
}
