import type { AnyFunction } from '../capture.ts';
import type { Reading } from '../reading.ts';
import type { Intrinsic, Term } from '../terms.ts';

export interface Builtin {
  /** The least number of arguments. */
  readonly arity: number;
  readonly rounds?: boolean;
  readonly call: (cx: Reading, ...args: Term[]) => Term;
}

/** A function built into the compiler, one written in the kernel language, or a value made on each use. */
export type Member = Builtin | AnyFunction | { readonly get: (cx: Reading) => Term };
export type Members = Readonly<Record<string, Member>>;

export const builtin = (arity: number, call: Builtin['call']): Builtin => ({ arity, call });
/** A builtin that is handed quotients and mixed arithmetic as they are. */
export const rounding = (arity: number, call: Builtin['call']): Builtin => ({ arity, call, rounds: true });

export function intrinsic(cx: Reading, name: string, { arity, rounds, call }: Builtin): Intrinsic {
  return {
    kind: 'intrinsic',
    name,
    rounds,
    call(args) {
      if (args.length >= arity) return call(cx, ...args);
      throw cx.refuse(`has ${args.length} of the ${arity} arguments that ${name} needs`, 'Pass the rest.');
    },
  };
}

export function memberOf(cx: Reading, owner: string, members: Members, name: string): Term | undefined {
  const member = Object.hasOwn(members, name) ? members[name] : undefined;
  if (typeof member === 'function') return cx.fromHost(member, true);
  return member && ('get' in member ? member.get(cx) : intrinsic(cx, `${owner}.${name}`, member));
}

export const namespace = (cx: Reading, name: string, members: Members): Intrinsic => ({
  kind: 'intrinsic',
  name,
  member: (key) => memberOf(cx, name, members, key),
});
