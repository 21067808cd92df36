/** Mark and sweep: a statement stays only if an effect depends on it, so cycles of dead variables go too. */
import type { Body, IrFunction, IrKernel, Statement } from '../ir/types.ts';
import { bodiesOf, isAccess, mapBodies, operandsOf, resultsOf } from '../ir/walk.ts';

interface Node {
  readonly statement: Statement;
  readonly parent: Node | undefined;
  live: boolean;
  /** The position of the first node that is not nested in this one. */
  end: number;
}

/** What the live statements seen so far refer to. */
interface Usage {
  readonly memories: Set<number>;
  readonly callees: Set<string>;
}

/** The ids of the registers, variable, label or local memory on whose behalf the statement runs. */
function servedIds(statement: Statement): readonly number[] {
  switch (statement.kind) {
    case 'declare':
    case 'set':
      return [statement.variable.id];
    case 'break':
      return [statement.label];
    case 'store':
      return [statement.address.memory];
    default:
      return resultsOf(statement).map((result) => result.id);
  }
}

function isRoot(statement: Statement, localMemories: ReadonlySet<number>): boolean {
  switch (statement.kind) {
    case 'store':
      return !localMemories.has(statement.address.memory);
    case 'atomic':
    case 'barrier':
    case 'copy':
    case 'commitCopies':
    case 'waitCopies':
    case 'tileProduct':
    case 'check':
    case 'log':
    case 'return':
    case 'loop': // It may never end.
      return true;
    default:
      return false;
  }
}

function sweepBody(body: Body, localMemories: ReadonlySet<number>, usage: Usage): Body {
  const nodes: Node[] = [];
  const servers = new Map<number, Node[]>();
  const pending: Node[] = [];
  const mark = (node: Node | undefined) => {
    if (!node || node.live) return;
    node.live = true;
    pending.push(node);
  };
  const need = (id: number) => {
    const list = servers.get(id);
    if (!list) return;
    servers.delete(id);
    for (const node of list) mark(node);
  };

  const index = (statements: Body, parent: Node | undefined) => {
    for (const statement of statements) {
      const node: Node = { statement, parent, live: false, end: 0 };
      nodes.push(node);
      if (isRoot(statement, localMemories)) mark(node);
      else for (const id of servedIds(statement)) servers.get(id)?.push(node) ?? servers.set(id, [node]);
      for (const nested of bodiesOf(statement)) index(nested, node);
      node.end = nodes.length;
    }
  };
  index(body, undefined);

  for (let node = pending.pop(); node; node = pending.pop()) {
    const { statement } = node;
    mark(node.parent);
    for (const operand of operandsOf(statement)) if (operand.kind === 'register') need(operand.id);
    if (statement.kind === 'get') need(statement.variable.id);
    else if (statement.kind === 'block' || statement.kind === 'loop') need(statement.label);
    else if (statement.kind === 'call') usage.callees.add(statement.callee);
    else if (statement.kind === 'tileProduct') usage.memories.add(statement.sums);
    else if (statement.kind === 'copy') usage.memories.add(statement.target.memory);
    else if (statement.kind === 'matrixLoad') usage.memories.add(statement.source.memory);
    else if (isAccess(statement)) {
      usage.memories.add(statement.address.memory);
      need(statement.address.memory);
    }
  }
  if (nodes.every((node) => node.live)) return body;

  let position = 0;
  const sweep = (statements: Body): Body => {
    const kept: Statement[] = [];
    for (const statement of statements) {
      const node = nodes[position++]!;
      if (node.live) kept.push(mapBodies(statement, sweep));
      position = node.end;
    }
    return kept;
  };
  return sweep(body);
}

/** Drops the statements, functions and non-buffer memories that no effect depends on. Loops and barriers stay. */
export function eliminateDeadCode(kernel: IrKernel): IrKernel {
  const localMemories = new Set(kernel.memories.filter(({ space }) => space === 'local').map(({ id }) => id));
  const usage: Usage = { memories: new Set(), callees: new Set() };
  const body = sweepBody(kernel.body, localMemories, usage);
  const functions: IrFunction[] = [];
  for (const callee of [...kernel.functions].reverse()) {
    if (usage.callees.has(callee.name))
      functions.push({ ...callee, body: sweepBody(callee.body, localMemories, usage) });
  }
  const memories = kernel.memories.filter(({ id, space }) => space === 'buffer' || usage.memories.has(id));
  return { ...kernel, body, functions: functions.reverse(), memories };
}
