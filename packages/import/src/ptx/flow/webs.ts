/**
 * Gives each unrelated use of a register a register of its own. The analyses ignore the order of instructions, and
 * would otherwise confuse an offset with the pointer that later replaces it.
 */
import { mapLeaves, type Operand, type Register } from '../syntax/tree.ts';
import { type Block, entryOf, hasResult, isRegister, predecessorsIn } from './program.ts';

export function splitRegisters(blocks: readonly Block[]): void {
  /** For each register, its copy at the start of the blocks that it is live into, and at the end of those that write it. */
  const incoming = new Map<Register, Map<Block, Register>>();
  const outgoing = new Map<Block, Map<Register, Register>>();
  const copyAtStart = (register: Register, block: Block) =>
    entryOf(
      entryOf(incoming, register, () => new Map()),
      block,
      () => ({ ...register }),
    );

  for (const block of blocks) {
    const written = new Map<Register, Register>();
    const read = (leaf: Operand) => (isRegister(leaf) ? (written.get(leaf) ?? copyAtStart(leaf, block)) : leaf);
    const write = (leaf: Operand) => (isRegister(leaf) ? written.set(leaf, { ...leaf }).get(leaf)! : leaf);
    block.instructions = block.instructions.map((instruction) => {
      const results = hasResult(instruction) ? 1 : 0;
      const sources = instruction.operands.slice(results).map((operand) => mapLeaves(operand, read));
      const targets = instruction.operands.slice(0, results).map((operand) => mapLeaves(operand, write));
      return { ...instruction, operands: [...targets, ...sources] };
    });
    block.condition &&= mapLeaves(block.condition, read);
    outgoing.set(block, written);
  }

  const leaders = new Map<Operand, Operand>();
  const leaderOf = (copy: Operand): Operand => {
    let leader = copy;
    for (let next = leaders.get(leader); next; next = leaders.get(leader)) {
      leaders.set(leader, leaders.get(next) ?? next);
      leader = next;
    }
    return leader;
  };
  const join = (a: Operand, b: Operand) => leaderOf(a) !== leaderOf(b) && leaders.set(leaderOf(a), leaderOf(b));

  const writes = new Map<Register, Register[]>();
  for (const [register, copy] of [...outgoing.values()].flatMap((written) => [...written])) {
    entryOf(writes, register, () => []).push(copy);
  }
  const predecessors = predecessorsIn(blocks);
  for (const [register, copies] of incoming) {
    const [only, second] = writes.get(register) ?? [];
    // Most registers have one write, and need no search.
    for (const [block, copy] of copies) {
      if (!second) join(copy, only ?? register);
      else
        for (const before of predecessors.get(block)!)
          join(outgoing.get(before)!.get(register) ?? copyAtStart(register, before), copy);
    }
  }

  for (const block of blocks) {
    block.instructions = block.instructions.map((instruction) => ({
      ...instruction,
      operands: instruction.operands.map((operand) => mapLeaves(operand, leaderOf)),
    }));
    block.condition &&= mapLeaves(block.condition, leaderOf);
  }
}
