/** From the syntax tree to IR. Helpers are inlined, and whatever is known at compile time folds on the way. */
import { isConstant, type Value } from '@lockstep-gpu/compiler';
import { AddressSpace, PointerFacts } from '../../shared/address-space.ts';
import { TracingBuilder } from '../../shared/builder.ts';
import type { Reading } from '../../shared/kernel.ts';
import { Refusal } from '../../shared/refusal.ts';
import type { Evaluator } from '../syntax/cursor.ts';
import type { Definition } from '../syntax/tree.ts';
import { isIntegral, leavesOf, promoted } from '../types.ts';
import { Context, type Operand, single, type Walker } from './context.ts';
import { scalarAs } from './conversions.ts';
import { place, value } from './expressions.ts';
import { fromStored } from './places.ts';
import { inline, run, runBody } from './statements.ts';

function unevaluated(): Context {
  const builder = new TracingBuilder();
  return new Context(WALKER, builder, new AddressSpace(builder, new PointerFacts(), false), false);
}

export const EVALUATOR: Evaluator = {
  typeOf: (expression) => place(unevaluated(), expression).type,
  integer(expression) {
    const cx = unevaluated();
    const operand = cx.value(expression);
    const result = isIntegral(operand.type) && scalarAs(cx, operand, promoted(operand.type));
    if (result && isConstant(result)) return BigInt(result.value);
    throw new Refusal('expected an integer that is known at compile time', expression.at);
  },
};

const WALKER: Walker = { evaluator: EVALUATOR, value, run, inline };

/** `names` are those of its parameters in the reading. */
export function liftKernel(definition: Definition, names: readonly string[], reading: Reading): void {
  const { builder, space, checked, shape, pointers, values } = reading;
  const cx = new Context(WALKER, builder, space, checked, shape.groupSize);
  const args = definition.params.map(({ type }, i): Operand => {
    if (type.kind === 'pointer') return single(type, pointers.get(names[i]!)!);
    const scalars = values.get(names[i]!) as Value[];
    // A half arrives as the f32 that holds it.
    const parts = leavesOf(type).map(({ type: leaf }, n) =>
      scalars[n]!.type === 'f32' ? scalars[n]! : fromStored(cx, scalars[n]!, leaf),
    );
    return { type, parts };
  });
  const leave = () => builder.emit({ kind: 'return', values: [] });
  cx.located(definition.at, () => runBody(cx, { definition, leave }, args));
}
