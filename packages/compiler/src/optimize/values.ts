/** Small questions about values and statements that several passes ask. */
import { isConstant, isFloat, isInteger } from '../ir/scalars.ts';
import type { Body, IrKernel, Memory, Op, Value, ValueType } from '../ir/types.ts';
import { visit } from '../ir/walk.ts';

export const isWord = (type: ValueType): type is 'i32' | 'u32' => type === 'i32' || type === 'u32';

/** Equal for equal values, and for no others. */
export function keyOf(value: Value): number | string {
  if (!isConstant(value)) return value.id;
  return Object.is(value.value, -0) ? `${value.type}:-0` : `${value.type}:${value.value}`;
}

export const isSame = (a: Value, b: Value): boolean => a === b || (a.kind === b.kind && keyOf(a) === keyOf(b));

/** The value of a constant that a JavaScript number holds exactly. */
export function numberOf(value: Value | undefined): number | undefined {
  if (value?.kind !== 'constant') return undefined;
  const number = Number(value.value);
  return typeof value.value === 'bigint' && !Number.isSafeInteger(number) ? undefined : number;
}

export function endsInJump(body: Body): boolean {
  const last = body.at(-1)?.kind;
  return last === 'break' || last === 'return';
}

export const bodiesIn = (kernel: IrKernel): Body[] => [...kernel.functions.map(({ body }) => body), kernel.body];

export function mapKernelBodies(kernel: IrKernel, map: (body: Body) => Body): IrKernel {
  const functions = kernel.functions.map((callee) => ({ ...callee, body: map(callee.body) }));
  return { ...kernel, functions, body: map(kernel.body) };
}

/** The operation that defines each register. */
export class Definitions {
  private readonly ops = new Map<number, Op>();

  static of(kernel: IrKernel): Definitions {
    const definitions = new Definitions();
    for (const body of bodiesIn(kernel)) visit(body, (s) => s.kind === 'op' && definitions.add(s));
    return definitions;
  }

  add(op: Op): void {
    this.ops.set(op.result.id, op);
  }

  get(value: Value): Op | undefined {
    return isConstant(value) ? undefined : this.ops.get(value.id);
  }

  /** The operands of `value`, if `op` made it. */
  match(value: Value, op: Op['op']): readonly Value[] | undefined {
    const definition = this.get(value);
    return definition?.op === op ? definition.args : undefined;
  }

  /** `[x, c]`, if `value` is `op(x, c)` for a constant c. */
  matchConstant(value: Value, op: Op['op']): readonly [Value, number] | undefined {
    const args = this.match(value, op);
    const number = numberOf(args?.[1]);
    return number === undefined ? undefined : [args![0]!, number];
  }
}

/**
 * Whether the operation may run where it did not before. Only a condition around it may show that a float fits the
 * integer it is converted to. Division and shifts get their guards after the optimiser has run.
 */
export const canSpeculate = ({ op, args, result }: Op): boolean =>
  !(op === 'convert' && isFloat(args[0]!.type) && isInteger(result.type));

/** An integer division that no multiplication can replace, and that takes a GPU dozens of instructions. */
export const isLongDivision = ({ op, args, result }: Op): boolean =>
  (op === 'div' || op === 'rem') && isInteger(result.type) && !isConstant(args[1]!);

/** Equal for memories that may overlap. */
export const aliasClassOf = (memory: Memory): number =>
  memory.space === 'buffer' && memory.aliasGroup !== undefined ? -1 - memory.aliasGroup : memory.id;
