/**
 * Turns jumps into nested blocks and loops by walking the dominator tree (Ramsey, "Beyond Relooper", 2022). Unlike
 * there, what follows a loop is placed after it and not inside, so that threads meet again before its barriers.
 */
import type { Builder, Value } from '@lockstep-gpu/compiler';
import { pastLimit } from '../../shared/refusal.ts';
import { PTX_LIMITS } from '../limits.ts';
import { findLoops, type Loop } from './loops.ts';
import { type Block, inForwardOrder, newBlock, predecessorsIn } from './program.ts';

export interface Node {
  readonly block: Block;
  /** Its place in forward order. */
  readonly rank: number;
  readonly loop: Loop | undefined;
  readonly predecessors: Node[];
  readonly successors: Node[];
  dominator: Node | undefined;
  /** The nodes placed after its branch, and for a header those placed after its loop. Jumps to them are breaks. */
  readonly joins: Node[];
  readonly exits: Node[];
  /** The number of nodes that it dominates. */
  weight: number;
}

/** Skips blocks that only jump, gives each jump to a bare return its own, and joins straight runs. */
export function tidy(entry: Block): void {
  const destinations = new Map<Block, Block>();
  const destination = (start: Block): Block => {
    const path = new Set<Block>();
    let block = start;
    for (; block.instructions.length === 0 && block.successors.length === 1 && !path.has(block); ) {
      path.add(block);
      block = destinations.get(block) ?? block.successors[0]!;
    }
    for (const skipped of path) destinations.set(skipped, block);
    return block.instructions.length + block.successors.length === 0 ? newBlock(block.at) : block;
  };
  for (const block of inForwardOrder(entry)) {
    block.successors = [...new Set(block.successors.map(destination))];
    if (block.successors.length < 2) block.condition = undefined;
  }

  const blocks = inForwardOrder(entry);
  const predecessors = predecessorsIn(blocks);
  const absorbed = new Set<Block>();
  for (const block of blocks) {
    while (
      !absorbed.has(block) &&
      block.successors.length === 1 &&
      predecessors.get(block.successors[0]!)!.length === 1
    ) {
      const next = block.successors[0]!;
      for (const instruction of next.instructions) block.instructions.push(instruction);
      Object.assign(block, { successors: next.successors, condition: next.condition, at: next.at });
      absorbed.add(next);
    }
  }
  if (blocks.length - absorbed.size > PTX_LIMITS.blocks) {
    throw pastLimit('the number of basic blocks', PTX_LIMITS.blocks, entry.at);
  }
}

export function commonDominator(first: Node, second: Node): Node {
  let [a, b] = [first, second];
  while (a !== b) {
    if (a.rank > b.rank) a = a.dominator!;
    else b = b.dominator!;
  }
  return a;
}

/** The outermost loop that holds `from` but not `to`. */
export function loopLeft(from: Node, to: Node): Loop | undefined {
  let left: Loop | undefined;
  for (let [a, b] = [from.loop, to.loop]; a && a !== b; ) {
    if (b && b.depth > a.depth) b = b.parent;
    else [left, a] = [a, a.parent];
  }
  return left;
}

/** The nodes in forward order. */
export function structure(entry: Block): Map<Block, Node> {
  const loops = findLoops(entry);
  const nodes = new Map<Block, Node>();
  for (const [rank, block] of inForwardOrder(entry).entries()) {
    const links = { predecessors: [], successors: [], joins: [], exits: [], dominator: undefined };
    nodes.set(block, { block, rank, loop: loops.get(block), weight: 1, ...links });
  }
  for (const node of nodes.values()) {
    // Jumps back have yet to be linked, and in a reducible graph they change no dominator.
    if (node.rank > 0) {
      const dominator = node.predecessors.reduce(commonDominator);
      const left = loopLeft(dominator, node);
      node.dominator = dominator;
      if (left) nodes.get(left.header)!.exits.push(node);
      else if (node.predecessors.length > 1) dominator.joins.push(node);
    }
    for (const successor of node.block.successors.map((block) => nodes.get(block)!)) {
      node.successors.push(successor);
      successor.predecessors.push(node);
    }
  }
  for (const node of [...nodes.values()].reverse()) if (node.dominator) node.dominator.weight += node.weight;
  return nodes;
}

/** `emitCode` emits a node's instructions, and gives its condition if it has one. */
export function emitStructure(b: Builder, entry: Node, emitCode: (node: Node) => Value | undefined): void {
  /** The label to break for a jump to each node that is not simply emitted in place. */
  const labels = new Map<Node, number>();
  let depth = 0;

  /** Each step gives the node to go on with in the same body, so that only real nesting takes stack. */
  type Step = () => Node | undefined;
  const nested = (step: Step): void => {
    if (++depth > PTX_LIMITS.nesting) throw pastLimit('the depth of branches', PTX_LIMITS.nesting, b.at);
    for (let node = step(); node; ) node = place(node);
    depth--;
  };
  const leadingTo = (targets: readonly Node[], inner: Step, count = targets.length): Node | undefined => {
    const target = targets[count - 1];
    if (!target) return inner();
    b.labelled('block', (label) => {
      labels.set(target, label);
      nested(() => leadingTo(targets, inner, count - 1));
    });
    return target;
  };
  const jump = (target: Node): Node | undefined => {
    const label = labels.get(target);
    if (label === undefined) return target;
    b.break(label);
    return undefined;
  };

  const branch = (node: Node, condition: Value | undefined): Node | undefined => {
    const [taken, other] = node.successors;
    b.at = node.block.at;
    if (!taken) b.emit({ kind: 'return', values: [] });
    if (!taken || !other) return taken && jump(taken);
    // The lighter arm goes inside the `if`. A jump back goes last, where it needs no statement.
    const weight = (arm: Node) => (arm.rank <= node.rank ? 0.5 : labels.has(arm) ? 0 : arm.weight);
    const [inside, rest] = weight(taken) <= weight(other) ? [taken, other] : [other, taken];
    b.if(inside === taken ? condition! : b.op('not', condition!), () => nested(() => jump(inside)));
    return jump(rest);
  };
  const plain = (node: Node): Node | undefined => {
    const condition = emitCode(node);
    return leadingTo(node.joins, () => branch(node, condition));
  };
  const place = (node: Node): Node | undefined => {
    if (node.loop?.header !== node.block) return plain(node);
    const [first, ...later] = node.exits;
    return leadingTo(later, () => {
      b.labelled('loop', (label) => {
        if (first) labels.set(first, label);
        b.labelled('block', (again) => {
          labels.set(node, again);
          nested(() => plain(node));
        });
      });
      return first;
    });
  };
  nested(() => entry);
}
