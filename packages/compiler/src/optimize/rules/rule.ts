import type { Builder } from '../../ir/builder.ts';
import type { OpName } from '../../ir/ops.ts';
import type { Value, ValueType } from '../../ir/types.ts';
import type { Facts } from '../facts.ts';

/** One operation about to be emitted. A commutative operation's constant is `b`; operands it lacks are undefined. */
export interface Site {
  readonly op: OpName;
  /** The type of the result. */
  readonly type: ValueType;
  readonly a: Value;
  readonly b: Value;
  readonly c: Value;
  readonly facts: Facts;
  /** Simplifies in turn whatever is emitted through it. */
  readonly build: Builder;
}

/**
 * Gives a cheaper value with the same bits, or undefined. Rules also run on lowered code, so they bring in no optional
 * operation, no division, no shift by an unmasked count and no 64-bit type.
 */
export type Rule = (site: Site) => Value | undefined;
export type Rules = Partial<Record<OpName, Rule>>;
