import { cloneBody } from '../ir/clone.ts';
import type { Body, IrFunction, IrKernel, Return, Value } from '../ir/types.ts';
import { rewrite, visit } from '../ir/walk.ts';

/** Replaces calls by their callee's body. `shouldInline` sees each callee as written; those inlined are dropped. */
export function inlineCalls(kernel: IrKernel, shouldInline: (callee: IrFunction) => boolean = () => true): IrKernel {
  const chosen = new Set(kernel.functions.filter((callee) => shouldInline(callee)).map(({ name }) => name));
  if (!chosen.size) return kernel;
  const inlined = new Map<string, IrFunction>();
  let { nextId } = kernel;

  const expand = (body: Body): Body => {
    const expanded = rewrite({ ...kernel, functions: [], body, nextId }, (statement, builder) => {
      if (statement.kind !== 'call') return undefined;
      const callee = inlined.get(statement.callee);
      if (!callee) return undefined;
      const values = new Map<number, Value>(callee.params.map(({ id }, i) => [id, statement.args[i]!]));
      const copy = cloneBody(callee.body, builder, values);
      for (const copied of copy.slice(0, -1)) builder.emit(copied);
      return (copy.at(-1) as Return).values;
    });
    nextId = expanded.nextId;
    return expanded.body;
  };

  const functions: IrFunction[] = [];
  for (const original of kernel.functions) {
    const callee = { ...original, body: expand(original.body) };
    if (chosen.has(callee.name)) inlined.set(callee.name, callee);
    else functions.push(callee);
  }
  const body = expand(kernel.body);
  return { ...kernel, functions, body, nextId };
}

const SMALL_FUNCTION = 24;

/** Inlines the functions that are called from one place, or are small with all that they call. */
export function inlineSmallCalls(kernel: IrKernel): IrKernel {
  if (!kernel.functions.length) return kernel;
  const callCounts = new Map<string, number>();
  const sizes = new Map<string, number>();
  const measure = (body: Body) => {
    let size = 0;
    visit(body, (statement) => {
      if (statement.kind !== 'call') size++;
      else {
        size += sizes.get(statement.callee)!;
        callCounts.set(statement.callee, (callCounts.get(statement.callee) ?? 0) + 1);
      }
    });
    return size;
  };
  for (const { name, body } of kernel.functions) sizes.set(name, measure(body));
  measure(kernel.body);
  return inlineCalls(kernel, ({ name }) => sizes.get(name)! <= SMALL_FUNCTION || callCounts.get(name) === 1);
}
