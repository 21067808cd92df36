import type { Context, Operand } from '../lift/context.ts';
import { convert, described } from '../lift/conversions.ts';
import { quote } from '../syntax/tokens.ts';
import type { Node } from '../syntax/tree.ts';
import { INT } from '../types.ts';
import type { Builtin } from './builtin.ts';
import { CONVERSIONS, REINTERPRETATIONS, VECTOR_ACCESSES } from './conversions.ts';
import { LIBRARY, OPERATIONS } from './library.ts';
import { printf } from './printf.ts';
import { ATOMICS, THREADS } from './threads.ts';
import { VECTORS } from './vectors.ts';

const FAMILIES = [THREADS, OPERATIONS, ATOMICS, CONVERSIONS, REINTERPRETATIONS, VECTOR_ACCESSES, VECTORS, LIBRARY];

function find(cx: Context, name: string): Builtin {
  for (const family of FAMILIES) {
    const found = family(name, cx);
    if (found) return found;
  }
  if (/^(read|write|get)_image/.test(name)) throw cx.refuse(`images (${quote(name)}) are not supported`);
  throw cx.refuse(`${quote(name)} is neither declared nor a supported built-in`);
}

export function callBuiltin(cx: Context, { name, args: expressions }: Node<'call'>): Operand {
  if (name === 'printf') return printf(cx, expressions);
  const { arity, call } = find(cx, name);
  if (expressions.length !== arity)
    throw cx.refuse(`${quote(name)} takes ${arity} arguments, not ${expressions.length}`);
  const args = expressions.map((expression) => {
    const arg = cx.value(expression);
    cx.spend(arg.parts.length);
    return arg.type.kind === 'scalar' && arg.type.class === 'bool' ? convert(cx, arg, INT) : arg;
  });
  const result = call(cx, args);
  if (!result) throw cx.refuse(`${quote(name)} cannot take ${args.map(({ type }) => described(type)).join(', ')}`);
  return result;
}
