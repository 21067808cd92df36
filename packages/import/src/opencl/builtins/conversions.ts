/** `convert_T`, `as_T`, and the loads and stores of vectors and halves. */
import { constant, type OpName, type Value } from '@lockstep-gpu/compiler';
import type { Pointer } from '../../shared/pointers.ts';
import { type Rounding, sideOf, sideOfInteger, stepBits } from '../../shared/rounding.ts';
import { type Context, type MemoryPlace, NOTHING, type Operand, valuesOf } from '../lift/context.ts';
import { bitsOf, convert, convertLane, fromBits, reinterpret } from '../lift/conversions.ts';
import { movePointer } from '../lift/operators.ts';
import { put, read, requireWritable } from '../lift/places.ts';
import {
  BUILTIN_TYPEDEFS,
  FLOAT,
  HALF,
  INT,
  isNumeric,
  laneOf,
  lanesOf,
  NUMERIC_TYPES,
  qualify,
  rangeOf,
  type Scalar,
  sizeOf,
  withLanes,
} from '../types.ts';
import { builtin, type Family } from './builtin.ts';

const ROUNDINGS: Readonly<Record<string, OpName>> = { rte: 'roundEven', rtp: 'ceil', rtn: 'floor' };
const DIRECTIONS: Readonly<Record<string, Rounding>> = { rtz: 'rz', rtp: 'rp', rtn: 'rm' };

function toFloat({ b }: Context, value: Value, from: Scalar, to: Scalar, mode = 'rte'): Value {
  const nearest = convertLane(b, value, from, to);
  const direction = DIRECTIONS[mode];
  if (!direction || to.size > from.size) return nearest;
  const side =
    from.class === 'float'
      ? sideOf(b, value, b.convert(nearest, from.register))
      : sideOfInteger(b, value, nearest, rangeOf(from)[1]);
  const bits = bitsOf(b, nearest, to, to.size === 8 ? 'u64' : 'u32');
  return fromBits(b, stepBits(b, bits, 8 * to.size, side, direction), to);
}

function toInteger({ b }: Context, value: Value, from: Scalar, to: Scalar, saturates: boolean, mode = 'rtz'): Value {
  let [whole, type] = [value, from];
  if (from.class === 'float') {
    type = to.size < 4 ? INT : to;
    whole = convertLane(b, ROUNDINGS[mode] ? b.op(ROUNDINGS[mode], value) : value, from, type);
  }
  const [min, max] = rangeOf(to);
  if (saturates && min > rangeOf(type)[0]) whole = b.op('max', whole, constant(whole.type, min));
  if (saturates && max < rangeOf(type)[1]) whole = b.op('min', whole, constant(whole.type, max));
  return convertLane(b, whole, type, to);
}

export const CONVERSIONS: Family = (name) => {
  const [, typeName, saturates, mode] = /^convert_([a-z]+\d*)(_sat)?(?:_(rt[ezpn]))?$/.exec(name) ?? [];
  const type = NUMERIC_TYPES.get(typeName ?? '');
  if (!type) return undefined;
  return builtin(1, (cx, [x]) => {
    if (!isNumeric(x!.type) || lanesOf(x!.type) !== lanesOf(type)) return undefined;
    const [from, to] = [laneOf(x!.type), laneOf(type)];
    const lane = (value: Value) =>
      to.class === 'float'
        ? toFloat(cx, value, from, to, mode)
        : toInteger(cx, value, from, to, Boolean(saturates), mode);
    return { type, parts: valuesOf(x!).map(lane) };
  });
};

export const REINTERPRETATIONS: Family = (name) => {
  const type = name.startsWith('as_') && BUILTIN_TYPEDEFS.get(name.slice(3));
  if (!type || !isNumeric(type) || laneOf(type).class === 'bool') return undefined;
  return builtin(1, (cx, [x]) => {
    if (!isNumeric(x!.type) || sizeOf(x!.type) !== sizeOf(type)) return undefined;
    const from = laneOf(x!.type);
    const padded = lanesOf(x!.type) === 3 ? [...valuesOf(x!), constant(from.register, 0)] : valuesOf(x!);
    return { type, parts: reinterpret(cx.b, padded, from, laneOf(type)).slice(0, lanesOf(type)) };
  });
};

export const VECTOR_ACCESSES: Family = (name) => {
  const [, verb, half, count, mode] = /^v(load|store)(a?_half)?(2|3|4|8|16)?(?:_(rt[ezpn]))?$/.exec(name) ?? [];
  if (!verb || !(half || count)) return undefined;
  const lanes = Number(count ?? 1);

  const locate = (cx: Context, index: Operand, { type, parts }: Operand): MemoryPlace | undefined => {
    if (type.kind !== 'pointer' || (!half && (type.to.kind !== 'scalar' || type.to.class === 'bool'))) return undefined;
    const lane = half ? HALF : (type.to as Scalar);
    const stride = { kind: 'array', element: lane, length: half === 'a_half' && lanes === 3 ? 4 : lanes } as const;
    return {
      type: qualify(withLanes(lane, lanes), type.to),
      pointer: movePointer(cx, parts[0] as Pointer, stride, index),
    };
  };
  if (verb === 'load') {
    return builtin(2, (cx, [index, pointer]) => {
      const place = locate(cx, index!, pointer!);
      return place && { type: half ? withLanes(FLOAT, lanes) : place.type, parts: read(cx, place).parts };
    });
  }
  return builtin(3, (cx, [data, index, pointer]) => {
    const place = locate(cx, index!, pointer!);
    const from = data!.type;
    if (!place || (half && !(isNumeric(from) && lanesOf(from) === lanes))) return undefined;
    requireWritable(cx, place);
    const toHalf = (value: Value) => toFloat(cx, value, laneOf(from as Scalar), HALF, mode);
    put(cx, place, half ? valuesOf(data!).map(toHalf) : convert(cx, data!, place.type).parts);
    return NOTHING;
  });
};
