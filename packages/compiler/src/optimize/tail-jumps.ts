/** Removes jumps to where control would go anyway, which turns most inlined `return`s and `continue`s into plain `if`s. */
import type { Body, IrKernel, Statement } from '../ir/types.ts';
import { endsInJump } from './values.ts';

/** Moving the rest of a block into an `else` nests it one deeper, and shader compilers limit nesting. */
const DEEPEST_NEW_ELSE = 16;

export function removeTailJumps(kernel: IrKernel): IrKernel {
  /** For each block's label, a token for the point that a `break` goes to. */
  const exits = new Map<number, object>();
  const endOfThread = {};
  let changed = false;

  const breaksTo = (s: Statement | undefined, exit: object) => s?.kind === 'break' && exits.get(s.label) === exit;

  /** Falling off the end of `body` leads to `exit`. */
  const trim = (body: Body, exit: object, depth: number): Body => {
    const last = body.at(-1);
    const isNeedless = breaksTo(last, exit) || (last?.kind === 'return' && exit === endOfThread);
    const end = body.length - (isNeedless ? 1 : 0);
    changed ||= isNeedless;
    const kept: Statement[] = [];
    for (let i = 0; i < end; i++) {
      let s = body[i]!;
      if (s.kind === 'if' && i < end - 1 && depth < DEEPEST_NEW_ELSE && breaksTo(s.consequent.at(-1), exit)) {
        const alternate = endsInJump(s.alternate) ? s.alternate : [...s.alternate, ...body.slice(i + 1, end)];
        s = { ...s, alternate };
        i = end - 1;
      }
      const next = i === end - 1 ? exit : {};
      if (s.kind === 'if') {
        s = { ...s, consequent: trim(s.consequent, next, depth + 1), alternate: trim(s.alternate, next, depth + 1) };
      } else if (s.kind === 'block' || s.kind === 'loop') {
        exits.set(s.label, next);
        s = { ...s, body: trim(s.body, s.kind === 'block' ? next : {}, depth + 1) };
      }
      kept.push(s);
    }
    return kept;
  };

  const functions = kernel.functions.map((callee) => ({ ...callee, body: trim(callee.body, {}, 0) }));
  const body = trim(kernel.body, endOfThread, 0);
  return changed ? { ...kernel, functions, body } : kernel;
}
