/**
 * Makes a kernel's groups into work that a fixed number of resident groups, the slots, claim from a counter. State is
 * then needed only for the groups in flight.
 */
import {
  type Body,
  constant,
  type IrKernel,
  idOf,
  LaunchHeader,
  mapBodies,
  mapOperands,
  type Statement,
  type Value,
  type Variable,
} from '@lockstep-gpu/compiler';
import { atomic, broadcast, endThread, int, uint } from '@lockstep-gpu/compiler/passes';
import { HOLDING, RETIRED } from '../protocol.ts';
import { clearShared, type WordArray } from './arrays.ts';
import type { JobBuilder } from './context.ts';

export interface ResidentOptions {
  /** The number of axes that the grid uses. */
  readonly rank: number;
  readonly clearsShared: boolean;
  /** Set if groups never stop inside: the work of one, and whether other groups may be waiting for it. */
  readonly whole: { readonly cost: number; readonly isAwaited: boolean } | undefined;
}

export interface Resident {
  /** Ends the thread unless the slot has work to do. Defines `isHolding`, and declares `position`. */
  readonly entry: Body;
  readonly isHolding: Value;
  /** The number of claimed groups left, then the current group's id on each axis. */
  readonly position: readonly Variable[];
  /** The registers that hold the current group's id. */
  readonly groupIds: readonly Value[];
  /** Claims and runs groups, and never falls through. */
  readonly body: Body;
  /** The label of the loop over the groups of one claim. */
  readonly groupLoop: number;
}

const COUNTS = ['groupsX', 'groupsY', 'groupsZ'] as const;
/** What a claim gives in place of a group when the slot is to stop. */
const STOP = 2 ** 32 - 1;

const retiredNow = (b: JobBuilder) => b.op('add', b.unsigned('turn'), uint(RETIRED));

export const statusOfSlot = (b: JobBuilder) => b.control('slots', b.builtin('groupId', 0));

/** Returns whether the slot holds a stopped group. */
function enter(b: JobBuilder): Value {
  const isFirst = b.isFirstThread();
  const isTurn = b.op('eq', atomic(b, 'load', b.control('turn'), [], isFirst), b.unsigned('turn'));
  const mayRun = b.op('and', isTurn, b.op('not', b.isAskedToStop(isFirst)));
  const stored = atomic(b, 'load', statusOfSlot(b), [], isFirst);
  const status = broadcast(b, b.op('select', mayRun, stored, retiredNow(b)));
  b.if(b.op('eq', status, retiredNow(b)), () => endThread(b));
  return b.op('eq', status, uint(HOLDING));
}

/** The last slot to retire readies the counters for the next turn. */
function retire(b: JobBuilder): void {
  b.if(b.isFirstThread(), () => {
    atomic(b, 'exchange', statusOfSlot(b), [retiredNow(b)]);
    const retired = b.op('add', atomic(b, 'add', b.control('retired'), [uint(1)]), uint(1));
    b.if(b.op('eq', retired, b.argument(LaunchHeader.groupCount, 'u32')), () => {
      atomic(b, 'exchange', b.control('next'), [uint(0)]);
      atomic(b, 'exchange', b.control('retired'), [uint(0)]);
      atomic(b, 'add', b.control('turn'), [uint(1)]);
    });
  });
  endThread(b);
}

/** The kernel's body as the work of the group `ids`, which it leaves through the label `end`. */
function asOneGroup(b: JobBuilder, body: Body, ids: readonly Value[], end: number): Body {
  const replaced = new Map<number, Value>();
  const convert = (statements: Body): Body =>
    statements.flatMap((original): Statement | [] => {
      const s = mapOperands(original, (value) => replaced.get(idOf(value)) ?? value);
      if (s.kind === 'return') return { kind: 'break', label: end };
      if (s.kind === 'argument' && s.word < LaunchHeader.foldWidth)
        return { ...s, word: b.wordOf('threadsX') + s.word };
      if (s.kind !== 'builtin' || s.name !== 'groupId') return mapBodies(s, convert);
      replaced.set(s.result.id, ids[s.axis] ?? int(0));
      return [];
    });
  return convert(body);
}

export function makeResident(
  b: JobBuilder,
  kernel: IrKernel,
  shared: readonly WordArray[],
  { rank, clearsShared, whole }: ResidentOptions,
): Resident {
  const counts = () => COUNTS.slice(0, rank).map((name) => b.unsigned(name));
  const entry: Statement[] = [];
  const { isHolding, left, ids, fuel, wasAsked } = b.within(entry, () => ({
    isHolding: enter(b),
    left: b.declare(uint(0)),
    // Just past the grid's end, so that the first claim is of one group.
    ids: counts().map((count, axis) => b.declare(axis === rank - 1 ? count : uint(0))),
    fuel: b.declare(b.job('budget')),
    wasAsked: b.declare(constant('bool', false)),
  }));

  /** Where groups never stop inside, a slot stops in place of a claim. Only the first thread's answer counts. */
  const mustStop = ({ isAwaited }: NonNullable<typeof whole>, isFirst: Value): Value => {
    const isSpent = b.op('le', b.get(fuel), int(0));
    b.askOthersToStop(b.op('and', isFirst, isSpent));
    const [earlier, now] = [b.get(wasAsked), b.isAskedToStop(isFirst)];
    b.set(wasAsked, now);
    // Acting on the look of the claim before keeps its latency out of the way of short groups.
    return b.op('or', isSpent, isAwaited ? b.op('and', now, b.op('lt', b.get(fuel), b.job('budget'))) : earlier);
  };

  /** Claims shrink as the work runs out, so that short groups share the cost of a claim and long ones end together. */
  const claim = () => {
    const total = b.unsigned('groups');
    const reached = counts().reduceRight((outer, count, axis) => {
      return b.op('add', b.op('mul', outer, count), b.get(ids[axis]!));
    }, uint(0));
    const share = b.op('div', b.op('sub', total, reached), b.unsigned('share'));
    const size = b.op('max', b.op('min', share, b.unsigned('mostClaimed')), uint(1));
    const isFirst = b.isFirstThread();
    const stops = whole && mustStop(whole, isFirst);
    const taken = atomic(
      b,
      'add',
      b.control('next'),
      [size],
      stops ? b.op('and', isFirst, b.op('not', stops)) : isFirst,
    );
    const first = broadcast(b, stops ? b.op('select', stops, uint(STOP), taken) : taken);
    if (stops) b.if(b.op('eq', first, uint(STOP)), () => endThread(b));
    b.if(b.op('le', total, first), () => retire(b));

    if (whole) b.set(fuel, b.op('sub', b.get(fuel), b.op('mul', b.bitcast(size, 'i32'), int(whole.cost))));
    b.set(left, b.op('min', size, b.op('sub', total, first)));
    let rest = first;
    for (const [axis, count] of counts().slice(0, -1).entries()) {
      const quotient = b.op('div', rest, count);
      b.set(ids[axis]!, b.op('sub', rest, b.op('mul', quotient, count)));
      rest = quotient;
    }
    b.set(ids.at(-1)!, rest);
  };

  const advance = () => {
    b.set(left, b.op('sub', b.get(left), uint(1)));
    let carry = uint(1);
    for (const [axis, count] of counts().entries()) {
      const next = b.op('add', b.get(ids[axis]!), carry);
      const wraps = axis < rank - 1 ? b.op('eq', next, count) : constant('bool', false);
      b.set(ids[axis]!, b.op('select', wraps, uint(0), next));
      carry = b.op('select', wraps, uint(1), uint(0));
    }
  };

  const groupIds: Value[] = [];
  const runGroup = () => {
    groupIds.push(...ids.map((id) => b.get(id)));
    // The `min` changes no value. It tells range analysis that a global id cannot wrap.
    const greatest = (axis: number) => uint(Math.floor(2 ** 31 / kernel.groupSize[axis]!) - 1);
    const signed = groupIds.map((id, axis) => b.bitcast(b.op('min', id, greatest(axis)), 'i32'));
    if (clearsShared && shared.length > 0) clearShared(b, kernel, shared);
    b.labelled('block', (end) => b.emitAll(asOneGroup(b, kernel.body, signed, end)));
    if (shared.length > 0) b.barrier();
  };

  const groupLoop = b.id();
  const body = b.collect(() =>
    b.labelled('loop', () => {
      claim();
      const pass = b.collect(() => {
        b.if(b.op('eq', b.get(left), uint(0)), () => b.break(groupLoop));
        runGroup();
        advance();
      });
      b.emit({ kind: 'loop', label: groupLoop, body: pass });
    }),
  );
  return { entry, isHolding, position: [left, ...ids], groupIds, body, groupLoop };
}
