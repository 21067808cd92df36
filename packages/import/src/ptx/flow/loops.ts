/** Finds the loops, and gives a single header to each that can be entered in several places. */
import { pastLimit } from '../../shared/refusal.ts';
import { PTX_LIMITS } from '../limits.ts';
import {
  type Block,
  branchByIndex,
  inForwardOrder,
  integer,
  made,
  newBlock,
  newRegister,
  predecessorsIn,
} from './program.ts';

export interface Loop {
  readonly header: Block;
  readonly parent: Loop | undefined;
  readonly depth: number;
}

/** The strongly connected parts of a region, by Kosaraju's method. `region` is in forward order, and so is each part. */
function cyclesIn(region: readonly Block[], predecessors: ReadonlyMap<Block, readonly Block[]>): Set<Block>[] {
  const waiting = new Set(region);
  const cycles: Set<Block>[] = [];
  for (const first of region) {
    if (!waiting.delete(first)) continue;
    const part = new Set([first]);
    for (const block of part)
      for (const before of predecessors.get(block)!) if (waiting.delete(before)) part.add(before);
    if (part.size > 1 || first.successors.includes(first)) cycles.push(part);
  }
  return cycles;
}

/** A depth-first order of the region alone, which the order of the whole graph need not be. */
function orderWithin(region: ReadonlySet<Block>): Block[] {
  const finished: Block[] = [];
  const unseen = new Set(region);
  for (const root of region) {
    for (const path = unseen.delete(root) ? [root] : []; path.length > 0; ) {
      const next = path.at(-1)!.successors.find((successor) => unseen.delete(successor));
      if (next) path.push(next);
      else finished.push(path.pop()!);
    }
  }
  return finished.reverse();
}

/** Every jump to one of the entries now notes which it meant, and goes to a new header that dispatches on that. */
function addDispatcher(
  cycle: Set<Block>,
  entries: Block[],
  predecessors: Map<Block, Block[]>,
  region: Set<Block>[],
): Block {
  const { at } = entries[0]!;
  const choice = newRegister('the way into a loop', 'b32');
  const header = newBlock(at);
  const stubs: Block[] = [];
  for (const [i, entry] of entries.entries()) {
    for (const source of new Set(predecessors.get(entry))) {
      const stub = newBlock(at, header);
      stub.instructions.push(made('mov.u32', at, choice, integer(i)));
      source.successors = source.successors.map((successor) => (successor === entry ? stub : successor));
      predecessors.set(stub, [source]);
      for (const members of [...region, cycle]) if (members.has(source)) members.add(stub);
      stubs.push(stub);
    }
    predecessors.set(entry, []);
  }
  branchByIndex(header, choice, entries);
  predecessors.set(header, stubs);
  for (let test = header, i = 0; i < entries.length; test = test.successors[1]!, i++) {
    for (const members of [...region, cycle]) members.add(test);
    for (const successor of test.successors) predecessors.set(successor, [test]);
  }
  return header;
}

/** The innermost loop of each block that is in one. */
export function findLoops(entry: Block): Map<Block, Loop> {
  const blocks = inForwardOrder(entry);
  const predecessors = predecessorsIn(blocks);
  const loops = new Map<Block, Loop>();

  /** `enclosing` holds the members of each loop around the region, which new blocks must join. */
  const search = (region: ReadonlySet<Block>, parent: Loop | undefined, enclosing: Set<Block>[]): void => {
    for (const cycle of cyclesIn(orderWithin(region), predecessors)) {
      const entries = [...cycle].filter((block) => predecessors.get(block)!.some((before) => !cycle.has(before)));
      const header = entries.length > 1 ? addDispatcher(cycle, entries, predecessors, enclosing) : entries[0]!;
      const loop = { header, parent, depth: (parent?.depth ?? 0) + 1 };
      if (loop.depth > PTX_LIMITS.nesting) throw pastLimit('the depth of loops', PTX_LIMITS.nesting, header.at);
      search(new Set([...cycle].filter((block) => block !== header)), loop, [...enclosing, cycle]);
      for (const block of cycle) if (!loops.has(block)) loops.set(block, loop);
    }
  };
  search(new Set(blocks), undefined, []);
  return loops;
}
