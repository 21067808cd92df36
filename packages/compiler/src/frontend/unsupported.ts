/** The syntax that kernels cannot have, and what to write instead. */

import type { AnyNode as Node } from 'acorn';
import type { Reading } from './reading.ts';

const UNSUPPORTED: Readonly<Record<string, readonly [what: string, fix: string]>> = {
  NewExpression: ['`new`', 'Use an object or array literal, or gpu.local(type, length).'],
  ThisExpression: ['`this`', "Pass the value as a parameter, or list it in `uses`. A thread's id is gpu.globalId."],
  ThrowStatement: ['`throw`', 'Use gpu.assert(condition, message).'],
  TryStatement: ['`try`', 'Nothing in a kernel throws; test for the case with `if`.'],
  ForInStatement: ['`for…in`', 'Use `for…of` over an array literal, or count with an index.'],
  ClassDeclaration: ['a class', 'Use plain objects and functions.'],
  ClassExpression: ['a class', 'Use plain objects and functions.'],
  AwaitExpression: ['`await`', 'Wait on the host, between launches.'],
};

export function unsupported(cx: Reading, node: Node) {
  const [what, fix] = UNSUPPORTED[node.type] ?? ['syntax', 'Do it on the host, and list the result in `uses`.'];
  return cx.refuse(`uses ${what} that kernels do not support`.replace('` that', '`, which'), fix);
}
