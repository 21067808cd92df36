import type { Context, Operand } from '../lift/context.ts';

export interface Builtin {
  readonly arity: number;
  /** Undefined if it does not take arguments of these types. */
  call(cx: Context, args: readonly Operand[]): Operand | undefined;
}

/** Knows a family of names. */
export type Family = (name: string, cx: Context) => Builtin | undefined;

export const builtin = (arity: number, call: Builtin['call']): Builtin => ({ arity, call });

export function family(members: Readonly<Record<string, Builtin>>): Family {
  const byName = new Map(Object.entries(members));
  return (name) => byName.get(name);
}
