/** Decides which of a module's functions may end up in a kernel. */
import { GLOBALS } from '@lockstep-gpu/compiler';
import type { Variable } from '@typescript-eslint/scope-manager';
import type { Node } from 'oxc-parser';
import { descendants, type FunctionNode, isFunction, type Module, nameOf, unwrap } from './module.ts';

/** Syntax that marks a function as the host's. */
const HOST_SYNTAX = /^(?:New|This|Super|Throw|Try|ForIn|Class|Await|Yield|Import|Tagged|JSX|TSEnum)/;

export const isDeclared = (fn: FunctionNode): boolean => fn.type === 'FunctionDeclaration' && fn.id !== null;

function isDefinition(module: Module, node: Node): boolean {
  const callee = node.type === 'CallExpression' ? module.importOf(unwrap(node.callee)) : undefined;
  return (
    /^(?:@lockstep-gpu|lockstep)\/core$/.test(callee?.source ?? '') && /^(?:kernel|helper)$/.test(callee?.name ?? '')
  );
}

/** The `body` of each `kernel({…})` and `helper({…})`. */
function bodiesIn(module: Module): Node[] {
  return module.nodes.flatMap((node) => {
    const [argument] = node.type === 'CallExpression' && isDefinition(module, node) ? node.arguments : [];
    const definition = argument && unwrap(argument);
    if (definition?.type !== 'ObjectExpression') return [];
    return definition.properties.flatMap((property) =>
      property.type === 'Property' && nameOf(property.key, property.computed) === 'body'
        ? [unwrap(property.value)]
        : [],
    );
  });
}

function looksLikeKernelCode(module: Module, fn: FunctionNode): boolean {
  const isHostOnly = (node: Node) =>
    HOST_SYNTAX.test(node.type) ||
    'regex' in node ||
    isDefinition(module, node) ||
    (isFunction(node) && (node.async || node.generator));
  const isInReach = (name: Node) => module.variableOf(name) || GLOBALS.has(nameOf(name) ?? '');
  return !descendants(fn).some(isHostOnly) && module.freeNames(fn).every(isInReach);
}

/** Whether the function keeps its name for good, or can be swapped for a call that returns it. */
function isAnnotatable(module: Module, fn: FunctionNode): boolean {
  if (isDeclared(fn)) return !module.declaredBy(fn)[0]!.references.some((use) => use.isWrite());
  const parent = module.consumerOf(fn);
  if (parent.type !== 'Property') return parent.type !== 'MethodDefinition' && !module.isCalled(fn);
  const name = nameOf(parent.key, parent.computed);
  const needsItsObject = descendants(fn).some((node) => node.type === 'Super');
  return parent.kind === 'init' && name !== undefined && !['uses', '__proto__'].includes(name) && !needsItsObject;
}

const isOutermost = (root: Node) => (node: Node) => node === root || !(isFunction(node) || node.type === 'ClassBody');

function returnedFunctions(module: Module, fn: FunctionNode): FunctionNode[] {
  const isReturned = (node: Node) =>
    module.consumerOf(node) === fn || module.consumerOf(node).type === 'ReturnStatement';
  return descendants(fn, isOutermost(fn)).slice(1).filter(isFunction).filter(isReturned);
}

/** Whether a declared name is exported, or used other than to call it. */
function escapes(module: Module, declaration: Node): boolean {
  const statement = declaration.type === 'VariableDeclarator' ? module.parentOf(declaration) : declaration;
  return module.parentOf(statement).type.startsWith('Export') || valueUses(module, declaration).length > 0;
}

/** The uses of a declared name that pass it on, where the rest call it. */
export function valueUses(module: Module, declaration: Node): Node[] {
  const uses = module.declaredBy(declaration)[0]!.references.filter((use) => use.isRead() && use.isValueReference);
  return uses
    .map(({ identifier }) => identifier as unknown as Node)
    .filter((name) => !module.isCalled(name) && !module.isInType(name));
}

/** The top-level functions that may get to a kernel which cannot be seen from here. */
function escapingFunctions(module: Module): FunctionNode[] {
  const functions = descendants(module.program, isOutermost(module.program)).filter(isFunction);
  return functions.filter((fn) => {
    const consumer = module.consumerOf(fn);
    if (isDeclared(fn)) return escapes(module, fn);
    if (consumer.type === 'VariableDeclarator' && consumer.id.type === 'Identifier') return escapes(module, consumer);
    // What a method such as `map` is handed seldom reaches a kernel, and without outside names it needs no help.
    const goesToMethod = consumer.type === 'CallExpression' && consumer.callee.type === 'MemberExpression';
    return !goesToMethod || module.freeNames(fn).some((name) => module.variableOf(name));
  });
}

/** The declarations of the functions, and the first values of the variables, that go by a name. */
function valuesOf(variable: Variable): Node[] {
  return variable.defs.flatMap((definition): Node[] => {
    const node = definition.node as unknown as Node;
    if (node.type === 'VariableDeclarator') return node.init ? [unwrap(node.init)] : [];
    return definition.type === 'FunctionName' && isFunction(node) ? [node] : [];
  });
}

/** Bodies, and the functions that they name, are certain to be kernel code. Any other has to look like it. */
export function selectFunctions(module: Module): Set<FunctionNode> {
  const selected = new Set<FunctionNode>();
  const visited = new Set<Node>();
  const certain = new Set<Node>(bodiesIn(module));
  const possible = new Set<Node>(escapingFunctions(module));
  for (const pending of [certain, possible]) {
    for (const node of pending) {
      if (visited.has(node)) continue;
      visited.add(node);
      const variable = module.variableOf(node);
      if (variable) {
        for (const value of valuesOf(variable)) pending.add(value);
      } else if (!isFunction(node)) {
        for (const part of descendants(node, (inner) => inner === node)) possible.add(part);
      } else if (isAnnotatable(module, node) && (pending === certain || looksLikeKernelCode(module, node))) {
        selected.add(node);
        for (const next of [...module.freeNames(node), ...returnedFunctions(module, node)]) pending.add(next);
      }
    }
  }
  return selected;
}
