/** How addresses may travel between registers and through memory. It ignores the order of instructions. */
import { bitsOf, entryOf, isFloatType, isRegister, registersWritten, sourcesOf, typesOf } from '../flow/program.ts';
import { type Instruction, leavesIn, type Operand, type Variable } from '../syntax/tree.ts';
import type { Access, Place } from './places.ts';

/** One assignment, of which at most one of the `terms` is an address. */
export interface Flow {
  readonly to: Holder;
  readonly terms: readonly Holder[];
  /** If this is an address, the result is a distance and not an address. */
  readonly subtracted?: Holder | undefined;
  /** The result is a plain number even if a term is an address. */
  readonly isOpaque?: boolean;
}

/** A register, a variable's address, or a cell of memory. */
export class Holder {
  readonly inflows: Flow[] = [];
  readonly outflows: Flow[] = [];
  /** The load that fills it from somewhere other than the thread's own memory. */
  loadedBy: Instruction | undefined;
}

/** The cells of one variable, or of all other memory. */
interface Cells {
  readonly at: Map<number, Holder>;
  /** What is stored at computed offsets, and what may be loaded from them. */
  readonly storedAnywhere: Holder;
  readonly any: Holder;
}

const isSmall = (mask: Operand | undefined) => mask?.kind === 'integer' && BigInt.asIntN(32, mask.value) >= 0n;

export class ValueGraph {
  readonly holders = new Map<Operand, Holder>();
  /** Those that are stored, or used in arithmetic that the graph does not follow. */
  readonly stored = new Set<Holder>();
  readonly obscured = new Set<Holder>();
  readonly #cells = new Map<Variable | undefined, Cells>();

  constructor(instructions: readonly Instruction[], accesses: readonly Access[], addressBits: number) {
    for (const instruction of instructions) this.#follow(instruction);
    for (const { instruction, place, type, lanes } of accesses) {
      const size = bitsOf(type) / 8;
      const isOwn = place?.variable.space === 'local' || place?.variable.space === 'param';
      if (isFloatType(type) || bitsOf(type) < (isOwn ? 32 : addressBits)) continue;
      for (const [lane, operand] of lanes.entries()) {
        const holder = this.holderOf(operand);
        const { storedAnywhere, any } = this.#cellsOf(isOwn ? place.variable : undefined);
        const cell = isOwn && place.offset !== undefined && this.cellAt(place.variable, place.offset + lane * size);
        if (instruction.opcode === 'st') {
          this.stored.add(holder);
          this.#link({ to: cell || storedAnywhere, terms: [holder] });
        } else {
          if (!isOwn) holder.loadedBy = instruction;
          this.#link({ to: holder, terms: [cell || any], isOpaque: place?.variable.space !== 'param' });
        }
      }
    }
  }

  holderOf(operand: Operand): Holder {
    return entryOf(this.holders, operand.kind === 'sum' ? operand.items[0] : operand, () => new Holder());
  }

  cellAt(variable: Place['variable'], offset: number): Holder {
    const { at, storedAnywhere, any } = this.#cellsOf(variable);
    return entryOf(at, offset, () => {
      const cell = new Holder();
      this.#link({ to: cell, terms: [storedAnywhere], isOpaque: true });
      this.#link({ to: any, terms: [cell], isOpaque: true });
      return cell;
    });
  }

  #cellsOf(variable: Variable | undefined): Cells {
    return entryOf(this.#cells, variable, () => {
      const cells = { at: new Map(), storedAnywhere: new Holder(), any: new Holder() };
      this.#link({ to: cells.any, terms: [cells.storedAnywhere], isOpaque: true });
      return cells;
    });
  }

  #link(flow: Flow): void {
    flow.to.inflows.push(flow);
    for (const term of flow.terms) term.outflows.push(flow);
  }

  /** For each way that the result may get its value, the operands that may be its address. */
  #addressTerms(instruction: Instruction): (Operand | undefined)[][] | undefined {
    const { opcode, operands } = instruction;
    const [result, a, b, c] = operands;
    if (!isRegister(result) || a?.kind === 'vector') return undefined;
    if (typesOf(instruction).some((type) => isFloatType(type) || bitsOf(type) < 32)) return undefined;
    if (opcode === 'mov' || opcode === 'cvt' || opcode === 'cvta' || opcode === 'sub') return [[a]];
    if (opcode === 'add' || opcode === 'or' || opcode === 'xor' || (opcode === 'and' && !isSmall(b))) return [[a, b]];
    if (opcode === 'selp' || opcode === 'min' || opcode === 'max') return [[a], [b]];
    return opcode === 'mad' ? [[c]] : undefined;
  }

  #follow(instruction: Instruction): void {
    const { opcode, operands } = instruction;
    const ways = this.#addressTerms(instruction);
    const subtracted = opcode === 'sub' && operands[2] ? this.holderOf(operands[2]) : undefined;
    for (const way of ways ?? []) {
      const [only] = way;
      if (way.length === 1 && only?.kind === 'integer' && only.value === 0n && !subtracted && opcode !== 'mad')
        continue;
      const terms = way.flatMap((operand) => (operand ? [this.holderOf(operand)] : []));
      this.#link({
        to: this.holderOf(operands[0]!),
        terms,
        subtracted,
        isOpaque: opcode === 'min' || opcode === 'max',
      });
    }
    if (subtracted) this.obscured.add(subtracted);
    if (ways || (opcode === 'ld' && instruction.modifiers.includes('param'))) return;
    for (const register of registersWritten(instruction)) this.#link({ to: this.holderOf(register), terms: [] });
    if (opcode === 'setp' || opcode === 'and') return;
    for (const source of sourcesOf(instruction)) {
      if (source.kind !== 'address') for (const leaf of leavesIn(source)) this.obscured.add(this.holderOf(leaf));
    }
  }
}

/** Adds to `reached` all that the roots flow into. */
export function spread(roots: Iterable<Holder>, reached: Set<Holder>, passes?: (flow: Flow) => boolean): Set<Holder> {
  const pending = [...roots].filter((root) => !reached.has(root));
  for (const root of pending) reached.add(root);
  for (const holder of pending) {
    for (const flow of holder.outflows) {
      if (reached.has(flow.to) || passes?.(flow) === false) continue;
      reached.add(flow.to);
      pending.push(flow.to);
    }
  }
  return reached;
}
