/** Conditions, comparisons and selects. */
import { constant, isConstant, isFloat } from '../../ir/scalars.ts';
import type { Value } from '../../ir/types.ts';
import { isSame, numberOf } from '../values.ts';
import type { Rule, Rules } from './rule.ts';

const connective: Rule = ({ op, a, b, facts }) => {
  const decisive = op === 'or';
  // Where one operand does not settle the result, the other may be known: `i < n && i < n + 1`.
  for (const [x, y] of [[a, b] as const, [b, a] as const]) {
    const other = isConstant(x) ? undefined : facts.decideGiven(x, !decisive, y);
    if (other !== undefined) return other === decisive ? constant('bool', decisive) : x;
  }
  return undefined;
};

const boolEquality: Rule = ({ op, a, b, build }) => {
  if (isSame(a, b)) return constant('bool', op === 'eq');
  if (!isConstant(b)) return undefined;
  return b.value === (op === 'eq') ? a : build.op('not', a);
};

export const BOOL_RULES: Rules = {
  and: connective,
  or: connective,
  xor: boolEquality,
  eq: boolEquality,
  ne: boolEquality,
  not({ a, facts, build }) {
    const definition = facts.definitions.get(a);
    if (!definition) return undefined;
    const { op } = definition;
    const [x, y] = definition.args as [Value, Value];
    if (op === 'not') return x;
    if (isFloat(x.type)) return undefined;
    if (op === 'eq' || op === 'ne') return build.op(op === 'eq' ? 'ne' : 'eq', x, y);
    return op === 'lt' || op === 'le' ? build.op(op === 'lt' ? 'le' : 'lt', y, x) : undefined;
  },
};

export const simplifyComparison: Rule = ({ op, a, b, facts, build }) => {
  if (isSame(a, b) && !isFloat(a.type)) return constant('bool', op === 'eq' || op === 'le');
  const choice = isConstant(b) && facts.definitions.match(a, 'select');
  if (choice && isConstant(choice[1]!) && isConstant(choice[2]!)) {
    return build.op('select', choice[0]!, build.op(op, choice[1], b), build.op(op, choice[2], b));
  }
  const known = facts.compare(op, a, b);
  return known === undefined ? undefined : constant('bool', known);
};

export const simplifySelect: Rule = ({ type, a: condition, b, c, facts, build }) => {
  const known = facts.decide(condition);
  if (known !== undefined) return known ? b : c;
  if (isSame(b, c)) return b;
  const negated = facts.definitions.match(condition, 'not');
  if (negated) return build.op('select', negated[0]!, c, b);

  const resolve = (value: Value, truth: boolean): Value => {
    if (isSame(value, condition)) return constant('bool', truth);
    const inner = facts.definitions.match(value, 'select');
    return inner && isSame(inner[0]!, condition) ? inner[truth ? 1 : 2]! : value;
  };
  const [yes, no] = [resolve(b, true), resolve(c, false)];
  if (type === 'bool' && isConstant(no)) {
    return no.value ? build.op('or', build.op('not', condition), yes) : build.op('and', condition, yes);
  }
  if (type === 'bool' && isConstant(yes)) {
    return yes.value ? build.op('or', condition, no) : build.op('and', build.op('not', condition), no);
  }
  if (yes !== b || no !== c) return build.op('select', condition, yes, no);

  const guard = facts.guardOf(b);
  if (guard && isSame(guard, condition) && Object.is(numberOf(c), 0)) return b;

  const order = facts.definitions.match(condition, 'lt') ?? facts.definitions.match(condition, 'le');
  if (!order || isFloat(type)) return undefined;
  if (isSame(order[0]!, b) && isSame(order[1]!, c)) return build.op('min', b, c);
  return isSame(order[0]!, c) && isSame(order[1]!, b) ? build.op('max', b, c) : undefined;
};
