/** Lists a kernel's memory accesses, each with the variable that it plainly lies in. */
import { bitsOf, entryOf, isRegister, lanesOf, registersWritten, sourcesOf, typesOf } from '../flow/program.ts';
import { type Instruction, leavesIn, type Operand, type Register, type Variable } from '../syntax/tree.ts';

export interface Place {
  readonly variable: Variable;
  /** Undefined if it is computed. */
  readonly offset: number | undefined;
}

export interface Access {
  readonly instruction: Instruction;
  /** A register, a variable or a number. */
  readonly base: Operand;
  readonly place: Place | undefined;
  readonly type: string;
  /** What it loads into or stores from, for `ld` and `st`. */
  readonly lanes: readonly Operand[];
  readonly isWrite: boolean;
}

export interface Places {
  readonly accesses: readonly Access[];
  /** The variables whose address goes further than to loads and stores at fixed offsets. */
  readonly indexed: ReadonlySet<Variable>;
  /** Exact for a variable that is not `indexed`, and otherwise a good guess. */
  placeOf(operand: Operand): Place | undefined;
}

const ACCESSES = new Set(['ld', 'ldu', 'st', 'atom', 'red', 'cp']);
const COPIES = new Set(['mov', 'cvta', 'cvt']);

const moved = (place: Place | undefined, bytes: number | undefined): Place | undefined =>
  place && { ...place, offset: place.offset === undefined || bytes === undefined ? undefined : place.offset + bytes };

/** `instructions` are in forward order. */
export function findPlaces(instructions: readonly Instruction[]): Places {
  const writes = new Map<Register, number>();
  for (const register of instructions.flatMap(registersWritten)) writes.set(register, (writes.get(register) ?? 0) + 1);
  const places = new Map<Operand, Place>();
  /** Unoptimised code keeps addresses on the stack. */
  const spilled = new Map<Variable, Map<number | undefined, Place | undefined>>();
  const accesses: Access[] = [];
  const indexed = new Set<Variable>();

  const placeOf = (operand: Operand): Place | undefined => {
    if (operand.kind === 'variable') return { variable: operand, offset: 0 };
    return 'offset' in operand ? moved(placeOf(operand.items[0]), operand.offset) : places.get(operand);
  };
  const resultOf = ({ opcode, operands: [, a, b] }: Instruction): Place | undefined => {
    if (!a || a.kind === 'vector') return undefined;
    if (COPIES.has(opcode)) return placeOf(a);
    if (b && (opcode === 'add' || opcode === 'or')) {
      return moved(placeOf(a) ?? placeOf(b), b.kind === 'integer' ? Number(BigInt.asIntN(64, b.value)) : undefined);
    }
    const source = opcode === 'ld' ? placeOf(a) : undefined;
    return source?.offset === undefined ? undefined : spilled.get(source.variable)?.get(source.offset);
  };

  for (const instruction of instructions) {
    const { opcode, modifiers, operands } = instruction;
    const [target] = operands;
    const result = isRegister(target) ? resultOf(instruction) : undefined;
    if (result) places.set(target!, writes.get(target as Register) === 1 ? result : moved(result, undefined)!);

    const isLoad = opcode === 'ld' || opcode === 'ldu';
    for (const [i, address] of ACCESSES.has(opcode) ? operands.entries() : []) {
      if (address.kind !== 'address') continue;
      const data = isLoad ? target : opcode === 'st' ? operands[1] : undefined;
      const place = placeOf(address);
      const isWrite = isLoad
        ? modifiers.includes('volatile') || modifiers.includes('relaxed')
        : opcode !== 'cp' || i === 0;
      const type = typesOf(instruction)[0] ?? 'b32';
      accesses.push({ instruction, base: address.items[0], place, type, lanes: data ? lanesOf(data) : [], isWrite });
      if (place && data && !isLoad && bitsOf(type) >= 32) {
        entryOf(spilled, place.variable, () => new Map()).set(place.offset, placeOf(data));
      }
    }
  }

  for (const instruction of instructions) {
    const { opcode, operands } = instruction;
    const staysExact = opcode !== 'ld' && isRegister(operands[0]) && places.get(operands[0])?.offset !== undefined;
    for (const source of sourcesOf(instruction)) {
      if (staysExact || (source.kind === 'address' && opcode === 'ld' && placeOf(source)?.offset !== undefined))
        continue;
      for (const place of leavesIn(source).map(placeOf)) if (place) indexed.add(place.variable);
    }
  }
  return { accesses, indexed, placeOf };
}
