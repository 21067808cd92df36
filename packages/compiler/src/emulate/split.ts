/** Holds each value of a 64-bit type that the device lacks as two u32 words, low first. */
import type { Features } from '../features.ts';
import { Builder } from '../ir/builder.ts';
import { bitWidth, constant, isBigInteger, isConstant, isInteger, isSigned } from '../ir/scalars.ts';
import type { Body, IrKernel, Load, Op, Register, Statement, Store, Value, Variable } from '../ir/types.ts';
import { contains, operandsOf, type Rewrite, resultsOf, rewrite } from '../ir/walk.ts';

export const isSplit = (type: string, features: Features): boolean =>
  type === 'f64' ? !features.f64 : isBigInteger(type) && !features.i64;

const WORDWISE = new Set(['and', 'or', 'xor', 'not', 'select', 'bitcast']);

/** Whether this pass can do the operation on words. All others must have become calls before it runs. */
export function movesBits({ op, args, result }: Op): boolean {
  if (op === 'convert') return isInteger(args[0]!.type) && isInteger(result.type);
  return op === 'shl' || op === 'shr' ? isConstant(args[1]!) : WORDWISE.has(op);
}

const ZERO = constant('u32', 0);
const ONES = constant('u32', -1);
const ACCESS_WORDS = 4;

const same = (a: Value, b: Value) => a === b || (isConstant(a) && isConstant(b) && a.value === b.value);

/** Half of most 64-bit masks is all zeros or all ones, which costs nothing. */
function bitwise(b: Builder, op: 'and' | 'or' | 'xor', x: Value, y: Value): Value {
  const identity = op === 'and' ? ONES : ZERO;
  if (same(x, identity)) return y;
  if (same(y, identity)) return x;
  return op === 'and' && (same(x, ZERO) || same(y, ZERO)) ? ZERO : b.op(op, x, y);
}

function shiftWord(b: Builder, op: 'shl' | 'shr', word: Value, count: number, type: 'i32' | 'u32' = 'u32'): Value {
  return count ? b.bitcast(b.op(op, b.bitcast(word, type), constant('u32', count)), 'u32') : word;
}

/** The word above a value when it is widened. */
const extension = (b: Builder, top: Value, signed: boolean) => (signed ? shiftWord(b, 'shr', top, 31, 'i32') : ZERO);

function shiftWords(b: Builder, { op, args, result }: Op, low: Value, high: Value): Value[] {
  const count = Number(isConstant(args[1]!) && args[1].value) & 63;
  if (!count) return [low, high];
  const funnel = (left: number) =>
    bitwise(b, 'or', shiftWord(b, 'shl', high, left), shiftWord(b, 'shr', low, 32 - left));
  if (op === 'shl') {
    const shifted = shiftWord(b, 'shl', low, count & 31);
    return count < 32 ? [shifted, funnel(count)] : [ZERO, shifted];
  }
  const signed = isSigned(result.type);
  const shifted = shiftWord(b, 'shr', high, count & 31, signed ? 'i32' : 'u32');
  return count < 32 ? [funnel(32 - count), shifted] : [shifted, extension(b, high, signed)];
}

/** The words of the result of an operation that `movesBits`. */
function operateOnWords(b: Builder, statement: Op, wordsOf: (value: Value) => readonly Value[]): readonly Value[] {
  const { op, args, result } = statement;
  const [x, y] = (op === 'select' ? args.slice(1) : args).map(wordsOf) as [Value[], Value[]];
  switch (op) {
    case 'and':
    case 'or':
    case 'xor':
      return x.map((word, i) => bitwise(b, op, word, y[i]!));
    case 'not':
      return x.map((word) => b.op('not', word));
    case 'select':
      return x.map((word, i) => (same(word, y[i]!) ? word : b.op('select', args[0]!, word, y[i]!)));
    case 'shl':
    case 'shr':
      return shiftWords(b, statement, x[0]!, x[1]!);
    default:
      if (bitWidth(result.type) === 32) return [x[0]!];
      return [x[0]!, x[1] ?? extension(b, x[0]!, isSigned(args[0]!.type))];
  }
}

/** The same bytes as u32 accesses of at most 16 bytes, each as well aligned as the original. */
function accessWords(b: Builder, access: Load | Store, words: readonly Value[]): void {
  for (let first = 0; first < words.length; first += ACCESS_WORDS) {
    const address = { ...access.address, offset: access.address.offset + 4 * first };
    const lanes = words.slice(first, first + ACCESS_WORDS);
    if (access.kind === 'load') b.emit({ ...access, type: 'u32', address, results: lanes as Register[] });
    else b.emit({ ...access, type: 'u32', address, values: lanes });
  }
}

export function splitIntoWords(kernel: IrKernel, features: Features): IrKernel {
  if (features.f64 && features.i64) return kernel;
  const split = ({ type }: { readonly type: string }) => isSplit(type, features);
  const touchesSplit = (statement: Statement) => resultsOf(statement).some(split) || operandsOf(statement).some(split);
  const needsSplitting = (body: Body) => contains(body, touchesSplit);
  if (!needsSplitting(kernel.body) && !kernel.functions.some((f) => f.params.some(split) || needsSplitting(f.body))) {
    return kernel;
  }

  const registers = new Map<number, readonly Value[]>();
  const variables = new Map<number, readonly Variable[]>();
  const defineWords = (b: Builder, register: Register): Register[] => {
    if (!split(register)) return [register];
    const words = [b.register('u32'), b.register('u32')];
    registers.set(register.id, words);
    return words;
  };

  const rule: Rewrite = (statement, b) => {
    if (!touchesSplit(statement)) return undefined;
    const wordsOf = (value: Value) => (value.kind === 'register' && registers.get(value.id)) || b.toWords(value);
    const flatten = (values: readonly Value[]) => values.flatMap((value) => (split(value) ? wordsOf(value) : [value]));
    const defineResults = () => resultsOf(statement).flatMap((result) => defineWords(b, result));
    switch (statement.kind) {
      case 'op': {
        const words = operateOnWords(b, statement, wordsOf);
        if (!split(statement.result)) return [b.fromWords(words, statement.result.type)];
        registers.set(statement.result.id, words);
        break;
      }
      case 'declare':
        variables.set(
          statement.variable.id,
          wordsOf(statement.value).map((word) => b.declare(word)),
        );
        break;
      case 'get':
        registers.set(
          statement.result.id,
          variables.get(statement.variable.id)!.map((word) => b.get(word)),
        );
        break;
      case 'set':
        for (const [i, word] of wordsOf(statement.value).entries())
          b.set(variables.get(statement.variable.id)![i]!, word);
        break;
      case 'load':
        accessWords(b, statement, defineResults());
        break;
      case 'store':
        accessWords(b, statement, flatten(statement.values));
        break;
      case 'call':
        b.emit({ ...statement, args: flatten(statement.args), results: defineResults() });
        break;
      case 'return':
        b.emit({ ...statement, values: flatten(statement.values) });
        break;
      default:
        throw new Error(`a \`${statement.kind}\` of 64-bit values must be lowered before emulation`);
    }
    // A split register lives on only as the key to its words.
    return resultsOf(statement);
  };

  const ids = new Builder(kernel.nextId);
  const functions = kernel.functions.map((callee) => ({
    ...callee,
    params: callee.params.flatMap((param) => defineWords(ids, param)),
    results: callee.results.flatMap((type) => (split({ type }) ? (['u32', 'u32'] as const) : [type])),
  }));
  return rewrite({ ...kernel, functions, nextId: ids.nextId }, rule);
}
