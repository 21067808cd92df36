/** Finds what a name stands for: a variable of the kernel, something that `uses` lists, or a global. */

import type * as Syntax from 'acorn';
import { GLOBALS, pathOf } from './parse.ts';
import type { Reading } from './reading.ts';
import type { Place, Scope, Term } from './terms.ts';

type Node = Syntax.AnyNode;

export const childScope = (parent: Scope): Scope => ({ ...parent, parent, names: new Map() });

export function lookUp(scope: Scope | undefined, name: string): Place | undefined {
  for (let current = scope; current; current = current.parent) {
    const place = current.names.get(name);
    if (place) return place;
  }
  return undefined;
}

export const textOf = (cx: Reading, node: Node, { unit, builtIn }: Scope) =>
  builtIn ? 'x' : cx.text(node.start - unit.shift, node.end - unit.shift);

const GENERATED = `
  If your source has no such name, a build tool wrote it: target ES2020 or later, and list \`space.name\` for a member of
  a namespace import. Or build with @lockstep-gpu/unplugin, which keeps the source.`;

/** The value of a name, or of a path such as `config.size`, that comes from outside the function. */
export function outsideValue(cx: Reading, node: Node, scope: Scope): Term | undefined {
  const path = pathOf(node);
  if (!path || lookUp(scope, path[0]!)) return undefined;
  const name = path.join('.');
  if (scope.unit.uses.has(name)) return cx.fromHost(scope.unit.uses.get(name), scope.builtIn);
  if (GLOBALS.has(name)) return cx.fromHost(GLOBALS.get(name));
  const isListed = path.some((_, i) => scope.unit.uses.has(path.slice(0, i + 1).join('.')));
  if (isListed || GLOBALS.has(path[0]!)) return undefined;
  cx.locate(node, scope);
  if (path[0] === 'console') throw cx.refuse('is not available in a kernel', 'Use gpu.log(…).');
  if (path[0] === 'arguments') throw cx.refuse('is not available in a kernel', 'Use a rest parameter: `...values`.');
  const isGpu = path[0] === 'gpu';
  const fix =
    cx.callStack[0] !== scope.unit.node
      ? `Declare the function that needs it as \`helper({ uses: () => [${isGpu ? 'gpu' : name}], body })\`.`
      : isGpu
        ? "`gpu` is the body's second parameter: `body({ … }, gpu)`."
        : `List it: \`uses: () => [${name}]\`.`;
  const mayBeGenerated = !scope.unit.source.file && /^_|^[\w$]{1,2}$/.test(path[0]!);
  throw cx.refuse(
    'comes from outside the function, and is missing from `uses`',
    fix + (mayBeGenerated ? GENERATED : ''),
  );
}

/** `__name(f, "f")`, under any name: esbuild keeps function names this way, with a helper that `uses` cannot list. */
export function keepsName(
  { callee, arguments: [target, name, ...rest] }: Syntax.CallExpression,
  scope: Scope,
): boolean {
  if (callee.type !== 'Identifier' || lookUp(scope, callee.name) || scope.unit.uses.has(callee.name)) return false;
  if (name?.type !== 'Literal' || typeof name.value !== 'string' || rest.length > 0) return false;
  return target!.type === 'Identifier'
    ? lookUp(scope, target!.name)?.read().kind === 'closure'
    : target!.type.endsWith('FunctionExpression');
}
