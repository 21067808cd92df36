import { formatAsC } from './c-format.ts';
import type { Literal, ValueType } from './types.ts';

/** The fewest digits that read back as the same f32. */
function shortestF32(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return candidate;
  }
  return Number(value.toPrecision(9));
}

export function formatLiteral(value: Literal, type: ValueType, format?: string): string {
  const formatted = format && typeof value !== 'boolean' ? formatAsC(value, format) : undefined;
  if (formatted !== undefined) return formatted;
  if (Object.is(value, -0)) return '-0';
  return String(type === 'f32' ? shortestF32(value as number) : value);
}
