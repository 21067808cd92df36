/** Tells when two sets of captured values make the same kernel, though their functions are different objects. */
import { isDataType } from '../language/data-types.ts';
import { gpu } from '../language/gpu.ts';
import { type AnyFunction, type CapturedFunction, capturedHelper, captureNow, isPlainObject } from './capture.ts';

/** What starts each kind of value, so that no two run together. */
const MARKS = { type: {}, cycle: {}, function: {}, bytes: {}, array: {}, object: {}, instance: {}, end: {} };

const { toString: textOf } = Function.prototype;

function readLate(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** A library takes one at every call, so it is a flat list to compare and not a text to build. */
export class Fingerprint {
  readonly #tokens: unknown[] = [];
  /** The values being walked, any of which may contain itself. */
  readonly #path: unknown[] = [];

  /** Functions count by their text and what they use, and arrays and plain objects by their contents. */
  constructor(values: readonly unknown[]) {
    for (const value of values) this.#add(value, undefined);
  }

  /** Whether any of the functions has `gpu`, without which it can make no shared or local array. */
  get usesGpu(): boolean {
    return this.#tokens.includes(gpu);
  }

  /** Whether the two would compile to the same kernel. */
  equals(other: Fingerprint): boolean {
    const [own, others] = [this.#tokens, other.#tokens];
    if (own.length !== others.length) return false;
    for (let i = 0; i < own.length; i++) if (!Object.is(own[i], others[i])) return false;
    return true;
  }

  #add(value: unknown, user: CapturedFunction | undefined): void {
    const tokens = this.#tokens;
    const isWhole = typeof value === 'object' ? value === null || value === gpu : typeof value !== 'function';
    if (isWhole) tokens.push(value);
    else if (this.#path.includes(value)) tokens.push(MARKS.cycle, this.#path.indexOf(value));
    else {
      this.#path.push(value);
      this.#addParts(value, user);
      this.#path.pop();
    }
  }

  #addParts(value: unknown, user: CapturedFunction | undefined): void {
    const tokens = this.#tokens;
    if (typeof value === 'function') this.#addFunction(value as AnyFunction, user);
    else if (Array.isArray(value)) {
      tokens.push(MARKS.array, value.length);
      for (const item of value) this.#add(item, user);
    } else if (isDataType(value)) tokens.push(MARKS.type, value.name);
    else if (isPlainObject(value)) {
      tokens.push(MARKS.object);
      for (const key in value) {
        tokens.push(key);
        this.#add(value[key], user);
      }
      tokens.push(MARKS.end);
    } else if (ArrayBuffer.isView(value)) {
      const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
      tokens.push(MARKS.bytes, value.constructor.name, bytes.join());
    } else tokens.push(MARKS.instance);
  }

  #addFunction(fn: AnyFunction, user: CapturedFunction | undefined): void {
    const captured = user ? capturedHelper(fn, user) : captureNow(fn);
    // The text of `uses` pairs the values with their names.
    this.#tokens.push(MARKS.function, textOf.call(fn), captured?.uses && textOf.call(captured.uses));
    for (let i = 0; captured && i < captured.values.length; i++) {
      const late = captured.late.get(i);
      this.#add(late ? readLate(late) : captured.values[i], captured);
    }
    this.#tokens.push(MARKS.end);
  }
}
