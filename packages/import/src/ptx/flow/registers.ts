/** Decides which registers need an IR variable, and where to declare each. */
import { type Instruction, leavesIn, type Register } from '../syntax/tree.ts';
import { type Block, entryOf, isRegister, registersRead, registersWritten, typesOf } from './program.ts';
import { commonDominator, loopLeft, type Node } from './structure.ts';

interface Life {
  readonly writers: Set<Node>;
  /** The nodes that read it before they write it. */
  readonly readers: Set<Node>;
  isWrittenAsFloat: boolean;
  isWrittenAsInteger: boolean;
}

export interface Declaration {
  readonly register: Register;
  /** Whether it only ever holds floats, though it may be declared as bits. */
  readonly isFloat: boolean;
}

const isCopy = ({ opcode }: Instruction) => opcode === 'mov' || opcode === 'add';

/** Unoptimised code copies and offsets many values that it never uses. */
export function registersUsed(instructions: readonly Instruction[]): Set<Register> {
  const used = new Set(instructions.filter((each) => !isCopy(each)).flatMap(registersRead));
  const copies = new Map<Register, Instruction[]>();
  for (const copy of instructions.filter(isCopy)) {
    for (const register of registersWritten(copy)) entryOf(copies, register, () => []).push(copy);
  }
  for (const register of used)
    for (const source of copies.get(register)?.flatMap(registersRead) ?? []) used.add(source);
  return used;
}

function livesIn(nodes: Iterable<Node>): Map<Register, Life> {
  const lives = new Map<Register, Life>();
  const lifeOf = (register: Register) =>
    entryOf(lives, register, () => ({
      writers: new Set<Node>(),
      readers: new Set<Node>(),
      isWrittenAsFloat: false,
      isWrittenAsInteger: false,
    }));
  for (const node of nodes) {
    const read = (registers: Register[]) => {
      for (const life of registers.map(lifeOf)) if (!life.writers.has(node)) life.readers.add(node);
    };
    for (const instruction of node.block.instructions) {
      read(registersRead(instruction));
      const isFloat = /^f(32|64)$/.test(typesOf(instruction)[0] ?? '');
      for (const life of registersWritten(instruction).map(lifeOf)) {
        life.writers.add(node);
        life.isWrittenAsFloat ||= isFloat;
        life.isWrittenAsInteger ||= !isFloat;
      }
    }
    if (node.block.condition) read(leavesIn(node.block.condition).filter(isRegister));
  }
  return lives;
}

function isLiveAt(home: Node, { readers, writers }: Life): boolean {
  const live = new Set(readers);
  for (const node of live) {
    if (node === home) return true;
    for (const before of node.predecessors) if (!writers.has(before)) live.add(before);
  }
  return false;
}

/**
 * The declarations at the start of each node. Any other register is read only where its latest write is in sight: in
 * the same node, or under the one node that writes it.
 */
export function placeVariables(nodes: ReadonlyMap<Block, Node>): Map<Node, Declaration[]> {
  const declarations = new Map<Node, Declaration[]>();
  for (const [register, life] of livesIn(nodes.values())) {
    const { writers, readers } = life;
    if (readers.size === 0 || writers.size === 0) continue;
    const users = [...writers, ...readers];
    let home = users.reduce(commonDominator);
    for (let i = 0; i < users.length; i++) {
      const left = loopLeft(home, users[i]!);
      if (!left) continue;
      home = nodes.get(left.header)!.dominator!;
      i = -1;
    }
    if (writers.size === 1 && writers.has(home) && !readers.has(home)) continue;
    // A declaration resets its variable, so it must be outside every loop that carries the value.
    if (home.loop && isLiveAt(home, life)) while (home.loop) home = nodes.get(home.loop.header)!.dominator!;
    const isFloat = /^f(32|64)$/.test(register.type) || (life.isWrittenAsFloat && !life.isWrittenAsInteger);
    entryOf(declarations, home, () => []).push({ register, isFloat });
  }
  return declarations;
}
