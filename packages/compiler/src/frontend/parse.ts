/** Turns a captured function's text into a syntax tree, and sees through what build tools add to it. */
import { type AnyNode, type Expression, type Function as FunctionNode, parseExpressionAt } from 'acorn';
import type { Source } from '../ir/types.ts';
import type { AnyFunction, CapturedFunction } from './capture.ts';
import { sourceOf } from './named-sources.ts';
import { Refusal } from './refusal.ts';

export interface ParsedFunction {
  readonly node: FunctionNode;
  readonly source: Source;
  /** What to subtract from a node's position to get its place in the source. */
  readonly shift: number;
  /** The captured values, by the path that names them (see `pathOf`). */
  readonly uses: ReadonlyMap<string, unknown>;
}

/** The names that need no `uses`. */
export const GLOBALS: ReadonlyMap<string, unknown> = new Map(
  Object.entries({ Math, Number, BigInt, Boolean, Array, NaN, Infinity, undefined, isNaN, isFinite }),
);

const OPTIONS = { ecmaVersion: 'latest', allowImportExportEverywhere: true, checkPrivateFields: false } as const;
const METHOD_PREFIX = '({';

function tryParse(text: string): Expression | undefined {
  try {
    return parseExpressionAt(text, 0, OPTIONS);
  } catch {
    return undefined;
  }
}

/** The text of a method, `body(a, b) {}`, is an expression only inside an object. */
function parseFunctionText(text: string): { node: FunctionNode; shift: number } {
  const object = tryParse(`${METHOD_PREFIX}${text}})`);
  const property = object?.type === 'ObjectExpression' ? object.properties[0] : undefined;
  if (property?.type === 'Property' && property.method) {
    return { node: property.value as FunctionNode, shift: METHOD_PREFIX.length };
  }
  const node = tryParse(text);
  if (node?.type === 'ArrowFunctionExpression' || node?.type === 'FunctionExpression') return { node, shift: 0 };
  throw new Refusal(
    `\`${text.slice(0, 60).replace(/\s+/g, ' ')}\` has no source that a kernel can use`,
    'Use a function written in JavaScript or TypeScript, not a class or a bound or built-in function.',
  );
}

/** `a.b`, `a["b"]` and `(0, a.b)`, as module loaders write an import, all give ['a', 'b']. */
export function pathOf(node: AnyNode): string[] | undefined {
  if (node.type === 'Identifier') return [node.name];
  if (node.type === 'MetaProperty') return [node.meta.name, node.property.name];
  if (node.type === 'SequenceExpression') {
    const [first, second, ...rest] = node.expressions;
    return first!.type === 'Literal' && rest.length === 0 ? pathOf(second!) : undefined;
  }
  if (node.type !== 'MemberExpression') return undefined;
  const { property, computed } = node;
  const key = computed ? property.type === 'Literal' && String(property.value) : (property as { name: string }).name;
  const path = key === false ? undefined : pathOf(node.object);
  return path && [...path, key as string];
}

/** `cov_1x2y().s[3]++`, under any name, as istanbul counts statements, functions and branches. */
export function isCoverageCounter(node: AnyNode): boolean {
  if (node.type !== 'UpdateExpression') return false;
  let table: AnyNode = node.argument;
  while (table.type === 'MemberExpression' && table.computed && table.property.type === 'Literal') table = table.object;
  if (table.type !== 'MemberExpression' || table === node.argument || table.object.type !== 'CallExpression')
    return false;
  const { callee, arguments: args } = table.object;
  return callee.type === 'Identifier' && args.length === 0 && /^[sfb]$/.test(String(pathOf(table.property)));
}

function returnedArray(uses: AnyFunction): readonly (AnyNode | null)[] {
  const { body } = parseFunctionText(String(uses)).node;
  let result: AnyNode | null | undefined = body;
  if (body.type === 'BlockStatement') result = body.body.find((node) => node.type === 'ReturnStatement')?.argument;
  while (result?.type === 'SequenceExpression') result = result.expressions.at(-1);
  if (result?.type === 'ArrayExpression' && result.elements.every((node) => node?.type !== 'SpreadElement')) {
    return result.elements;
  }
  throw new Refusal('`uses` does not return an array literal', 'List each name in it: `uses: () => [square, SIZE]`.');
}

const parsed = new WeakMap<CapturedFunction, ParsedFunction>();

export function parse(captured: CapturedFunction): ParsedFunction {
  const cached = parsed.get(captured);
  if (cached) return cached;
  const { origin, body, values, late } = captured;
  const code = origin?.code ?? Function.prototype.toString.call(body);
  const source = origin
    ? { text: origin.text ?? code, file: origin.file, line: origin.line, column: origin.column }
    : sourceOf(code);

  // An element with no path is a constant that a minifier inlined, in the body too.
  const names =
    origin?.names ?? (captured.uses ? returnedArray(captured.uses) : []).map((n) => n && pathOf(n)?.join('.'));
  const uses = new Map<string, unknown>();
  for (const [i, name] of names.entries()) {
    try {
      if (name) uses.set(name, late.has(i) ? late.get(i)!() : values[i]);
    } catch {
      // It still has no value, which matters only if the kernel gets to it.
    }
  }
  const result = { ...parseFunctionText(code), source, uses };
  parsed.set(captured, result);
  return result;
}
