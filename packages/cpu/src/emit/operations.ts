/**
 * Operations as JavaScript expressions. Both 32-bit integer types are held as signed numbers, which V8 keeps in integer
 * registers; an f32 is a double that has been rounded; 64-bit integers are BigInts within their type's range.
 */
import {
  type Constant,
  type Features,
  isBigInteger,
  isFloat,
  OPS,
  type OpName,
  type ValueType,
} from '@lockstep-gpu/compiler';

export function literal({ type, value }: Constant): string {
  const held = type === 'u32' ? (value as number) | 0 : value;
  const text = Object.is(held, -0) ? '-0' : `${held}${isBigInteger(type) ? 'n' : ''}`;
  return text.startsWith('-') ? `(${text})` : text;
}

/** Wraps or rounds an exact result into its type. */
function fit(type: ValueType, exact: string): string {
  if (type === 'f32') return `Math.fround(${exact})`;
  if (isBigInteger(type)) return `BigInt.as${type === 'i64' ? 'Int' : 'Uint'}N(64, ${exact})`;
  return type === 'i32' || type === 'u32' ? `(${exact}) | 0` : exact;
}

const trueValue = (type: ValueType, held: string) => (type === 'u32' ? `(${held} >>> 0)` : held);

type Print = (args: readonly string[], type: ValueType, resultType: ValueType) => string;

const arithmetic =
  (operator: string): Print =>
  ([a, b], type) =>
    fit(type, `${a} ${operator} ${b}`);
const comparison =
  (operator: string): Print =>
  (args, type) =>
    args.map((arg) => trueValue(type, arg)).join(` ${operator} `);
const division =
  (operator: string): Print =>
  (args, type) =>
    fit(type, comparison(operator)(args, type, type));
const bitwise =
  (operator: string, onBooleans: string): Print =>
  ([a, b], type) =>
    `${a} ${type === 'bool' ? onBooleans : operator} ${b}`;
const extreme =
  (operator: string): Print =>
  (args, type) =>
    `${comparison(operator)(args, type, type)} ? ${args[0]} : ${args[1]}`;
const exactCall =
  (callee: string): Print =>
  (args) =>
    `${callee}(${args.join(', ')})`;
const roundedCall =
  (callee: string): Print =>
  (args, type) =>
    fit(type, `${callee}(${args.join(', ')})`);

const saturate: Print = ([x], _, to) => {
  if (isBigInteger(to)) return `saturate64(${x}, '${to}')`;
  const [min, max] = to === 'i32' ? [-(2 ** 31), 2 ** 31 - 1] : [0, 2 ** 32 - 1];
  return `Math.min(Math.max(${x}, ${min}), ${max}) | 0`;
};

const convert: Print = ([x], from, to) => {
  const value = trueValue(from, x!);
  if (isBigInteger(to)) return isFloat(from) ? saturate([x!], from, to) : fit(to, `BigInt(${value})`);
  if (!isBigInteger(from)) return fit(to, value);
  if (to === 'f32') return `coerceLiteral('f32', ${x})`;
  return to === 'f64' ? `Number(${x})` : `Number(BigInt.asIntN(32, ${x})) | 0`;
};

const bitcast: Print = ([x], from, to) => {
  if (from === to) return x!;
  if (from === 'f32') return `(scratchF32[0] = ${x}, ${x} === ${x} ? scratchI32[0] : nanToBits(${x}))`;
  if (to === 'f32')
    return `(scratchI32[0] = ${x}, (${x} & 0x7fffffff) > 0x7f800000 ? nanFromBits(${x}) : scratchF32[0])`;
  if (from === 'f64') return `(scratchF64[0] = ${x}, ${fit(to, 'scratchI64[0]')})`;
  return to === 'f64' ? `(scratchI64[0] = ${x}, scratchF64[0])` : fit(to, x!);
};

const mulHi: Print = (args, type) => {
  const product = comparison('*')(args, type, type);
  if (isBigInteger(type)) return `${product} >> 64n`;
  // The double product is off by 2^11 at most, so with the exact low half taken away it rounds to the high half.
  return `Math.floor((${product} - (Math.imul(${args.join(', ')}) >>> 0)) * ${2 ** -32} + 0.5) | 0`;
};

/** Calls that V8 does not inline box their doubles, so the usual case is spelt out, or passed through an array. */
const fma: Print = ([a, b, c], type) => {
  if (type === 'f64') return `(fmaArgs[0] = ${a}, fmaArgs[1] = ${b}, fmaArgs[2] = ${c}, fma64(), fmaArgs[0])`;
  // Rounding twice can only go wrong where the double lies halfway between two f32s: then its mirror image is an f32.
  const halfway = 'Math.fround(mirror = sum + (sum - near)) === mirror && sum !== near';
  return `(near = Math.fround(sum = ${a} * ${b} + ${c}), ${halfway} ? Math.fround(fma32(${a}, ${b}, ${c})) : near)`;
};

/** What the expressions need declared in the function around them. */
export const TEMPORARIES = 'let sum = 0.5, near = 0.5, mirror = 0.5;';

const SAME_IN_MATH = [
  ...(['exp', 'expm1', 'log', 'log1p', 'log2', 'log10', 'pow', 'cbrt', 'hypot', 'sqrt'] as const),
  ...(['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2'] as const),
  ...(['sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh'] as const),
];

const PRINTERS: Partial<Record<OpName, Print>> = {
  add: arithmetic('+'),
  sub: arithmetic('-'),
  mul: ([a, b], type) => (type === 'i32' || type === 'u32' ? `Math.imul(${a}, ${b})` : fit(type, `${a} * ${b}`)),
  div: division('/'),
  rem: division('%'),
  neg: ([a], type) => (isFloat(type) ? `-${a}` : fit(type, `-${a}`)),
  abs: ([a], type) => (isFloat(type) ? `Math.abs(${a})` : fit(type, `${a} < 0 ? -${a} : ${a}`)),
  min: extreme('<'),
  max: extreme('>'),
  mulHi,

  and: bitwise('&', '&&'),
  or: bitwise('|', '||'),
  xor: bitwise('^', '!=='),
  not: ([a], type) => (type === 'bool' ? `!${a}` : fit(type, `~${a}`)),
  shl: ([a, b], type) => (isBigInteger(type) ? fit(type, `${a} << BigInt(${b})`) : `${a} << ${b}`),
  shr: ([a, b], type) =>
    isBigInteger(type) ? `${a} >> BigInt(${b})` : fit(type, `${a} ${type === 'u32' ? '>>>' : '>>'} ${b}`),
  clz: ([a], type) => `${isBigInteger(type) ? 'clz64' : 'Math.clz32'}(${a})`,
  popcount: ([a], type) => `${isBigInteger(type) ? 'popcount64' : 'popcount32'}(${a})`,

  eq: ([a, b]) => `${a} === ${b}`,
  ne: ([a, b]) => `${a} !== ${b}`,
  lt: comparison('<'),
  le: comparison('<='),
  isNaN: ([a]) => `${a} !== ${a}`,
  select: ([condition, a, b]) => `${condition} ? ${a} : ${b}`,

  convert,
  saturate,
  wrap: ([x]) => `${x} | 0`,
  bitcast,
  toHalf: ([x]) => `toHalfBits(${x}) | 0`,
  fromHalf: exactCall('fromHalfBits'),

  floor: exactCall('Math.floor'),
  ceil: exactCall('Math.ceil'),
  trunc: exactCall('Math.trunc'),
  round: exactCall('Math.round'),
  roundEven: exactCall('roundHalfEven'),
  fma,
  fmin: exactCall('Math.min'),
  fmax: exactCall('Math.max'),
  fmod: ([a, b]) => `${a} % ${b}`,
  ...Object.fromEntries(SAME_IN_MATH.map((name) => [name, roundedCall(`Math.${name}`)])),

  fastSin: roundedCall('Math.sin'),
  fastCos: roundedCall('Math.cos'),
  fastExp2: ([x]) => `Math.fround(2 ** ${x})`,
  fastLog2: roundedCall('Math.log2'),
  fastSqrt: roundedCall('Math.sqrt'),
  fastRsqrt: roundedCall('1 / Math.sqrt'),
  fastDiv: arithmetic('/'),
};

/** V8's `Math.pow` loses several bits of an f64 for exponents past 2^31, so the compiler's routine stands in. */
export const NATIVE_OPS: Features['nativeOps'] = (Object.keys(PRINTERS) as OpName[])
  .filter((op) => OPS[op].optional)
  .flatMap((op) => OPS[op].types.map((type) => `${op}.${type}` as const))
  .filter((name) => name !== 'pow.f64');

/** `args` are names or literals, so they may be repeated. */
export const printOperation = (op: OpName, ...rest: Parameters<Print>): string => PRINTERS[op]!(...rest);
