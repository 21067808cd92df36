/** The options by which calls take an operator. */
import type { DataType, ValueOf } from '@lockstep-gpu/core';
import type { Monoid, Operator } from '../group/scan.ts';
import { checkFunctions, refuse } from '../operands.ts';
import { widened } from '../specialize.ts';

/** For the calls that combine elements. */
export interface OperatorOptions<T extends DataType> {
  /** Associative, but not necessarily commutative. Addition by default. */
  readonly operator?: Operator<ValueOf<T>> | undefined;
  /** The value that `operator` leaves others unchanged by. Required with it. */
  readonly identity?: ValueOf<T> | undefined;
}

function isValueOf(type: DataType, value: unknown): boolean {
  if (type.kind === 'scalar')
    return typeof value === (type.name === 'i64' || type.name === 'u64' ? 'bigint' : 'number');
  return Object.entries<DataType>(type.fields).every(([key, field]) => isValueOf(field, Object(value)[key]));
}

/** Checks the options, and gives the monoid in which elements of `type` are combined. */
export function monoidOf<T extends DataType>(
  call: string,
  type: T,
  { operator, identity }: OperatorOptions<T>,
): Monoid<unknown> {
  checkFunctions(call, { operator });
  if (!operator && type.kind !== 'scalar') {
    throw refuse(call, `values of ${type.name} cannot be added. Give an \`operator\` and its \`identity\`.`);
  }
  if (!operator && identity !== undefined) throw refuse(call, '`identity` is given without an `operator`');
  if (operator && !isValueOf(type, identity)) {
    throw refuse(call, `\`operator\` needs an \`identity\` of type ${type.name}, such as 1 for a product`);
  }
  return { type: widened(type), operator: operator as Operator<unknown> | undefined, identity };
}
