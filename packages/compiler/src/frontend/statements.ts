/** Executes statements: what is decided at compile time is followed, and the rest becomes structured control flow. */

import type * as Syntax from 'acorn';
import { constant } from '../ir/scalars.ts';
import type { Value } from '../ir/types.ts';
import { negate } from './comparisons.ts';
import { toCondition } from './conversions.ts';
import { condition, destructure, discard, evaluate } from './expressions.ts';
import { listPlaces } from './members.ts';
import { choose } from './merge.ts';
import { childScope } from './names.ts';
import { binary } from './operators.ts';
import type { Exit, Reading } from './reading.ts';
import { known, type Scope, type Term, UNDEFINED } from './terms.ts';
import { unsupported } from './unsupported.ts';
import { Cell } from './variables.ts';

type Node = Syntax.AnyNode;

/** Where the jumps of a function go. Unlabelled `break` and `continue` are kept under the empty name. */
export interface Jumps {
  readonly breaks: ReadonlyMap<string, Exit>;
  readonly continues: ReadonlyMap<string, Exit>;
  /** The labels written directly on the statement about to run. */
  readonly labels: readonly string[];
  return(argument: Node | null | undefined, scope: Scope): void;
}

const withExit = (exits: ReadonlyMap<string, Exit>, names: readonly string[], exit: Exit) =>
  new Map([...exits, ...names.map((name) => [name, exit] as const)]);

/** Functions can be called above their declarations. */
function hoistFunctions(cx: Reading, nodes: readonly Node[], scope: Scope): void {
  for (const node of nodes) {
    if (node.type === 'FunctionDeclaration')
      destructure(cx, node.id!, { kind: 'closure', node, scope, birth: cx.builder.id() }, scope, 'declare');
  }
}

function patternNames(node: Node | null): Syntax.Identifier[] {
  switch (node?.type) {
    case 'Identifier':
      return [node];
    case 'ArrayPattern':
      return node.elements.flatMap(patternNames);
    case 'ObjectPattern':
      return node.properties.flatMap(patternNames);
    case 'Property':
      return patternNames(node.value);
    case 'AssignmentPattern':
      return patternNames(node.left);
    case 'RestElement':
      return patternNames(node.argument);
    default:
      return [];
  }
}

const STATEMENT_PARTS = ['body', 'consequent', 'alternate', 'init', 'left', 'cases'];

function varNames(node: Node): Syntax.Identifier[] {
  if (node.type === 'VariableDeclaration') {
    return node.kind === 'var' ? node.declarations.flatMap(({ id }) => patternNames(id)) : [];
  }
  if (!node.type.endsWith('Statement') && node.type !== 'SwitchCase') return [];
  const parts = STATEMENT_PARTS.flatMap((key) => (node as unknown as Record<string, Node | Node[] | null>)[key] ?? []);
  return parts.flatMap(varNames);
}

const hoisted = new WeakMap<Node, Syntax.Identifier[]>();

export function executeFunctionBody(cx: Reading, body: Syntax.BlockStatement, scope: Scope, jumps: Jumps): void {
  if (!hoisted.has(body)) hoisted.set(body, varNames(body));
  for (const id of hoisted.get(body)!) {
    if (!scope.names.has(id.name)) scope.names.set(id.name, new Cell(cx, cx.site(id), UNDEFINED));
  }
  executeAll(cx, body.body, scope, jumps);
}

function executeAll(cx: Reading, nodes: readonly Node[], scope: Scope, jumps: Jumps): void {
  hoistFunctions(cx, nodes, scope);
  for (const node of nodes) execute(cx, node, scope, jumps);
}

function declare(cx: Reading, { kind }: Syntax.VariableDeclaration, id: Node, term: Term, scope: Scope): void {
  destructure(cx, id, term, scope, kind === 'var' ? 'assign' : 'declare');
}

function executeDeclaration(cx: Reading, node: Syntax.VariableDeclaration, scope: Scope): void {
  for (const declarator of node.declarations) {
    const { id, init } = declarator;
    if (!init && node.kind === 'var') continue;
    cx.attempt(() => {
      cx.declaring = id.type === 'Identifier' ? id.name : undefined;
      const term = init ? evaluate(cx, init, scope) : UNDEFINED;
      cx.declaring = undefined;
      cx.locate(declarator, scope);
      declare(cx, node, id, term, scope);
    });
  }
}

function when(cx: Reading, test: Value | boolean, consequent: () => void, alternate: () => void = () => {}): void {
  if (typeof test === 'boolean') {
    (test ? consequent : alternate)();
    return;
  }
  const span = cx.span;
  const bodies = [cx.nested(consequent), cx.nested(alternate)] as const;
  cx.moveTo(span);
  cx.emitIf(test, ...bodies);
}

function executeIteration(cx: Reading, body: Node, scope: Scope, jumps: Jumps, exit: Exit): void {
  cx.exitable((next) => {
    const breaks = withExit(jumps.breaks, [''], exit);
    const continues = withExit(jumps.continues, ['', ...jumps.labels], next);
    execute(cx, body, scope, { ...jumps, breaks, continues, labels: [] });
  });
}

type Loop = Syntax.ForStatement | Syntax.WhileStatement | Syntax.DoWhileStatement;

function executeLoop(cx: Reading, node: Loop, outer: Scope, jumps: Jumps): void {
  const scope = childScope(outer);
  const { init, update } = node as Partial<Syntax.ForStatement>;
  if (init?.type === 'VariableDeclaration') executeDeclaration(cx, init, scope);
  else if (init) discard(cx, init, scope);
  cx.locate(node.test ?? node, scope);
  cx.loop((exit) => {
    const test = () => {
      if (node.test && !cx.isDead()) when(cx, negate(cx, condition(cx, node.test, scope)), () => cx.leave(exit));
    };
    if (node.type !== 'DoWhileStatement') cx.attempt(test);
    executeIteration(cx, node.body, scope, jumps, exit);
    if (update && !cx.isDead()) cx.attempt(() => discard(cx, update, scope));
    if (node.type === 'DoWhileStatement') cx.attempt(test);
  });
}

function executeUnrolled(cx: Reading, node: Syntax.ForOfStatement, outer: Scope, jumps: Jumps): void {
  const list = evaluate(cx, node.right, outer);
  cx.locate(node.right, outer);
  const items = listPlaces(cx, list);
  cx.exitable((exit) => {
    for (const item of items) {
      if (cx.isDead()) break;
      cx.locate(node.right, outer);
      cx.expand(node, () => {
        const scope = childScope(outer);
        const { left } = node;
        if (left.type === 'VariableDeclaration') declare(cx, left, left.declarations[0]!.id, item.read(), scope);
        else destructure(cx, left, item.read(), scope, 'assign');
        executeIteration(cx, node.body, scope, jumps, exit);
      });
    }
  });
}

/** The number of the case where a `switch` starts, or the number of cases if none applies. */
function firstCase(cx: Reading, node: Syntax.SwitchStatement, scope: Scope): Value {
  const { builder } = cx;
  const subject = evaluate(cx, node.discriminant, scope);
  const matches: [Value, number][] = [];
  let fallback = node.cases.findIndex(({ test }) => !test);
  let matched: Value | boolean = false;
  for (const [i, { test }] of node.cases.entries()) {
    if (!test) continue;
    const compare = () => binary(cx, '===', subject, evaluate(cx, test, scope));
    // A label that may have an effect, or fail a check, is evaluated only if no earlier one matched.
    const isPlain = test.type === 'Literal' || test.type === 'Identifier';
    const match = toCondition(
      cx,
      choose(cx, !isPlain && matched, () => known(false), compare),
    );
    if (match === true) {
      fallback = i;
      break;
    }
    if (match === false) continue;
    matches.push([match, i]);
    matched = typeof matched === 'boolean' ? match : builder.op('or', matched, match);
  }
  const otherwise: Value = constant('i32', fallback < 0 ? node.cases.length : fallback);
  return matches.reduceRight<Value>(
    (later, [match, i]) => builder.op('select', match, constant('i32', i), later),
    otherwise,
  );
}

/** A variable declared in a case that is entered at run time does not reach the next, but still hides outer ones. */
function hideFromLaterCases(cx: Reading, caseScope: Scope, switchScope: Scope): void {
  const refuse = () => {
    throw cx.refuse('uses a variable that another case declares', 'Declare it above the `switch`.');
  };
  for (const name of caseScope.names.keys()) {
    if (!switchScope.names.has(name)) switchScope.names.set(name, { read: refuse, write: refuse });
  }
}

/** The cases stay flat, however many there are: each runs if the switch started at it or fell into it. */
function executeSwitch(cx: Reading, node: Syntax.SwitchStatement, outer: Scope, jumps: Jumps): void {
  const scope = childScope(outer);
  const first = firstCase(cx, node, scope);
  for (const { consequent } of node.cases) hoistFunctions(cx, consequent, scope);
  const hasDefault = node.cases.some(({ test }) => !test);
  cx.exitable((exit) => {
    const inner = { ...jumps, breaks: withExit(jumps.breaks, [''], exit), labels: [] };
    for (const [i, { consequent }] of node.cases.entries()) {
      if (consequent.length === 0) continue;
      cx.locate(node.discriminant, scope);
      const started = cx.builder.op('le', first, constant('i32', i));
      const certain = hasDefault && i === node.cases.length - 1;
      const test = certain || (started.kind === 'constant' ? Boolean(started.value) : started);
      const caseScope = test === true ? scope : childScope(scope);
      if (!cx.isDead()) when(cx, test, () => executeAll(cx, consequent, caseScope, inner));
      hideFromLaterCases(cx, caseScope, scope);
    }
  });
}

function executeStatement(cx: Reading, node: Node, scope: Scope, labelled: Jumps): void {
  const jumps = labelled.labels.length > 0 ? { ...labelled, labels: [] } : labelled;
  switch (node.type) {
    case 'ExpressionStatement':
      discard(cx, node.expression, scope);
      break;
    case 'VariableDeclaration':
      executeDeclaration(cx, node, scope);
      break;
    case 'BlockStatement':
      executeAll(cx, node.body, childScope(scope), jumps);
      break;
    case 'IfStatement': {
      const { consequent, alternate } = node;
      const run = (part?: Node | null) => () => part && execute(cx, part, scope, jumps);
      when(cx, condition(cx, node.test, scope), run(consequent), run(alternate));
      break;
    }
    case 'ForStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      executeLoop(cx, node, scope, labelled);
      break;
    case 'ForOfStatement':
      executeUnrolled(cx, node, scope, labelled);
      break;
    case 'SwitchStatement':
      executeSwitch(cx, node, scope, jumps);
      break;
    case 'LabeledStatement':
      cx.exitable((exit) => {
        const breaks = withExit(jumps.breaks, [node.label.name], exit);
        execute(cx, node.body, scope, { ...jumps, breaks, labels: [...labelled.labels, node.label.name] });
      });
      break;
    case 'BreakStatement':
      cx.leave(jumps.breaks.get(node.label?.name ?? '')!);
      break;
    case 'ContinueStatement':
      cx.leave(jumps.continues.get(node.label?.name ?? '')!);
      break;
    case 'ReturnStatement':
      jumps.return(node.argument, scope);
      break;
    case 'FunctionDeclaration':
    case 'EmptyStatement':
    case 'DebuggerStatement':
      break;
    default:
      throw unsupported(cx, node);
  }
}

function execute(cx: Reading, node: Node, scope: Scope, jumps: Jumps): void {
  if (cx.isDead()) return;
  cx.locate(node, scope);
  cx.attempt(() => executeStatement(cx, node, scope, jumps));
}
