/** `printf`, which logs one line for each call. */
import type { Builder, Value } from '@lockstep-gpu/compiler';
import { Refusal } from './refusal.ts';

/** How C reads one argument. */
interface Conversion {
  readonly kind: 'signed' | 'unsigned' | 'float';
  /** In bytes. */
  readonly size: number;
  readonly lanes: number;
  /** As the format spells it. */
  readonly specifier: string;
}

/** Each call takes the next argument. */
export interface PrintfArguments {
  /** One value for each lane. */
  numbers(conversion: Conversion): readonly Value[];
  /** Undefined unless it is known at compile time. */
  text(): string | undefined;
}

const PIECE = /[^%]+|%%|%([-+ #0]{0,5})(\d{0,3})(\.\d{0,3})?(?:v(\d+))?(hh|hl|h|ll|l|z)?([\s\S]?)/g;
const SIZES: Readonly<Record<string, number>> = { hh: 1, h: 2, l: 8, ll: 8, z: 8 };

/** `format` is undefined if it is not known at compile time. Gives the number of values logged. */
export function emitPrintf(b: Builder, format: string | undefined, args: PrintfArguments): number {
  if (format === undefined) throw new Refusal('the format of `printf` must be a string literal', b.at);
  const parts = [''];
  const values: Value[] = [];
  const formats: string[] = [];
  const append = (text: string) => parts.push(parts.pop() + text);
  for (const match of format.replace(/\n$/, '').matchAll(PIECE)) {
    const [specifier, flags = '', width, precision = '', lanes = 1, length = '', letter] = match;
    if (letter === undefined) {
      append(specifier === '%%' ? '%' : specifier);
      continue;
    }
    const text = letter === 's' ? args.text()?.slice(0, precision ? Number(precision.slice(1)) : undefined) : undefined;
    if (text !== undefined) {
      append(flags.includes('-') ? text.padEnd(Number(width)) : text.padStart(Number(width)));
      continue;
    }
    if (!/[diouxXcfFeEgG]/.test(letter)) {
      const fix = 'Use %d, %u, %o, %x, %c, %f, %e or %g, with a fixed width and precision below 1000.';
      throw new Refusal(`\`${specifier}\` in \`printf\` is not supported`, b.at, fix);
    }
    const kind = /[feg]/i.test(letter) ? 'float' : /[di]/.test(letter) ? 'signed' : 'unsigned';
    const size = kind === 'float' ? 8 : (SIZES[length] ?? 4);
    for (const [lane, value] of args.numbers({ kind, size, lanes: Number(lanes), specifier }).entries()) {
      if (lane > 0) append(',');
      values.push(value);
      formats.push(`%${flags}${width}${precision}${letter}`);
      parts.push('');
    }
  }
  b.emit({ kind: 'log', message: { parts, values, formats } });
  return values.length;
}
