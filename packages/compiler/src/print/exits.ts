/** Turns labelled exits into the plain `break` that every C-like language has. */
import { Builder } from '../ir/builder.ts';
import { constant } from '../ir/scalars.ts';
import type { Body, IrKernel, Variable } from '../ir/types.ts';
import { mapBodies } from '../ir/walk.ts';

/** Drops each `break` that only jumps to where its block ends anyway, then each block that nothing leaves early. */
function dropIdleExits(root: Body): Body {
  const builder = new Builder();
  const targets = new Set<number>();
  const simplify = (body: Body, endingHere: readonly number[]): Body =>
    builder.collect(() => {
      for (const [i, statement] of body.entries()) {
        const ending = i === body.length - 1 ? endingHere : [];
        if (statement.kind === 'break') {
          if (ending.includes(statement.label)) continue;
          targets.add(statement.label);
          builder.emit(statement);
        } else if (statement.kind === 'block') {
          const nested = simplify(statement.body, [...ending, statement.label]);
          if (targets.has(statement.label)) builder.emit({ ...statement, body: nested });
          else for (const inner of nested) builder.emit(inner);
        } else {
          builder.emit(mapBodies(statement, (nested) => simplify(nested, statement.kind === 'loop' ? [] : ending)));
        }
      }
    });
  return simplify(root, []);
}

interface Scope {
  readonly label: number;
  /** The labels whose end is reached, with nothing in between, by leaving this one; itself included. */
  readonly reaches: readonly number[];
  /** Outer labels that are left from in here, and whose flags must be tested after it. */
  readonly escapes: Set<number>;
}

/**
 * Each label that is left from afar gets a flag of its own, declared just before it. The flag then varies between
 * threads only where the exit did, so WGSL's uniformity analysis accepts what it would have accepted with labels.
 */
function flagFarExits(root: Body, builder: Builder): Body {
  const flags = new Map<number, Variable>();
  const flagOf = (label: number) => {
    if (!flags.has(label)) flags.set(label, { id: builder.id(), type: 'bool' });
    return flags.get(label)!;
  };
  const leave = (scope: Scope, target: number) => {
    if (!scope.reaches.includes(target)) scope.escapes.add(target);
    builder.break(scope.label);
  };
  const convert = (body: Body, scope: Scope, endsScope: boolean): Body =>
    builder.collect(() => {
      for (const [i, statement] of body.entries()) {
        const last = endsScope && i === body.length - 1;
        if (statement.kind === 'break') {
          if (!scope.reaches.includes(statement.label)) builder.set(flagOf(statement.label), constant('bool', true));
          leave(scope, statement.label);
        } else if (statement.kind === 'block' || statement.kind === 'loop') {
          const { label } = statement;
          const inner: Scope = { label, reaches: last ? [...scope.reaches, label] : [label], escapes: new Set() };
          const nested = convert(statement.body, inner, statement.kind === 'block');
          const flag = flags.get(label);
          if (flag) builder.emit({ kind: 'declare', variable: flag, value: constant('bool', false) });
          builder.emit({ ...statement, body: nested });
          for (const target of inner.escapes) builder.if(builder.get(flagOf(target)), () => leave(scope, target));
        } else {
          builder.emit(mapBodies(statement, (nested) => convert(nested, scope, last)));
        }
      }
    });
  return convert(root, { label: -1, reaches: [], escapes: new Set() }, false);
}

/** Afterwards every `break` names the innermost block or loop around it. */
export function flattenExits(kernel: IrKernel): IrKernel {
  const builder = new Builder(kernel.nextId);
  const flatten = (body: Body) => flagFarExits(dropIdleExits(body), builder);
  const functions = kernel.functions.map((callee) => ({ ...callee, body: flatten(callee.body) }));
  const body = flatten(kernel.body);
  return { ...kernel, functions, body, nextId: builder.nextId };
}
