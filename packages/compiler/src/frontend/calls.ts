/** Inlines calls. */

import type { AnyNode } from 'acorn';
import type { Statement } from '../ir/types.ts';
import { contains, PURE_KINDS } from '../ir/walk.ts';
import { destructure, discard, evaluateLazily, operand } from './expressions.ts';
import { type Arm, mergeArms } from './merge.ts';
import { childScope } from './names.ts';
import { unexpected } from './numbers.ts';
import { LIMITS, type Reading } from './reading.ts';
import { executeFunctionBody, type Jumps } from './statements.ts';
import { type Closure, isNullish, type Scope, type Term, UNDEFINED } from './terms.ts';
import { makeArray } from './variables.ts';

function enter<T>(cx: Reading, closure: Closure, args: readonly Term[], run: (scope: Scope) => T): T {
  const { node } = closure;
  if (node.async || node.generator) {
    throw cx.refuse('is an async or generator function', 'Use a plain function; waiting belongs on the host.');
  }
  if (cx.callStack.length >= LIMITS.callDepth) {
    throw cx.tooDeep(`lies more than ${LIMITS.callDepth} calls deep`, 'Call fewer helpers through one another.');
  }
  const span = cx.span;
  cx.callStack.push(node as never);
  try {
    return cx.expand(node, () => {
      const scope = childScope(closure.scope);
      if (node.id) destructure(cx, node.id, closure, scope, 'declare');
      const inner = childScope(scope);
      for (const [i, param] of node.params.entries()) {
        if (param.type === 'RestElement')
          destructure(cx, param.argument, makeArray(cx, param, args.slice(i)), inner, 'declare');
        else destructure(cx, param, args[i] ?? UNDEFINED, inner, 'declare');
      }
      return run(inner);
    });
  } finally {
    cx.callStack.pop();
    cx.moveTo(span);
  }
}

function runBody(cx: Reading, { node }: Closure, scope: Scope, leave: Jumps['return']): void {
  if (node.body.type !== 'BlockStatement') leave(node.body, scope);
  else
    executeFunctionBody(cx, node.body, scope, { breaks: new Map(), continues: new Map(), labels: [], return: leave });
}

function inline(cx: Reading, closure: Closure, args: readonly Term[]): Term {
  const { builder, span } = cx;
  return enter(cx, closure, args, (scope) => {
    const { body } = builder;
    const [start, birth] = [body.length, builder.nextId];
    const arms: Arm[] = [];
    let returnsEarly = false;
    cx.exitable((exit) => {
      const leave = (term: Term) => {
        // What carries the result out is known only once every return has been seen, so it gets a block to fill.
        const arm: Statement[] = [];
        builder.emit({ kind: 'block', label: builder.id(), body: arm });
        arms.push({ body: arm, term });
        cx.leave(exit);
      };
      runBody(cx, closure, scope, (argument, inner) => leave(argument ? operand(cx, argument, inner) : UNDEFINED));
      if (!cx.isDead()) leave(UNDEFINED);
      const last = body.at(-1);
      returnsEarly = arms.length > 1 || last?.kind !== 'break';
    });
    if (arms.length === 0) return UNDEFINED;
    if (!returnsEarly) {
      body.pop();
      return arms[0]!.term;
    }
    cx.moveTo(span);
    return mergeArms(cx, start, birth, arms);
  });
}

export function call(cx: Reading, callee: Term, args: Term[]): Term {
  if (callee.kind === 'closure') return inline(cx, callee, args);
  if (callee.kind === 'intrinsic' && callee.call) return callee.call(args);
  throw unexpected(cx, callee, 'a function');
}

/** The statements that do nothing beyond the thread's own values. */
const WITHOUT_EFFECT: ReadonlySet<Statement['kind']> = new Set([...PURE_KINDS, 'builtin', 'argument', 'check']);

/** What a kernel returns may be there for its effect, as in `return out[i] = 1`. Without one it is a lost result. */
function discardReturned(cx: Reading, argument: AnyNode, scope: Scope): void {
  const { span } = cx;
  discard(cx, argument, scope, (last) => {
    const { body } = cx.builder;
    const start = body.length;
    const term = evaluateLazily(cx, last, scope);
    if (isNullish(term) || contains(body.slice(start), ({ kind }) => !WITHOUT_EFFECT.has(kind))) return;
    const fix = 'Store it in an output: out[gpu.globalId.x] = value.';
    throw cx.refuse('returns a value, which goes nowhere', fix, span);
  });
}

/** A kernel's own `return` ends the thread. */
export function runKernelBody(cx: Reading, closure: Closure, args: readonly Term[]): void {
  enter(cx, closure, args, (scope) =>
    runBody(cx, closure, scope, (argument, inner) => {
      const span = cx.span;
      if (closure.node.body.type !== 'BlockStatement') cx.locate(closure.node.body, inner);
      if (argument) discardReturned(cx, argument, inner);
      cx.moveTo(span);
      if (closure.node.body.type === 'BlockStatement') cx.builder.emit({ kind: 'return', values: [] });
    }),
  );
}
