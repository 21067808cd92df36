/** Evaluates expressions, and the patterns that declarations and assignments share. */

import type * as Syntax from 'acorn';
import type { Value } from '../ir/types.ts';
import { fromCondition, isNaNTerm, negate } from './comparisons.ts';
import { toCondition } from './conversions.ts';
import { listItems, listPlaces, load, memberPlace, readMember, settle } from './members.ts';
import { choose } from './merge.ts';
import { concatenate } from './messages.ts';
import { keepsName, lookUp, outsideValue, textOf } from './names.ts';
import { toNumeric, unexpected } from './numbers.ts';
import { binary, unary } from './operators.ts';
import { isCoverageCounter } from './parse.ts';
import type { Reading } from './reading.ts';
import { isData, known, type Place, type Primitive, type Scope, type Term, UNDEFINED } from './terms.ts';
import { assumeSet, isUndefined, isUnset, isUnsetNow } from './unset.ts';
import { unsupported } from './unsupported.ts';
import { Cell, makeAggregate, makeArray } from './variables.ts';

type Node = Syntax.AnyNode;

function evaluateList(cx: Reading, nodes: readonly (Node | null)[], scope: Scope, read = evaluate): Term[] {
  return nodes.flatMap((node) => {
    if (node?.type === 'SpreadElement') return listItems(cx, evaluate(cx, node.argument, scope));
    return node ? [read(cx, node, scope)] : [UNDEFINED];
  });
}

function evaluateCall(cx: Reading, node: Syntax.CallExpression, scope: Scope): Term {
  if (keepsName(node, scope)) return evaluate(cx, node.arguments[0]!, scope);
  const callee = evaluate(cx, node.callee, scope);
  if (callee === SHORT_CIRCUITED || (node.optional && isUnsetNow(cx, callee))) return SHORT_CIRCUITED;
  const args = evaluateList(
    cx,
    node.arguments,
    scope,
    callee.kind === 'intrinsic' && callee.rounds ? operand : evaluate,
  );
  cx.locate(node, scope);
  return cx.call(callee, args);
}

/** The value of the rest of an optional chain once a link was nullish. */
const SHORT_CIRCUITED = known(undefined);

function keyOf(cx: Reading, key: Node, computed: boolean, scope: Scope): Term {
  return computed || key.type === 'Literal' ? evaluate(cx, key, scope) : known((key as Syntax.Identifier).name);
}

function propertyName(cx: Reading, property: Syntax.Property | Syntax.AssignmentProperty, scope: Scope): string {
  const key = keyOf(cx, property.key, property.computed, scope);
  if (key.kind === 'known' && property.kind === 'init') return String(key.value);
  cx.locate(property, scope);
  throw cx.refuse('is not a plain property', 'Give it a name known at compile time, with no getter or setter.');
}

function evaluateMember(cx: Reading, node: Syntax.MemberExpression, scope: Scope): Term {
  const outside = outsideValue(cx, node, scope);
  if (outside) return outside;
  const object = evaluateLazily(cx, node.object, scope);
  if (object === SHORT_CIRCUITED || (node.optional && isUnsetNow(cx, object))) return SHORT_CIRCUITED;
  const key = keyOf(cx, node.property, node.computed, scope);
  cx.locate(node, scope);
  return readMember(cx, object, key, () => textOf(cx, node.object, scope));
}

function fieldsOf(cx: Reading, term: Term): [string, Term][] {
  if (term.kind === 'aggregate') return Array.from(term.fields, ([key, field]) => [key, field.read()]);
  if (term.kind === 'known') return [];
  throw unexpected(cx, term, 'an object');
}

function evaluateObject(cx: Reading, node: Syntax.ObjectExpression, scope: Scope): Term {
  const entries = new Map<string, Term>();
  for (const property of node.properties) {
    if (property.type !== 'SpreadElement') {
      entries.set(propertyName(cx, property, scope), evaluate(cx, property.value, scope));
      continue;
    }
    const source = evaluate(cx, property.argument, scope);
    for (const [key, field] of fieldsOf(cx, source)) {
      // Spreading `undefined` overrides nothing.
      const earlier = entries.get(key);
      entries.set(
        key,
        earlier
          ? choose(
              cx,
              isUnset(cx, source),
              () => earlier,
              () => field,
            )
          : field,
      );
    }
  }
  return makeAggregate(cx, node, false, entries);
}

function placeOf(cx: Reading, node: Node, scope: Scope): Place {
  if (node.type === 'MemberExpression') {
    const object = evaluateLazily(cx, node.object, scope);
    const key = keyOf(cx, node.property, node.computed, scope);
    cx.locate(node, scope);
    return memberPlace(cx, object, key, () => textOf(cx, node.object, scope));
  }
  const place = node.type === 'Identifier' ? lookUp(scope, node.name) : undefined;
  if (place) return place;
  cx.locate(node, scope);
  throw cx.refuse('is assigned, but belongs to the host', 'Write results to an output buffer.');
}

/** Takes `term` apart as the pattern says, declaring its names in `scope` or assigning to them. */
export function destructure(cx: Reading, pattern: Node, term: Term, scope: Scope, mode: 'declare' | 'assign'): void {
  switch (pattern.type) {
    case 'AssignmentPattern': {
      const fallback = () => evaluate(cx, pattern.right, scope);
      destructure(
        cx,
        pattern.left,
        choose(cx, isUndefined(cx, term), fallback, () => term),
        scope,
        mode,
      );
      return;
    }
    case 'ArrayPattern': {
      cx.locate(pattern, scope);
      const items = listPlaces(cx, term);
      for (const [i, target] of pattern.elements.entries()) {
        if (target?.type === 'RestElement')
          destructure(
            cx,
            target.argument,
            makeArray(
              cx,
              target,
              items.slice(i).map((item) => item.read()),
            ),
            scope,
            mode,
          );
        else if (target) destructure(cx, target, items[i]?.read() ?? UNDEFINED, scope, mode);
      }
      return;
    }
    case 'ObjectPattern': {
      const taken = new Set<string>();
      for (const property of pattern.properties) {
        cx.locate(property, scope);
        if (property.type === 'RestElement') {
          const rest = fieldsOf(cx, term).filter(([key]) => !taken.has(key));
          destructure(cx, property.argument, makeAggregate(cx, property, false, rest), scope, mode);
        } else {
          const name = propertyName(cx, property, scope);
          taken.add(name);
          destructure(
            cx,
            property.value,
            readMember(cx, term, known(name), () => name),
            scope,
            mode,
          );
        }
      }
      return;
    }
    default:
      if (mode === 'assign') placeOf(cx, pattern, scope).write(term);
      else scope.names.set((pattern as Syntax.Identifier).name, new Cell(cx, cx.site(pattern), term));
  }
}

function shortCircuit(cx: Reading, operator: string, left: Term, right: () => Term): Term {
  if (operator === '??') return choose(cx, isUnset(cx, left), right, () => assumeSet(left));
  const truthy = toCondition(cx, left);
  return operator === '&&' ? choose(cx, truthy, right, () => left) : choose(cx, truthy, () => left, right);
}

function evaluateAssignment(cx: Reading, node: Syntax.AssignmentExpression, scope: Scope): Term {
  if (node.left.type.endsWith('Pattern')) {
    const term = evaluate(cx, node.right, scope);
    destructure(cx, node.left, term, scope, 'assign');
    return term;
  }
  const place = placeOf(cx, node.left, scope);
  const operator = node.operator.slice(0, -1);
  const assign = (previous?: Term) => {
    const right = operand(cx, node.right, scope);
    cx.locate(node, scope);
    const texts = (): [string, string] => [textOf(cx, node.left, scope), textOf(cx, node.right, scope)];
    const term = previous ? binary(cx, operator, previous, right, texts) : right;
    place.write(term);
    // A variable wraps what it is given, and minifiers use the assignment in place of the next read.
    return node.left.type === 'Identifier' && isData(term) ? place.read() : term;
  };
  if (operator === '&&' || operator === '||' || operator === '??')
    return shortCircuit(cx, operator, place.read(), assign);
  return assign(operator ? place.read() : undefined);
}

function evaluateUpdate(cx: Reading, node: Syntax.UpdateExpression, scope: Scope): Term {
  if (isCoverageCounter(node)) return UNDEFINED;
  const place = placeOf(cx, node.argument, scope);
  cx.locate(node, scope);
  const previous = toNumeric(cx, place.read());
  const next = binary(cx, node.operator[0]!, previous, known(1));
  place.write(next);
  return node.prefix ? next : previous;
}

function evaluateBinary(cx: Reading, node: Syntax.BinaryExpression, scope: Scope): Term {
  const [left, right] = [operand(cx, node.left, scope), operand(cx, node.right, scope)];
  cx.locate(node, scope);
  const { operator } = node;
  const comparesWithItself =
    node.left.type === 'Identifier' && node.right.type === 'Identifier' && node.left.name === node.right.name;
  if (comparesWithItself && /^[!=]==?$/.test(operator) && isData(left)) {
    // WebGPU compilers assume that x equals x, so this test for NaN becomes an explicit one.
    const isNotANumber = isNaNTerm(cx, left);
    return operator[0] === '!' ? isNotANumber : unary(cx, '!', isNotANumber);
  }
  const isText = (term: Term) => term.kind === 'text' || (term.kind === 'known' && typeof term.value === 'string');
  if (operator === '+' && (isText(left) || isText(right))) return concatenate(cx, [left, right]);
  return binary(cx, operator, left, right, () => [textOf(cx, node.left, scope), textOf(cx, node.right, scope)]);
}

/** Leaves a struct in memory unloaded, and a quotient or mixed arithmetic for the consumer to judge. */
export function evaluateLazily(cx: Reading, node: Node, scope: Scope): Term {
  switch (node.type) {
    case 'Literal':
      if (!node.regex) return known(node.value as Primitive);
      break;
    case 'Identifier':
      return lookUp(scope, node.name)?.read() ?? outsideValue(cx, node, scope)!;
    case 'MemberExpression':
      return evaluateMember(cx, node, scope);
    case 'CallExpression':
      return evaluateCall(cx, node, scope);
    case 'ChainExpression': {
      const term = evaluateLazily(cx, node.expression, scope);
      return term === SHORT_CIRCUITED ? UNDEFINED : term;
    }
    case 'BinaryExpression':
      return evaluateBinary(cx, node, scope);
    case 'UnaryExpression': {
      if (node.operator === '!') return fromCondition(negate(cx, condition(cx, node.argument, scope)));
      if (node.operator === 'void') {
        discard(cx, node.argument, scope);
        return UNDEFINED;
      }
      const argument = operand(cx, node.argument, scope);
      cx.locate(node, scope);
      return unary(cx, node.operator, argument);
    }
    case 'LogicalExpression': {
      const left = evaluate(cx, node.left, scope);
      cx.locate(node, scope);
      return shortCircuit(cx, node.operator, left, () => operand(cx, node.right, scope));
    }
    case 'ConditionalExpression': {
      const test = condition(cx, node.test, scope);
      cx.locate(node, scope);
      return choose(
        cx,
        test,
        () => operand(cx, node.consequent, scope),
        () => operand(cx, node.alternate, scope),
      );
    }
    case 'AssignmentExpression':
      return evaluateAssignment(cx, node, scope);
    case 'UpdateExpression':
      return evaluateUpdate(cx, node, scope);
    case 'SequenceExpression':
      for (const expression of node.expressions.slice(0, -1)) cx.attempt(() => discard(cx, expression, scope));
      return evaluateLazily(cx, node.expressions.at(-1)!, scope);
    case 'ArrayExpression':
      return makeArray(cx, node, evaluateList(cx, node.elements, scope));
    case 'ObjectExpression':
      return evaluateObject(cx, node, scope);
    case 'TemplateLiteral': {
      const values = evaluateList(cx, node.expressions, scope);
      return concatenate(
        cx,
        node.quasis.flatMap((quasi, i) => [known(quasi.value.cooked), ...values.slice(i, i + 1)]),
      );
    }
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
      return { kind: 'closure', node, scope, birth: cx.builder.id() };
  }
  cx.locate(node, scope);
  throw unsupported(cx, node);
}

/** For a consumer that may round a quotient or wrap mixed arithmetic. */
export const operand = (cx: Reading, node: Node, scope: Scope): Term => load(cx, evaluateLazily(cx, node, scope));

export const evaluate = (cx: Reading, node: Node, scope: Scope): Term => settle(cx, evaluateLazily(cx, node, scope));

/** Only the truth of the expression matters, so the sides of `&&`, `||` and `?:` need not share a type. */
export function condition(cx: Reading, node: Node, scope: Scope): Value | boolean {
  const truth = (part: Node) => () => fromCondition(condition(cx, part, scope));
  let term: Term;
  if (node.type === 'LogicalExpression' && node.operator !== '??') {
    term = shortCircuit(cx, node.operator, truth(node.left)(), truth(node.right));
  } else if (node.type === 'ConditionalExpression') {
    term = choose(cx, condition(cx, node.test, scope), truth(node.consequent), truth(node.alternate));
  } else {
    term = evaluate(cx, node, scope);
  }
  cx.locate(node, scope);
  return toCondition(cx, term);
}

/**
 * Evaluates for the effects alone, which is how minifiers write `if`. `evaluateLast` takes over each part whose value would
 * be that of the whole.
 */
export function discard(cx: Reading, node: Node, scope: Scope, evaluateLast?: (last: Node) => void): void {
  const effects = (part?: Node) => () => {
    if (part) cx.attempt(() => discard(cx, part, scope, evaluateLast));
    return UNDEFINED;
  };
  if (node.type === 'LogicalExpression' && node.operator !== '??') {
    const [consequent, alternate] = node.operator === '&&' ? [node.right] : [undefined, node.right];
    choose(cx, condition(cx, node.left, scope), effects(consequent), effects(alternate));
  } else if (node.type === 'ConditionalExpression') {
    choose(cx, condition(cx, node.test, scope), effects(node.consequent), effects(node.alternate));
  } else if (node.type === 'SequenceExpression') {
    for (const expression of node.expressions.slice(0, -1)) cx.attempt(() => discard(cx, expression, scope));
    effects(node.expressions.at(-1))();
  } else if (evaluateLast) {
    evaluateLast(node);
  } else {
    evaluateLazily(cx, node, scope);
  }
}
