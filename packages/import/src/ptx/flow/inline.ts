/** Cuts a kernel into blocks, with a fresh copy of the callee at each call. */
import { pastLimit, Refusal } from '../../shared/refusal.ts';
import { PTX_LIMITS } from '../limits.ts';
import { lookUp } from '../syntax/parse.ts';
import {
  type Instruction,
  type Label,
  mapLeaves,
  type Operand,
  type PtxFunction,
  type PtxModule,
  type Register,
  type Variable,
} from '../syntax/tree.ts';
import { type Block, branchByIndex, entryOf, made, newBlock, newRegister } from './program.ts';

/** Functions of the CUDA runtime that become instructions of the same name. */
const INTRINSICS = new Set(['vprintf', '__assertfail']);

type Copies = Map<Register | Variable, Operand>;

const isPrivate = (leaf: Operand): leaf is Register | Variable =>
  leaf.kind === 'register' || (leaf.kind === 'variable' && (leaf.space === 'local' || leaf.space === 'param'));

const copyOf = (operand: Operand, copies: Copies): Operand =>
  mapLeaves(operand, (leaf) => (isPrivate(leaf) ? entryOf(copies, leaf, () => ({ ...leaf })) : leaf));

/** Either side of a call may keep an argument in a register or in parameter space. */
function transfer(to: Operand, from: Operand, type: string, { at }: Instruction): Instruction {
  if (to.kind === 'variable') return made(`st.param.${type}`, at, { kind: 'address', items: [to], offset: 0 }, from);
  if (from.kind === 'variable' && from.space === 'param') {
    return made(`ld.param.${type}`, at, to, { kind: 'address', items: [from], offset: 0 });
  }
  return made(`mov.${type}`, at, to, from);
}

function labelOf(operand: Operand | undefined, { at }: Instruction): Label {
  const found = operand?.kind === 'name' && lookUp(operand.name, operand.scope);
  if (found && found.kind === 'label') return found;
  throw new Refusal(`${operand && 'name' in operand ? `\`${operand.name}\`` : 'the target'} is not a label here`, at);
}

const targetsOf = (branch: Instruction): readonly Label[] =>
  branch.opcode === 'bra'
    ? [labelOf(branch.operands[0], branch)]
    : (labelOf(branch.operands[1], branch).targets ?? []).map((name) => labelOf(name, branch));

function checkForm({ opcode, modifiers, operands, at }: Instruction, count: number): void {
  if (operands.length === count && modifiers.every((name) => name === 'uni' || name === 'idx')) return;
  throw new Refusal(`this is not a valid \`${opcode}\``, at);
}

class Inliner {
  readonly #module: PtxModule;
  readonly #active: PtxFunction[] = [];
  #instructions = 0;

  constructor(module: PtxModule) {
    this.#module = module;
  }

  /** Continues `start` with the function's body. Its returns go to `after`. */
  body(callee: PtxFunction, copies: Copies, start: Block, after: Block[]): void {
    const body = callee.body!;
    this.#active.push(callee);
    this.#instructions += body.length + 1;
    if (this.#instructions > PTX_LIMITS.instructions) {
      throw pastLimit('the number of instructions once calls are inlined', PTX_LIMITS.instructions, start.at);
    }
    const starts = new Map<number, Block>();
    const branches = new Map<Instruction, Block[]>();
    for (const branch of body.filter(({ opcode }) => opcode === 'bra' || opcode === 'brx')) {
      const targets = targetsOf(branch).map(({ position }) => entryOf(starts, position, () => newBlock(branch.at)));
      if (targets.length === 0) throw new Refusal('`brx` needs a `.branchtargets` table', branch.at);
      this.#instructions += targets.length - 1;
      if (this.#instructions > PTX_LIMITS.instructions) {
        throw pastLimit('the number of branch targets', PTX_LIMITS.instructions, branch.at);
      }
      branches.set(branch, targets);
    }

    let block = start;
    const enter = (next: Block | undefined) => {
      if (!next) return;
      block.successors = [next];
      block = next;
    };
    for (const [position, original] of body.entries()) {
      enter(starts.get(position));
      const { opcode, modifiers, guard, at } = original;
      const instruction = { opcode, modifiers, operands: original.operands.map((each) => copyOf(each, copies)), at };
      const skip = guard && newBlock(at);
      if (skip) {
        const taken = newBlock(at);
        Object.assign(block, { condition: copyOf(guard, copies), successors: [taken, skip], at });
        block = taken;
      }
      block = this.#append(block, instruction, branches.get(original), after);
      enter(skip);
    }
    enter(starts.get(body.length));
    block.successors = after;
    this.#active.pop();
  }

  /** Gives the block that the next instruction belongs to. */
  #append(block: Block, instruction: Instruction, targets: Block[] | undefined, after: Block[]): Block {
    const { opcode, operands, at } = instruction;
    if (opcode === 'call') return this.#call(block, instruction);
    if (targets) {
      checkForm(instruction, opcode === 'bra' ? 1 : 2);
      branchByIndex(block, operands[0]!, targets);
    } else if (opcode === 'ret' || opcode === 'exit') {
      checkForm(instruction, 0);
      block.successors = opcode === 'ret' ? after : [];
    } else {
      block.instructions.push(instruction);
      if (opcode !== 'trap') return block;
    }
    return newBlock(at);
  }

  #call(block: Block, call: Instruction): Block {
    const { operands, at } = call;
    const itemsOf = (operand: Operand | undefined) => (operand?.kind === 'list' ? operand.items : []);
    const results = itemsOf(operands[0]);
    const [target, list] = operands.slice(operands[0]?.kind === 'list' ? 1 : 0);
    const args = itemsOf(list);
    if (target?.kind !== 'name') {
      throw new Refusal('a call through a pointer is not supported', at, 'Call the function by its name.');
    }
    const callee = this.#module.functions.get(target.name);
    if (!callee || callee.isEntry || !(callee.body || INTRINSICS.has(callee.name))) {
      const fix = 'Compile its definition into the same PTX file, without `-rdc`.';
      throw new Refusal(`the function \`${target.name}\` is not defined in this module`, at, fix);
    }
    if (args.length !== callee.params.length || results.length !== callee.results.length) {
      throw new Refusal(`this call does not match the parameters of \`${callee.name}\``, at);
    }
    if (this.#active.includes(callee)) {
      throw new Refusal(`\`${callee.name}\` is recursive, which is not supported`, at, 'Write it as a loop.');
    }
    if (this.#active.length > PTX_LIMITS.nesting) throw pastLimit('the depth of calls', PTX_LIMITS.nesting, at);

    const copies: Copies = new Map();
    const after = newBlock(at);
    /** Undefined if the two share their storage. */
    const bind = (formal: Register | Variable, actual: Operand): Operand | undefined => {
      if (!callee.body) return entryOf(copies, formal, () => newRegister(formal.name, formal.type));
      if (formal.kind !== 'variable' || actual.kind !== 'variable') return copyOf(formal, copies);
      copies.set(formal, actual);
      return undefined;
    };
    for (const [i, formal] of callee.params.entries()) {
      const own = bind(formal, args[i]!);
      if (own) block.instructions.push(transfer(own, args[i]!, formal.type, call));
    }
    for (const [i, formal] of callee.results.entries()) {
      const own = bind(formal, results[i]!);
      if (own) after.instructions.push(transfer(results[i]!, own, formal.type, call));
    }
    if (callee.body) {
      block.at = at;
      this.body(callee, copies, block, [after]);
    } else {
      const own = [...callee.results, ...callee.params].map((formal) => copies.get(formal)!);
      block.instructions.push(made(callee.name, at, ...own));
      block.successors = callee.name === '__assertfail' ? [] : [after];
    }
    return after;
  }
}

/** The first block, to which nothing jumps. */
export function inlineEntry(module: PtxModule, entry: PtxFunction): Block {
  const start = newBlock(entry.at);
  new Inliner(module).body(entry, new Map(entry.params.map((param) => [param, param])), start, []);
  return start;
}
