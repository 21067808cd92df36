/** What each value, and each point of control flow, of a kernel's body depends on. */
import type { Body, If, IrKernel, Labelled, Statement, Value } from '../ir/types.ts';
import { bodiesOf, isCollective, operandsOf, resultsOf } from '../ir/walk.ts';

/** A statement's results, an `if`'s condition, an exit, or (with no statement) a place where several of those meet. */
export interface Dependence {
  readonly statement?: Statement;
  readonly inputs: Dependence[];
  readonly users: Dependence[];
}

export interface DependenceGraph {
  /** Each statement that the whole group must reach, with what decides which threads do. */
  readonly collectives: readonly { readonly statement: Statement; readonly control: Dependence }[];
  /** By label: what decides which threads start an iteration. */
  readonly loops: ReadonlyMap<number, Dependence>;
  /** By register. */
  readonly values: ReadonlyMap<number, Dependence>;
}

/** An open `if`, `block` or `loop`. */
interface Frame {
  readonly label: number | undefined;
  /** Control after it: every thread that entered, less those that jump past its end. */
  readonly after: Dependence;
  /** The variables that it assigns, as they are after it. */
  readonly merged: ReadonlyMap<number, Dependence>;
  /** How much of the log of assignments `merged` has seen. */
  seen?: number;
}

function link(user: Dependence, input: Dependence | undefined): void {
  if (!input) return;
  user.inputs.push(input);
  input.users.push(user);
}

function node(inputs: readonly (Dependence | undefined)[], statement?: Statement): Dependence {
  const created: Dependence = { statement, inputs: [], users: [] };
  for (const input of inputs) link(created, input);
  return created;
}

/** Records, for each statement with nested blocks, the outer variables that it assigns. */
function findAssigned(body: Body, found: Map<Statement, Set<number>>, into = new Set<number>()): Set<number> {
  for (const s of body) {
    if (s.kind === 'set') into.add(s.variable.id);
    if (bodiesOf(s).length === 0) continue;
    const own = new Set<number>();
    for (const nested of bodiesOf(s)) findAssigned(nested, found, own);
    found.set(s, own);
    for (const id of own) into.add(id);
  }
  for (const s of body) if (s.kind === 'declare') into.delete(s.variable.id);
  return into;
}

export function findDependences(kernel: IrKernel): DependenceGraph {
  const collectives: { statement: Statement; control: Dependence }[] = [];
  const loops = new Map<number, Dependence>();
  const values = new Map<number, Dependence>();
  const variables = new Map<number, Dependence>();
  const assignments: number[] = [];
  const frames: Frame[] = [];
  const assignedIn = new Map<Statement, Set<number>>();
  findAssigned(kernel.body, assignedIn);

  const of = (value: Value) => (value.kind === 'register' ? values.get(value.id) : undefined);

  function assign(id: number, value: Dependence): void {
    variables.set(id, value);
    assignments.push(id);
  }

  function arriveAfter(frame: Frame): void {
    for (const id of frame.seen === undefined ? frame.merged.keys() : assignments.slice(frame.seen)) {
      const merged = frame.merged.get(id);
      if (merged) link(merged, variables.get(id));
    }
    frame.seen = assignments.length;
  }

  function walkNested(s: If | Labelled, control: Dependence): Dependence | undefined {
    const assigned = [...assignedIn.get(s)!];
    const merged = new Map(assigned.map((id) => [id, node([])]));
    const frame: Frame = { label: s.kind === 'if' ? undefined : s.label, after: node([control]), merged };
    const before = assigned.map((id) => [id, variables.get(id)!] as const);
    frames.push(frame);
    if (s.kind === 'loop') {
      const start = node([control]);
      const carried = before.map(([id, value]) => [id, node([value])] as const);
      loops.set(s.label, start);
      for (const [id, value] of carried) assign(id, value);
      const end = walk(s.body, start);
      link(start, end);
      if (end) for (const [id, value] of carried) link(value, variables.get(id));
    } else {
      const inside = s.kind === 'if' ? node([node([of(s.condition)], s), control]) : control;
      for (const body of bodiesOf(s)) {
        for (const [id, value] of before) assign(id, value);
        if (walk(body, inside)) arriveAfter(frame);
      }
    }
    frames.pop();
    for (const [id, value] of merged) assign(id, value);
    return frame.seen === undefined ? undefined : frame.after;
  }

  /** Returns the control at the block's end, or undefined if no thread gets there. */
  function walk(body: Body, entry: Dependence): Dependence | undefined {
    let control = entry;
    for (const s of body) {
      // The whole group must also agree on which tile it computes.
      if (s.kind === 'tileProduct') collectives.push({ statement: s, control: node([control, ...s.args.map(of)]) });
      else if (isCollective(s) || (s.kind === 'load' && s.uniform)) collectives.push({ statement: s, control });
      if (s.kind === 'if' || s.kind === 'block' || s.kind === 'loop') {
        const after = walkNested(s, control);
        if (!after) return undefined;
        control = after;
      } else if (s.kind === 'break' || s.kind === 'return') {
        const exit = node([control], s);
        const target = s.kind === 'break' ? frames.findLastIndex((frame) => frame.label === s.label) : -1;
        for (const frame of frames.slice(target + 1)) link(frame.after, exit);
        if (target >= 0) arriveAfter(frames[target]!);
        return undefined;
      } else if (s.kind === 'declare' || s.kind === 'set') assign(s.variable.id, node([of(s.value), control]));
      else if (s.kind === 'get') values.set(s.result.id, node([variables.get(s.variable.id)], s));
      else {
        // A broadcast gives every thread one value, whatever went in.
        const computed = node(s.kind === 'broadcast' ? [] : operandsOf(s).map(of), s);
        for (const result of resultsOf(s)) values.set(result.id, computed);
      }
    }
    return control;
  }

  walk(kernel.body, node([]));
  return { collectives, loops, values };
}

/** The roots and all that they reach, nearest first, each with the node that it was reached from. */
export function reach(
  roots: readonly Dependence[],
  along: 'inputs' | 'users',
): Map<Dependence, Dependence | undefined> {
  const reached = new Map<Dependence, Dependence | undefined>(roots.map((root) => [root, undefined]));
  for (const from of reached.keys()) for (const next of from[along]) if (!reached.has(next)) reached.set(next, from);
  return reached;
}

/** All that decides which threads reach a collective, and so must be the same for the whole group. */
export const neededUniform = ({ collectives }: DependenceGraph): Map<Dependence, Dependence | undefined> =>
  reach(
    collectives.map(({ control }) => control),
    'inputs',
  );
