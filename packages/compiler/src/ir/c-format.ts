/** Numbers as C's `printf` writes them. Digits are exact and ties go to even, which `toFixed` does not do. */

const SPECIFIER = /^%([-+ #0]*)(\d{0,3})(?:\.(\d{0,3}))?([diouxXcfFeEgG])$/;

/** `magnitude * 10 ** power`, rounded to an integer. */
function scaled(magnitude: number, power: number): bigint {
  let [whole, halvings] = [magnitude, 0n];
  for (; !Number.isInteger(whole); halvings++) whole *= 2;
  const numerator = BigInt(whole) * 10n ** BigInt(Math.max(power, 0));
  const denominator = (10n ** BigInt(Math.max(-power, 0))) << halvings;
  const quotient = numerator / denominator;
  return quotient + BigInt(2n * (numerator % denominator) + (quotient & 1n) > denominator);
}

function withPoint(digits: bigint, decimals: number): string {
  const text = String(digits).padStart(decimals + 1, '0');
  return `${text.slice(0, text.length - decimals)}.${text.slice(text.length - decimals)}`;
}

/** The power of ten of the first digit, once the number is rounded to `decimals` more. */
function exponentOf(magnitude: number, decimals: number): number {
  if (magnitude === 0) return 0;
  let exponent = Math.floor(Math.log10(magnitude)) - 1;
  while (String(scaled(magnitude, decimals - exponent)).length > decimals + 1) exponent++;
  return exponent;
}

function floatDigits(magnitude: number, style: string, precision: number, isAlternate: boolean): string {
  const decimals = style === 'g' ? Math.max(precision - 1, 0) : precision;
  const exponent = style === 'f' ? 0 : exponentOf(magnitude, decimals);
  const isFixed = style === 'f' || (style === 'g' && exponent >= -4 && exponent <= decimals);
  const digits = withPoint(scaled(magnitude, decimals - exponent), isFixed ? decimals - exponent : decimals);
  const trimmed = isAlternate ? digits : digits.replace(style === 'g' ? /\.?0*$/ : /\.$/, '');
  return isFixed ? trimmed : `${trimmed}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

/** Undefined unless `format` is one specifier with no length, such as `%-8.3f`, that suits the value. */
export function formatAsC(value: number | bigint, format: string): string | undefined {
  const [, flags = '', width, precision, letter] = SPECIFIER.exec(format) ?? [];
  if (!letter) return undefined;
  const style = letter.toLowerCase();
  const isAlternate = flags.includes('#');
  const isNegative = value < 0 || Object.is(value, -0);
  const magnitude = isNegative ? -value : value;
  let prefix = isNegative
    ? '-'
    : /[ouxc]/.test(style)
      ? ''
      : flags.includes('+')
        ? '+'
        : flags.includes(' ')
          ? ' '
          : '';
  let padsWithZeros = flags.includes('0') && !flags.includes('-');
  let digits: string;
  if (/[feg]/.test(style)) {
    const number = Number(magnitude);
    padsWithZeros &&= Number.isFinite(number);
    if (Number.isFinite(number)) digits = floatDigits(number, style, Number(precision ?? 6), isAlternate);
    else digits = Number.isNaN(number) ? 'nan' : 'inf';
  } else if (!Number.isInteger(Number(value))) return undefined;
  else if (style === 'c') digits = String.fromCharCode(Number(value) & 255);
  else {
    padsWithZeros &&= precision === undefined;
    digits = magnitude ? magnitude.toString(style === 'x' ? 16 : style === 'o' ? 8 : 10) : '';
    if (isAlternate && style === 'x' && magnitude) prefix += '0x';
    digits = (isAlternate && style === 'o' ? `0${digits}` : digits).padStart(Number(precision ?? 1), '0');
  }
  const text = prefix + (padsWithZeros ? digits.padStart(Number(width) - prefix.length, '0') : digits);
  const padded = flags.includes('-') ? text.padEnd(Number(width)) : text.padStart(Number(width));
  return letter === style ? padded : padded.toUpperCase();
}
