/** One thread's registers, during one reading of a kernel. */
import {
  type Axis,
  constant,
  type Variable as IrVariable,
  LaunchHeader,
  type Memory,
  threadsIn,
  type Value,
} from '@lockstep-gpu/compiler';
import { int, uint } from '@lockstep-gpu/compiler/passes';
import type { AddressSpace, PointerVariable } from '../../shared/address-space.ts';
import type { TracingBuilder } from '../../shared/builder.ts';
import type { Reading } from '../../shared/kernel.ts';
import { displace, isPointer, type Pointer } from '../../shared/pointers.ts';
import { Refusal } from '../../shared/refusal.ts';
import { bitsOf, entryOf } from '../flow/program.ts';
import type { Declaration } from '../flow/registers.ts';
import { type Plan, SHARED_BYTES } from '../plan.ts';
import type { Operand, Register } from '../syntax/tree.ts';
import { Memories } from './memories.ts';
import { extend, type Held, immediateAs, recast, valueTypeOf, withConstant } from './types.ts';

export const WARP_SIZE = 32;
export const ALL_SPACES: readonly Memory['space'][] = ['buffer', 'shared', 'local', 'constant'];

export class Machine {
  readonly b: TracingBuilder;
  readonly space: AddressSpace;
  readonly memories: Memories;
  readonly plan: Plan;
  readonly reading: Reading;
  readonly keepSubnormals: boolean;
  /** Floats that are known to lie from 0 to 1, and those known not to be subnormal. */
  readonly saturated = new Set<Value>();
  readonly flushed = new Set<Value>();
  /** The latest value of each register. For one with a variable, only if the current block has seen it. */
  readonly #latest = new Map<Register, Held>();
  readonly #variables = new Map<Register, IrVariable | PointerVariable>();
  readonly #seen: Register[] = [];
  readonly #scratch = new Map<string, Pointer>();

  constructor(plan: Plan, reading: Reading, keepSubnormals: boolean) {
    this.b = reading.builder;
    this.space = reading.space;
    this.plan = plan;
    this.reading = reading;
    this.keepSubnormals = keepSubnormals;
    this.memories = new Memories(plan, reading);
  }

  get threads(): number {
    return threadsIn(this.reading.shape.groupSize);
  }

  threadIndex(): Value {
    return this.b.localIndex(this.reading.shape.groupSize);
  }

  lane(): Value {
    return this.b.op('and', this.threadIndex(), int(WARP_SIZE - 1));
  }

  /** Shared words for an instruction's own use. */
  scratch(name: string, length: number): Pointer {
    return entryOf(this.#scratch, name, () => this.space.add({ name, space: 'shared', elementSize: 4, length }));
  }

  refusal(cause: string, fix?: string): Refusal {
    return new Refusal(cause, this.b.at, fix);
  }

  startBlock(declarations: readonly Declaration[]): void {
    for (const register of this.#seen.splice(0)) this.#latest.delete(register);
    for (const { register, isFloat } of declarations) {
      const type = valueTypeOf(isFloat && bitsOf(register.type) >= 32 ? `f${bitsOf(register.type)}` : register.type);
      const isAddress = this.plan.origins.isPointer(register) && type !== 'bool';
      this.#variables.set(register, isAddress ? this.space.declare(register) : this.b.declare(constant(type, 0)));
    }
  }

  /** The operand as `type`, unless it is a pointer. */
  hold(operand: Operand, type: string): Held {
    const { b } = this;
    const held = this.#evaluate(operand, type);
    if (isPointer(held) && bitsOf(type) >= 32 && type[0] !== 'f') return held;
    const value = this.memories.toNumber(held, bitsOf(type));
    if ((value.type === 'bool') !== (type === 'pred'))
      throw this.refusal(`an operand does not have the type \`.${type}\``);
    const cast = recast(b, value, valueTypeOf(type));
    return /^[us]/.test(type) ? extend(b, cast, bitsOf(type), type[0] === 's') : cast;
  }

  read(operand: Operand, type: string): Value {
    return this.asNumber(this.hold(operand, type), type);
  }

  asNumber(held: Held, type: string): Value {
    return isPointer(held) ? recast(this.b, this.memories.toNumber(held, bitsOf(type)), valueTypeOf(type)) : held;
  }

  /** A register that is wider than `type` gets the value extended, if `isExtended` does not say that it is. */
  write(operand: Operand, result: Held, type: string, isExtended = false): void {
    if (operand.kind === 'name' && operand.name === '_') return;
    const { b } = this;
    const register = this.#register(operand, type);
    const bits = bitsOf(register.type);
    let held = result;
    if (!isPointer(held) && bits > bitsOf(type)) {
      const isSigned = type[0] === 's';
      held = recast(b, held, isSigned ? 'i32' : 'u32');
      if (!isExtended) held = extend(b, held, bitsOf(type), isSigned);
      if (bits === 64) held = b.convert(held, 'i64');
    }
    const variable = this.#variables.get(register);
    if (variable && 'set' in variable) {
      held = this.memories.toPointer(held, 1, ALL_SPACES);
      variable.set(held);
    } else if (variable) b.set(variable, recast(b, this.memories.toNumber(held, bits), variable.type));
    if (variable) this.#seen.push(register);
    this.#latest.set(register, held);
  }

  /** The place that `[base+offset]` names. `align` divides it. */
  address(operand: Operand, align: number, spaces: readonly Memory['space'][]): Pointer {
    if (operand.kind !== 'address') throw this.refusal('expected an address in square brackets');
    const [base] = operand.items;
    const type = base.kind === 'register' && bitsOf(base.type) === 32 ? 's32' : 's64';
    const held = this.hold(base, type);
    if (isPointer(held)) return displace(held, operand.offset);
    return this.memories.toPointer(withConstant(this.b)('add', held, operand.offset), align, spaces);
  }

  #register(operand: Operand, type: string): Register {
    if (operand.kind === 'name') throw this.refusal(`\`${operand.name}\` is not a declared register`);
    if (operand.kind !== 'register') throw this.refusal('expected a register');
    const bits = bitsOf(operand.type);
    if (bits === 0 || bits > 64) throw this.refusal(`registers of type \`.${operand.type}\` are not supported`);
    if (bits < bitsOf(type) || (bits === 1) !== (type === 'pred')) {
      throw this.refusal(`\`${operand.name}\` is a \`.${operand.type}\` register, where \`.${type}\` is needed`);
    }
    return operand;
  }

  #evaluate(operand: Operand, type: string): Held {
    const { b } = this;
    switch (operand.kind) {
      case 'integer':
      case 'float':
        return immediateAs(b, operand, valueTypeOf(type));
      case 'not':
        return b.op('not', this.read(operand.items[0], 'pred'));
      case 'variable':
        return this.memories.addressOf(operand);
      case 'name':
        return this.#special(operand.name);
      case 'sum': {
        const base = this.hold(operand.items[0], type === 'pred' ? 's32' : type);
        return isPointer(base) ? displace(base, operand.offset) : withConstant(b)('add', base, operand.offset);
      }
      default: {
        const register = this.#register(operand, type);
        const latest = this.#latest.get(register);
        const variable = this.#variables.get(register);
        if (latest || !variable) return latest ?? constant(valueTypeOf(register.type), 0);
        const held = 'get' in variable ? variable.get() : b.get(variable);
        this.#seen.push(register);
        this.#latest.set(register, held);
        return held;
      }
    }
  }

  #special(name: string): Value {
    const { b } = this;
    const k = withConstant(b);
    const [, vector, letter] = /^%(n?tid|n?ctaid)\.([xyz])$/.exec(name) ?? [];
    const axis = 'xyz'.indexOf(letter!) as Axis;
    if (vector === 'tid' || vector === 'ctaid') return b.builtin(vector === 'tid' ? 'localId' : 'groupId', axis);
    if (vector === 'ntid') return int(this.reading.shape.groupSize[axis]);
    if (vector) return b.count(LaunchHeader.groupCount + axis);
    const from = (bits: number) => b.op('shl', uint(bits), b.convert(this.lane(), 'u32'));
    switch (name) {
      case '%laneid':
        return this.lane();
      case '%warpid':
        return k('shr', this.threadIndex(), Math.log2(WARP_SIZE));
      case '%lanemask_eq':
        return from(1);
      case '%lanemask_ge':
        return from(-1);
      case '%lanemask_gt':
        return from(-2);
      case '%lanemask_lt':
        return b.op('not', from(-1));
      case '%lanemask_le':
        return b.op('not', from(-2));
      case '%dynamic_smem_size':
        return this.reading.values.get(SHARED_BYTES)?.[0] ?? uint(0);
      default:
        throw this.refusal(`\`${name}\` is neither a declared register or variable, nor a supported special register`);
    }
  }
}
