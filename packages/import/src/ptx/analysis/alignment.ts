/** How many low bits of each register are always zero, so that a count of bytes can become a count of elements. */
import { isFloatType, isRegister, registersWritten, typesOf } from '../flow/program.ts';
import type { Instruction, Operand, Register } from '../syntax/tree.ts';

/** The widest access has 16 bytes. */
const MOST_ZEROS = 4;
/** Counts only fall, and compiled code settles in a few passes. */
const MOST_PASSES = 32;

export type ZerosOf = (operand: Operand) => number;

function zerosOfResult(instruction: Instruction, zerosOf: ZerosOf): number {
  const { opcode, modifiers, operands } = instruction;
  if (!isRegister(operands[0]) || typesOf(instruction).some(isFloatType)) return 0;
  if (modifiers.includes('hi') || modifiers.includes('sat')) return 0;
  const [a = 0, b = 0, c = 0] = operands.slice(1).map(zerosOf);
  const count = operands[2]?.kind === 'integer' ? Number(BigInt.asUintN(32, operands[2].value)) : undefined;
  switch (opcode) {
    case 'mov':
    case 'cvt':
    case 'cvta':
    case 'neg':
      return a;
    case 'add':
    case 'sub':
    case 'or':
    case 'xor':
    case 'selp':
    case 'min':
    case 'max':
      return Math.min(a, b);
    case 'and':
      return Math.max(a, b);
    case 'mul':
    case 'mul24':
      return a + b;
    case 'mad':
      return Math.min(a + b, c);
    case 'shl':
      return a + (count ?? 0);
    case 'shr':
      return count === undefined ? 0 : Math.max(a - count, 0);
    default:
      return 0;
  }
}

/** `instructions` are in forward order. */
export function findZeros(instructions: readonly Instruction[]): ZerosOf {
  const zeros = new Map<Register, number>();
  const exactly: ZerosOf = (operand) => {
    if (operand.kind === 'integer') {
      const low = BigInt.asUintN(64, operand.value);
      return low ? Math.log2(Number(low & -low)) : 64;
    }
    if (operand.kind === 'variable') return MOST_ZEROS;
    return isRegister(operand) ? (zeros.get(operand) ?? 64) : 0;
  };
  for (let pass = 0, changed = true; changed; pass++) {
    if (pass === MOST_PASSES) return () => 0;
    changed = false;
    for (const instruction of instructions) {
      const count = Math.min(zerosOfResult(instruction, exactly), 64);
      for (const register of registersWritten(instruction)) {
        if (count >= exactly(register)) continue;
        zeros.set(register, count);
        changed = true;
      }
    }
  }
  return (operand) => Math.min(exactly(operand), MOST_ZEROS);
}
