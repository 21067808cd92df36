/** Chains of conversions, and 64-bit values that are split into words and joined again. */
import { bitWidth, constant, isBigInteger, isInteger } from '../../ir/scalars.ts';
import type { Value } from '../../ir/types.ts';
import { type Definitions, isSame } from '../values.ts';
import type { Rule } from './rule.ts';

/** The integer that `value` was converted from, if it has the given width. */
function convertedFrom(value: Value, width: number, definitions: Definitions): Value | undefined {
  const source = definitions.match(value, 'convert')?.[0];
  return source && isInteger(source.type) && bitWidth(source.type) === width ? source : undefined;
}

function shiftedByWord(value: Value, op: 'shl' | 'shr', definitions: Definitions): Value | undefined {
  const [source, count] = definitions.matchConstant(value, op) ?? [];
  return count === 32 ? source : undefined;
}

/** The words in `(high << 32) | low`, given the operands of the `or`. */
function joinedWords(args: readonly Value[] | undefined, definitions: Definitions) {
  for (const [i, arg] of args?.entries() ?? []) {
    const upper = shiftedByWord(arg, 'shl', definitions);
    const high = upper && convertedFrom(upper, 32, definitions);
    const low = high && convertedFrom(args![1 - i]!, 32, definitions);
    if (high && low?.type === 'u32') return { high, low };
  }
  return undefined;
}

export const simplifyConvert: Rule = ({ type, a, facts: { definitions }, build }) => {
  if (a.type === type) return a;
  const source = definitions.match(a, 'convert')?.[0];
  if (a.type === 'f64' && source?.type === 'f32' && type === 'f32') return source;
  if (!isInteger(a.type) || !isInteger(type)) return undefined;
  const [from, to] = [bitWidth(a.type), bitWidth(type)];
  if (source && isInteger(source.type) && to <= from) return build.convert(source, type);
  const bits = from === to && definitions.match(a, 'bitcast');
  if (bits) return build.bitcast(bits[0]!, type);
  if (to >= from) return undefined;

  if (shiftedByWord(a, 'shl', definitions)) return constant(type, 0);
  const upper = shiftedByWord(a, 'shr', definitions);
  const whole = upper ?? a;
  const words = joinedWords(definitions.match(convertedFrom(whole, 64, definitions) ?? whole, 'or'), definitions);
  return words && build.convert(upper ? words.high : words.low, type);
};

export const simplifyBitcast: Rule = ({ type, a, facts: { definitions }, build }) => {
  if (a.type === type) return a;
  if (isInteger(a.type) && isInteger(type)) return build.convert(a, type);
  const source =
    definitions.match(a, 'bitcast')?.[0] ?? (isInteger(a.type) && convertedFrom(a, bitWidth(a.type), definitions));
  return source ? build.bitcast(source, type) : undefined;
};

/** An f16 that is only moved keeps its bits. */
export const simplifyToHalf: Rule = ({ a, facts: { definitions }, build }) => {
  const bits = definitions.match(a, 'fromHalf');
  return bits && build.op('and', bits[0]!, constant('i32', 0xffff));
};

/** Joining a value's own two words gives it back. */
export const simplifyJoin: Rule = ({ type, a, b, facts: { definitions }, build }) => {
  const words = isBigInteger(type) && joinedWords([a, b], definitions);
  if (!words) return undefined;
  const whole = convertedFrom(words.low, 64, definitions);
  const upper = convertedFrom(words.high, 64, definitions);
  const shiftedValue = upper && shiftedByWord(upper, 'shr', definitions);
  if (!whole || !shiftedValue) return undefined;
  const original = convertedFrom(shiftedValue, 64, definitions) ?? shiftedValue;
  return isSame(original, whole) ? build.convert(whole, type) : undefined;
};
