/** Finds which parameters are pointers, and which memories each register may point into. */
import { Refusal } from '../../shared/refusal.ts';
import { entryOf, isRegister } from '../flow/program.ts';
import type { Instruction, Operand } from '../syntax/tree.ts';
import type { Access } from './places.ts';
import { type Flow, type Holder, spread, type ValueGraph } from './value-graph.ts';

const variablesIn = (graph: ValueGraph): Holder[] =>
  [...graph.holders].flatMap(([operand, holder]) => (operand.kind === 'variable' ? [holder] : []));

/**
 * Everything that serves as the base of an address, found by walking back from the accesses. `candidates` are the
 * parameters that are wide enough to be one, and `certain` those declared so.
 */
export function findBases(
  graph: ValueGraph,
  instructions: readonly Instruction[],
  accesses: readonly Access[],
  candidates: readonly Holder[],
  certain: readonly Holder[],
): Set<Holder> {
  const variables = variablesIn(graph);
  const loaded = [...graph.holders.values()].filter((holder) => holder.loadedBy);
  const isRoot = new Set(candidates);
  const possible = spread([...variables, ...candidates, ...loaded], new Set());
  const known = spread([...variables, ...certain], new Set());
  const bases = new Set(certain);
  const undecided: (readonly Holder[])[] = [];

  const walkBack = (start: Holder): void => {
    for (const pending = [start]; pending.length > 0; ) {
      const holder = pending.pop()!;
      if (bases.has(holder)) continue;
      bases.add(holder);
      if (isRoot.has(holder)) spread([holder], known);
      for (const { terms } of holder.inflows) {
        const options = terms.filter((term) => possible.has(term));
        if (options.length > 1) undecided.push(options);
        else pending.push(...options);
      }
    }
  };
  for (const { opcode, operands } of instructions)
    if (opcode === 'cvta' && operands[1]) walkBack(graph.holderOf(operands[1]));
  for (const { base } of accesses) walkBack(graph.holderOf(base));
  // Compilers put the base first.
  for (const options of undecided) walkBack(options.find((option) => known.has(option)) ?? options[0]!);
  return bases;
}

export interface Origins {
  /** The accesses that may reach the memory that a variable's address or a parameter's cell stands for. */
  accessesFrom(root: Holder): readonly Access[];
  /** Whether a register holds nothing but pointers and null. */
  isPointer(operand: Operand): boolean;
}

const POINTER_TABLE_FIX = 'Pass each array as a parameter of its own, or pass offsets into one array.';

export function findOrigins(
  graph: ValueGraph,
  accesses: readonly Access[],
  pointerParams: readonly Holder[],
  bases: ReadonlySet<Holder>,
): Origins {
  const roots = [...variablesIn(graph), ...pointerParams];
  const derived = spread(roots, new Set());
  const keepsAddress = ({ subtracted }: Flow) => !subtracted || !derived.has(subtracted);
  const pointing = spread(roots, new Set(), keepsAddress);
  const isAnyPointing = (holders: ReadonlySet<Holder>) => [...holders].some((holder) => pointing.has(holder));

  const storesPointers = isAnyPointing(graph.stored);
  const loaded = storesPointers ? undefined : [...bases].find((holder) => holder.loadedBy);
  if (loaded) {
    const cause = 'this loads a pointer that the host put in memory, which cannot be traced to a parameter';
    throw new Refusal(cause, loaded.loadedBy!.at, POINTER_TABLE_FIX);
  }
  const lost = accesses.find(({ base }) => !pointing.has(graph.holderOf(base)));
  if (lost && !storesPointers && !isAnyPointing(graph.obscured)) {
    const fix = 'If it comes from a parameter, give that a buffer type in `params`.';
    throw new Refusal('this address cannot be traced to a parameter or a variable', lost.instruction.at, fix);
  }

  const isUndefined = (holder: Holder) => holder.inflows.length === 0 && unassigned.has(holder);
  const unassigned = new Set([...graph.holders].flatMap(([operand, holder]) => (isRegister(operand) ? [holder] : [])));
  const isMixed = (flow: Flow) =>
    !(flow.terms.length === 1 && isUndefined(flow.terms[0]!)) &&
    (flow.isOpaque || !keepsAddress(flow) || flow.terms.filter((term) => pointing.has(term)).length !== 1);
  const mixed = spread(
    [...unassigned].filter((holder) => pointing.has(holder) && holder.inflows.some(isMixed)),
    new Set(),
  );

  const byBase = new Map<Holder, Access[]>();
  for (const access of accesses) entryOf(byBase, graph.holderOf(access.base), () => []).push(access);
  return {
    accessesFrom: (root) => [...spread([root], new Set(), keepsAddress)].flatMap((holder) => byBase.get(holder) ?? []),
    isPointer: (operand) => pointing.has(graph.holderOf(operand)) && !mixed.has(graph.holderOf(operand)),
  };
}
