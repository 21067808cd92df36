import { constant, fromHalfBits, type Span, toHalfBits } from '@lockstep-gpu/compiler';
import { Refusal } from '../../shared/refusal.ts';
import { DOUBLE, FLOAT, HALF, INT, LONG, rangeOf, type Scalar, UINT, ULONG } from '../types.ts';
import { quote, type Token } from './tokens.ts';
import type { Expression } from './tree.ts';

const INTEGER = /^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(u?l{0,2}|l{1,2}u)$/;
const DECIMAL = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)([fhl]?)$/;
const HEXADECIMAL = /^0x(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)p([+-]?\d+)([fhl]?)$/;
const ESCAPES: Readonly<Record<string, number>> = { a: 7, b: 8, e: 27, f: 12, n: 10, r: 13, t: 9, v: 11 };

export const literal = (type: Scalar, value: number | bigint, at: Span): Expression => ({
  kind: 'literal',
  type,
  value: constant(type.register, value),
  at,
});

function float(value: number, suffix: string, at: Span): Expression {
  if (suffix === 'h') return literal(HALF, fromHalfBits(toHalfBits(value)), at);
  return literal(suffix === 'f' ? FLOAT : DOUBLE, value, at);
}

export function numberLiteral({ text, at }: Token): Expression {
  const lower = text.toLowerCase();
  const [, digits, suffix] = INTEGER.exec(lower) ?? [];
  if (digits !== undefined) {
    const value = BigInt(digits.replace(/^0(?=\d)/, '0o'));
    const isUnsigned = suffix!.includes('u');
    const type = [INT, UINT, LONG, ULONG].find(
      (each) =>
        value <= rangeOf(each)[1] &&
        (each.size === 8 || !suffix!.includes('l')) &&
        (each.class === 'signed' ? !isUnsigned : isUnsigned || digits[0] === '0' || each === ULONG),
    );
    if (!type) throw new Refusal(`${quote(text)} does not fit in 64 bits`, at);
    return literal(type, value, at);
  }
  const decimal = DECIMAL.exec(lower);
  if (decimal) return float(Number(decimal[1]), decimal[2]!, at);
  const [, whole, fraction, power, kind] = HEXADECIMAL.exec(lower) ?? [];
  if (whole === undefined) throw new Refusal(`${quote(text)} is not a number`, at);
  // In two steps, since the power of two alone may be out of range.
  const exponent = Math.max(-2040, Math.min(Number(power) - 4 * fraction!.length, 2040));
  return float(
    Number(BigInt(`0x${whole}${fraction}`)) * 2 ** (exponent >> 1) * 2 ** (exponent - (exponent >> 1)),
    kind!,
    at,
  );
}

/** The bytes between the quotes. */
export function quotedBytes({ text }: Token): number[] {
  return [...text.slice(1, -1).matchAll(/\\x([\da-fA-F]+)|\\([0-7]{1,3})|\\(.)|[^\\]+/g)].flatMap(
    ([plain, hexadecimal, octal, escaped]) => {
      if (hexadecimal ?? octal) return Number.parseInt(hexadecimal?.slice(-2) ?? octal!, hexadecimal ? 16 : 8) & 255;
      return ESCAPES[escaped ?? ''] ?? [...new TextEncoder().encode(escaped ?? plain)];
    },
  );
}

export function characterLiteral(token: Token): Expression {
  const bytes = quotedBytes(token);
  if (bytes.length !== 1) throw new Refusal(`${quote(token.text)} is not one character of one byte`, token.at);
  return literal(INT, (bytes[0]! << 24) >> 24, token.at);
}
