/** One instruction being lifted. Every modifier and operand must be taken, so that none is ignored by accident. */
import type { Value } from '@lockstep-gpu/compiler';
import type { TracingBuilder } from '../../shared/builder.ts';
import type { Refusal } from '../../shared/refusal.ts';
import type { Instruction, Operand } from '../syntax/tree.ts';
import type { Machine } from './machine.ts';
import { type Held, withConstant } from './types.ts';

export type Lift = (site: Site) => void;
export type Lifts = Readonly<Record<string, Lift>>;

export class Site {
  readonly m: Machine;
  readonly b: TracingBuilder;
  /** An operation on a value and a number. */
  readonly k: ReturnType<typeof withConstant>;
  readonly opcode: string;
  readonly #instruction: Instruction;
  readonly #modifiers: string[];
  #operandsTaken = 0;

  constructor(machine: Machine, instruction: Instruction) {
    this.m = machine;
    this.b = machine.b;
    this.k = withConstant(machine.b);
    this.opcode = instruction.opcode;
    this.#instruction = instruction;
    this.#modifiers = [...instruction.modifiers];
  }

  get operandCount(): number {
    return this.#instruction.operands.length;
  }

  unsupported(why?: string, fix?: string): Refusal {
    const mnemonic = [this.opcode, ...this.#instruction.modifiers].join('.');
    return this.m.refusal(`\`${mnemonic}\` is not supported${why ? `: ${why}` : ''}`, fix);
  }

  has(modifier: string): boolean {
    return this.#modifiers.includes(modifier);
  }

  /** Takes the first modifier that is one of these. */
  option<T extends string>(...choices: readonly T[]): T | undefined {
    const index = this.#modifiers.findIndex((modifier) => choices.includes(modifier as T));
    return index < 0 ? undefined : (this.#modifiers.splice(index, 1)[0] as T);
  }

  required<T extends string>(...choices: readonly T[]): T {
    const choice = this.option(...choices);
    if (choice) return choice;
    throw this.unsupported(`it needs one of ${choices.map((each) => `.${each}`).join(', ')}`);
  }

  /** Takes every modifier that matches. */
  drop(pattern: RegExp): void {
    while (this.option(...this.#modifiers.filter((modifier) => pattern.test(modifier))));
  }

  operand(index: number): Operand {
    const operand = this.#instruction.operands[index];
    if (!operand) throw this.m.refusal(`\`${this.opcode}\` has too few operands`);
    this.#operandsTaken = Math.max(this.#operandsTaken, index + 1);
    return operand;
  }

  read(index: number, type: string): Value {
    return this.m.read(this.operand(index), type);
  }

  hold(index: number, type: string): Held {
    return this.m.hold(this.operand(index), type);
  }

  write(result: Held, type: string): void {
    this.m.write(this.operand(0), result, type);
  }

  /** For a destination `d` or `d|p`. */
  writePair(result: Value, type: string, predicate: () => Value): void {
    const target = this.operand(0);
    const [first, second] = target.kind === 'pair' ? target.items : [target];
    if (second) this.m.write(second, predicate(), 'pred');
    this.m.write(first!, result, type);
  }

  finish(): void {
    if (this.#modifiers.length > 0) throw this.unsupported(`\`.${this.#modifiers[0]}\` has no equivalent here`);
    if (this.#operandsTaken < this.operandCount) throw this.m.refusal(`\`${this.opcode}\` has too many operands`);
  }
}
