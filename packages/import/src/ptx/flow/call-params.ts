/** Moves the arguments of inlined calls into registers, so that pointers can be traced through them. */
import { type Instruction, leavesIn, type Register, type Variable } from '../syntax/tree.ts';
import { type Block, bitsOf, entryOf, lanesOf, made, newRegister, typesOf } from './program.ts';

function directAccess(instruction: Instruction) {
  const { opcode, operands } = instruction;
  const [address, data] = opcode === 'st' ? operands : opcode === 'ld' ? [operands[1], operands[0]] : [];
  const [type] = typesOf(instruction);
  if (address?.kind !== 'address' || !data || !type || operands.length !== 2) return undefined;
  const [variable] = address.items;
  if (variable.kind !== 'variable' || variable.space !== 'param') return undefined;
  const size = bitsOf(type) / 8;
  const lanes = lanesOf(data).map((operand, lane) => ({ operand, offset: address.offset + lane * size }));
  return { variable, type, size, lanes };
}

/** A parameter whose address is taken, or that is read in other pieces than it was written in, stays in memory. */
export function passInRegisters(blocks: readonly Block[], kernelParams: readonly Variable[]): void {
  const inMemory = new Set(kernelParams);
  /** For each parameter, the size of the piece at each offset. */
  const layouts = new Map<Variable, Map<number, number>>();
  for (const instruction of blocks.flatMap((block) => block.instructions)) {
    const access = directAccess(instruction);
    for (const { offset } of access?.lanes ?? []) {
      const layout = entryOf(layouts, access!.variable, () => new Map());
      layout.set(offset, Math.max(layout.get(offset) ?? 0, access!.size));
    }
    const others = access ? access.lanes.map(({ operand }) => operand) : instruction.operands;
    for (const operand of others.flatMap(leavesIn)) if (operand.kind === 'variable') inMemory.add(operand);
  }

  const registers = new Map<Variable, Map<number, Register>>();
  for (const [variable, layout] of layouts) {
    const pieces = [...layout].sort(([a], [b]) => a - b);
    const overlap = pieces.some(([offset, size], i) => offset + size > (pieces[i + 1]?.[0] ?? variable.bytes));
    if (overlap || inMemory.has(variable)) continue;
    registers.set(variable, new Map(pieces.map(([at, size]) => [at, newRegister(variable.name, `b${8 * size}`)])));
  }

  for (const block of blocks) {
    block.instructions = block.instructions.flatMap((instruction) => {
      const access = directAccess(instruction);
      const pieces = access && registers.get(access.variable);
      if (!pieces) return instruction;
      return access.lanes.flatMap(({ operand, offset }) => {
        if (operand.kind === 'name' && operand.name === '_') return [];
        const operands = [pieces.get(offset)!, operand];
        return made(
          `mov.${access.type}`,
          instruction.at,
          ...(instruction.opcode === 'st' ? operands : operands.reverse()),
        );
      });
    });
  }
}
