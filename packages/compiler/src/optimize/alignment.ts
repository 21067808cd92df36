/** How many low bits of an integer are known to be zero. Wrapping never changes that. */
import { isConstant, isInteger } from '../ir/scalars.ts';
import type { Argument, IrKernel, Op, Statement, Value } from '../ir/types.ts';
import { operandsOf, visit } from '../ir/walk.ts';
import { bodiesIn, numberOf } from './values.ts';

/** Keeps every alignment a positive i32. */
const MOST_ZEROS = 30;

export function trailingZeros(value: number | bigint): number {
  const low = typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : value | 0;
  return low ? Math.min(31 - Math.clz32(low & -low), MOST_ZEROS) : MOST_ZEROS;
}

export function zerosOfOp({ op, args }: Op, zerosOf: (value: Value) => number): number {
  const [a, b, c] = args as [Value, Value, Value];
  if (op === 'select') return Math.min(zerosOf(b), zerosOf(c));
  if (!isInteger(a.type)) return 0;
  switch (op) {
    case 'add':
    case 'sub':
    case 'or':
    case 'xor':
    case 'min':
    case 'max':
    case 'rem':
      return Math.min(zerosOf(a), zerosOf(b));
    case 'neg':
    case 'abs':
    case 'convert':
    case 'bitcast':
      return zerosOf(a);
    case 'and':
      return Math.max(zerosOf(a), zerosOf(b));
    case 'mul':
      return Math.min(zerosOf(a) + zerosOf(b), MOST_ZEROS);
    case 'shl':
      return Math.min(zerosOf(a) + ((numberOf(b) ?? 0) % 32), MOST_ZEROS);
    case 'shr':
      return Math.max(zerosOf(a) - (numberOf(b) ?? MOST_ZEROS), 0);
    case 'div': {
      const divisor = numberOf(b) ?? 0;
      const zeros = trailingZeros(divisor);
      return divisor === 2 ** zeros ? Math.max(zerosOf(a) - zeros, 0) : 0;
    }
    default:
      return 0;
  }
}

/** Reads a table of zero counts by id; a register that is not in it has none. */
export const zerosIn =
  (table: ReadonlyMap<number, number>) =>
  (value: Value): number => {
    if (!isInteger(value.type)) return 0;
    return isConstant(value) ? trailingZeros(value.value as number | bigint) : (table.get(value.id) ?? 0);
  };

/** The largest power of two, up to 2^30, that is known to divide each integer value. */
export function analyzeAlignment(
  kernel: IrKernel,
  divisorOf = (argument: Argument) => argument.multipleOf,
): (value: Value) => number {
  const zeros = new Map<number, number>();
  const zerosOf = zerosIn(zeros);
  const readers = new Map<number, Statement[]>();
  const lowered: number[] = [];

  // A count starts at its first estimate and only falls, so each statement is revisited a bounded number of times.
  const meet = (id: number, count: number) => {
    const old = zeros.get(id);
    if (old !== undefined && old <= count) return;
    zeros.set(id, count);
    if (old !== undefined) lowered.push(id);
  };
  const evaluate = (s: Statement): boolean => {
    if (s.kind === 'op') meet(s.result.id, zerosOfOp(s, zerosOf));
    else if (s.kind === 'argument') meet(s.result.id, trailingZeros(divisorOf(s) ?? 1));
    else if (s.kind === 'get') meet(s.result.id, zeros.get(s.variable.id)!);
    else if (s.kind === 'declare' || s.kind === 'set') meet(s.variable.id, zerosOf(s.value));
    else return false;
    return true;
  };

  for (const body of bodiesIn(kernel)) {
    visit(body, (statement) => {
      if (!evaluate(statement)) return;
      for (const input of statement.kind === 'get' ? [statement.variable] : operandsOf(statement)) {
        if ('id' in input) readers.get(input.id)?.push(statement) ?? readers.set(input.id, [statement]);
      }
    });
  }
  for (let id = lowered.pop(); id !== undefined; id = lowered.pop()) readers.get(id)?.forEach(evaluate);
  return (value) => 2 ** zerosOf(value);
}
