/** Calls the built-ins of library-source.ts, once for each lane. */
import { OPS, type OpName, type Value } from '@lockstep-gpu/compiler';
import { displace, type Pointer } from '../../shared/pointers.ts';
import { type Context, type Operand, single, valuesOf } from '../lift/context.ts';
import { convert, scalarAs } from '../lift/conversions.ts';
import { sharedType, testResult } from '../lift/operators.ts';
import { Preprocessor } from '../syntax/preprocessor.ts';
import { parseFile } from '../syntax/statements.ts';
import type { Definition } from '../syntax/tree.ts';
import {
  FLOAT,
  HALF,
  INT,
  integerOf,
  isNumeric,
  isReadOnly,
  isSameType,
  laneOf,
  lanesOf,
  type Numeric,
  pointerTo,
  rangeOf,
  type Scalar,
  sizeOf,
  TRUTH,
  type Type,
  withLanes,
} from '../types.ts';
import { builtin, type Family } from './builtin.ts';
import { FLOAT_LIBRARY, INTEGER_LIBRARY } from './library-source.ts';

const libraries = new Map<string, ReadonlyMap<string, Definition>>();

function parseLibrary(cx: Context, type: Scalar): Map<string, Definition> {
  const [T, S, U] = [type, integerOf(type.size, 'signed'), integerOf(type.size, 'unsigned')].map(({ name }) => name);
  const common = { T: T!, S: S!, U: U!, BITS: type.size * 8, AS_T: `as_${T}`, AS_U: `as_${U}` };
  const [MIN, MAX] = rangeOf(type).map((limit) => `((T)${limit}UL)`);
  const defines =
    type.class === 'float'
      ? { ...common, FRACTION: type.size === 4 ? 23 : 52, BIAS: type.size === 4 ? 127 : 1023 }
      : {
          ...common,
          MIN: MIN!,
          MAX: MAX!,
          F: type.size === 8 ? 'double' : 'float',
          W: integerOf(Math.min(type.size * 2, 8), type.class as 'signed').name,
        };
  const tokens = new Preprocessor([], { defines }, () => false).run(
    type.class === 'float' ? FLOAT_LIBRARY : INTEGER_LIBRARY,
  );
  return new Map(parseFile(tokens, cx.walker.evaluator).map((definition) => [definition.name.slice(1), definition]));
}

function libraryFor(cx: Context, type: Scalar): ReadonlyMap<string, Definition> {
  return libraries.get(type.name) ?? libraries.set(type.name, parseLibrary(cx, type)).get(type.name)!;
}

/** The type that generic arguments have in common. Unlike an operator, a built-in does not widen a `char`. */
export function genericType(args: readonly Operand[]): Numeric | undefined {
  let found: Type | undefined = args[0]!.type;
  for (const { type } of args) if (found && !isSameType(found, type)) found = sharedType(found, type);
  return found && isNumeric(found) ? withLanes(laneOf(found), lanesOf(found)) : undefined;
}

/** One lane of an argument. */
function laneArgument(arg: Operand, param: Type, lane: number, lanes: number): Operand | undefined {
  const { type, parts } = arg;
  if (param.kind !== 'pointer') {
    if (type.kind === 'vector') return type.lanes === lanes ? single(type.lane, parts[lane]!) : undefined;
    return type.kind === 'scalar' ? arg : undefined;
  }
  if (type.kind !== 'pointer' || isReadOnly(type.to) || !isSameType(type.to, withLanes(param.to as Scalar, lanes)))
    return undefined;
  return single(pointerTo(param.to), displace(parts[0] as Pointer, lane * sizeOf(param.to)));
}

function laneByLane(cx: Context, definition: Definition, type: Numeric, args: readonly Operand[]): Operand | undefined {
  const lanes = lanesOf(type);
  const declared = definition.result as Scalar;
  const result =
    declared.class === 'bool' ? TRUTH : laneOf(type) === HALF && declared.class === 'float' ? HALF : declared;
  const wasInLibrary = cx.isInLibrary;
  const parts: Value[] = [];
  for (let lane = 0; lane < lanes; lane++) {
    const scalars = args.map((arg, i) => laneArgument(arg, definition.params[i]!.type, lane, lanes));
    if (!scalars.every((scalar) => scalar !== undefined)) return undefined;
    cx.isInLibrary = true;
    parts.push(scalarAs(cx, cx.walker.inline(cx, definition, scalars), result));
    cx.isInLibrary = wasInLibrary;
  }
  return result === TRUTH ? testResult(cx, type, parts) : { type: withLanes(result, lanes), parts };
}

export const LIBRARY: Family = (name, cx) => {
  const [onFloats, onIntegers] = [FLOAT, INT].map((type) => libraryFor(cx, type).get(name));
  const model = onFloats ?? onIntegers;
  if (!model) return undefined;
  return builtin(model.params.length, (cx, args) => {
    const generic = genericType(args.filter((_, i) => isSameType(model.params[i]!.type, model.params[0]!.type)));
    if (!generic) return undefined;
    // A scalar integer given to a function of floats is converted, as drivers that accept the call do.
    const type = !onIntegers && generic.kind === 'scalar' && generic.class !== 'float' ? FLOAT : generic;
    const definition = libraryFor(cx, laneOf(type) === HALF ? FLOAT : laneOf(type)).get(name);
    return definition && laneByLane(cx, definition, type, args);
  });
};

/** `__op_name`, for the library alone. Its operands have one type. */
export const OPERATIONS: Family = (name, cx) => {
  if (!cx.isInLibrary || !name.startsWith('__op_')) return undefined;
  const op = name.slice('__op_'.length) as OpName;
  const { params, result } = OPS[op];
  return builtin(params.length, (cx, args) => {
    const { type } = args[0]!;
    const value = cx.b.op(op, ...args.map((arg) => valuesOf(convert(cx, arg, type))[0]!));
    return single(result === 'T' ? (value.type === 'i32' ? INT : type) : result === 'bool' ? TRUTH : INT, value);
  });
};
