/** A kernel as one graph of blocks, with no calls and no predicated instructions. */
import type { Span } from '@lockstep-gpu/compiler';
import { type Instruction, leavesIn, type Operand, type Register, TYPE_BITS } from '../syntax/tree.ts';

export interface Block {
  instructions: Instruction[];
  /** None ends the thread. Of two, the first is taken if `condition` holds. */
  successors: Block[];
  condition?: Operand | undefined;
  /** Of the branch. */
  at: Span;
}

export const newBlock = (at: Span, ...successors: Block[]): Block => ({ instructions: [], successors, at });
export const newRegister = (name: string, type: string): Register => ({ kind: 'register', name, type });
export const integer = (value: number): Operand => ({ kind: 'integer', value: BigInt(value) });

/** `made('mov.b32', at, d, a)` */
export function made(mnemonic: string, at: Span, ...operands: Operand[]): Instruction {
  const [opcode, ...modifiers] = mnemonic.split('.');
  return { opcode: opcode!, modifiers, operands, at };
}

/** Makes `block` go on to the target that `index` picks, or else to the last. */
export function branchByIndex(block: Block, index: Operand, targets: readonly Block[]): void {
  let current = block;
  for (const [i, target] of targets.slice(0, -1).entries()) {
    const next = newBlock(block.at);
    current.condition = newRegister('a case', 'pred');
    current.instructions.push(made('setp.eq.u32', block.at, current.condition, index, integer(i)));
    current.successors = [target, next];
    current = next;
  }
  current.successors = targets.slice(-1);
}

/** The flag that `add.cc` sets and `addc` reads. */
export const CARRY = newRegister('the carry flag', 'pred');
const CARRY_READERS = new Set(['addc', 'subc', 'madc']);
const WITHOUT_RESULT = new Set(['nanosleep', '__assertfail']);

export const typesOf = ({ modifiers }: Instruction): string[] => modifiers.filter((name) => TYPE_BITS.has(name));
export const isRegister = (operand: Operand | undefined): operand is Register => operand?.kind === 'register';
export const bitsOf = (type: string | undefined): number => TYPE_BITS.get(type ?? '') ?? 0;
export const isFloatType = (type: string): boolean => /^b?f/.test(type);
/** The elements of a vector, or the operand itself. */
export const lanesOf = (operand: Operand): readonly Operand[] =>
  operand.kind === 'vector' ? operand.items : [operand];

export function hasResult({ opcode, modifiers, operands }: Instruction): boolean {
  if (operands.length === 0) return false;
  if (opcode === 'bar' || opcode === 'barrier') return modifiers.includes('red');
  return operands[0]!.kind !== 'address' && !WITHOUT_RESULT.has(opcode);
}

export const sourcesOf = (instruction: Instruction): readonly Operand[] =>
  instruction.operands.slice(hasResult(instruction) ? 1 : 0);

export function registersWritten(instruction: Instruction): Register[] {
  const written = hasResult(instruction) ? leavesIn(instruction.operands[0]!).filter(isRegister) : [];
  return instruction.modifiers.includes('cc') ? [...written, CARRY] : written;
}

export function registersRead(instruction: Instruction): Register[] {
  const read = sourcesOf(instruction).flatMap(leavesIn).filter(isRegister);
  return CARRY_READERS.has(instruction.opcode) ? [...read, CARRY] : read;
}

/** The value for a key, which is made on first use. */
export function entryOf<K, V>(map: Map<K, V>, key: K, make: () => NoInfer<V>): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}

/** The blocks that `entry` reaches, each after all that lead to it other than around a loop. */
export function inForwardOrder(entry: Block): Block[] {
  const finished: Block[] = [];
  const visits = new Map([[entry, 0]]);
  for (const path = [entry]; path.length > 0; ) {
    const block = path.at(-1)!;
    const next = block.successors[visits.get(block)!];
    visits.set(block, visits.get(block)! + 1);
    if (!next) finished.push(path.pop()!);
    else if (!visits.has(next)) {
      visits.set(next, 0);
      path.push(next);
    }
  }
  return finished.reverse();
}

export function predecessorsIn(blocks: readonly Block[]): Map<Block, Block[]> {
  const predecessors = new Map(blocks.map((block): [Block, Block[]] => [block, []]));
  for (const block of blocks) for (const successor of block.successors) predecessors.get(successor)!.push(block);
  return predecessors;
}
