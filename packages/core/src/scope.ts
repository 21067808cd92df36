import { Buffer } from './api.ts';
import { isRecord } from './describe.ts';

/** The buffers that a value is, or holds in arrays and plain objects. */
export function buffersIn(value: unknown, seen = new Set<unknown>()): Buffer[] {
  if (value instanceof Buffer) return [value];
  if (seen.has(value) || !(Array.isArray(value) || isRecord(value))) return [];
  seen.add(value);
  return Object.values(value).flatMap((part) => buffersIn(part, seen));
}
