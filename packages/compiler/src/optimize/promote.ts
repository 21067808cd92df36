/** Turns local memory that is only accessed at constant places into variables, which drivers keep in registers. */
import type { Builder } from '../ir/builder.ts';
import { constant, isFloat, registerType, sizeOf } from '../ir/scalars.ts';
import type { AccessType, IrKernel, Load, Statement, Store, Value, Variable } from '../ir/types.ts';
import { rewrite, visit } from '../ir/walk.ts';
import { numberOf } from './values.ts';

/** The first byte of each lane; undefined if the index is not constant. */
function lanesOf(access: Load | Store): number[] | undefined {
  const { index, stride, offset } = access.address;
  const element = numberOf(index);
  if (element === undefined) return undefined;
  const lanes: readonly Value[] = access.kind === 'load' ? access.results : access.values;
  return lanes.map((_, lane) => element * stride + offset + lane * sizeOf(access.type));
}

/** For each memory that can be promoted, the type of the value at each byte offset in use. */
function findSlots(kernel: IrKernel): Map<number, Map<number, AccessType>> {
  const locals = kernel.memories.flatMap((memory) => (memory.space === 'local' ? [memory] : []));
  const slots = new Map(locals.map(({ id }) => [id, new Map<number, AccessType>()]));
  if (!slots.size) return slots;
  visit(kernel.body, (s) => {
    if (s.kind !== 'load' && s.kind !== 'store') return;
    const types = slots.get(s.address.memory);
    if (!types) return;
    const fits = lanesOf(s)?.every((byte) => {
      const earlier = types.get(byte) ?? s.type;
      // An integer variable is sure to keep every bit.
      types.set(byte, isFloat(earlier) ? s.type : earlier);
      return sizeOf(earlier) === sizeOf(s.type);
    });
    if (!fits) slots.delete(s.address.memory);
  });
  for (const { id, length, elementSize } of locals) {
    let end = 0;
    for (const [byte, type] of [...(slots.get(id) ?? [])].sort(([a], [b]) => a - b)) {
      if (byte < end || byte + sizeOf(type) > length * elementSize) slots.delete(id);
      end = byte + sizeOf(type);
    }
  }
  return slots;
}

/** What a load of `type` gives when `stored` was the last value written. */
function asLoaded(builder: Builder, stored: Value, type: AccessType): Value {
  const bits = sizeOf(type) * 8;
  if (bits >= 32) return builder.bitcast(stored, registerType(type));
  if (type === 'u8' || type === 'u16') return builder.op('and', stored, constant('i32', 2 ** bits - 1));
  const spare = constant('u32', 32 - bits);
  return builder.op('shr', builder.op('shl', stored, spare), spare);
}

export function promoteLocals(kernel: IrKernel): IrKernel {
  const slots = findSlots(kernel);
  if (!slots.size) return kernel;
  let { nextId } = kernel;
  const declarations: Statement[] = [];
  const variables = new Map<string, Variable>();
  for (const [memory, types] of slots) {
    for (const [byte, type] of types) {
      const variable = { id: nextId++, type: registerType(type) };
      variables.set(`${memory} ${byte}`, variable);
      declarations.push({ kind: 'declare', variable, value: constant(variable.type, 0) });
    }
  }

  const memories = kernel.memories.filter(({ id }) => !slots.has(id));
  return rewrite({ ...kernel, memories, body: [...declarations, ...kernel.body], nextId }, (s, builder) => {
    if ((s.kind !== 'load' && s.kind !== 'store') || !slots.has(s.address.memory)) return undefined;
    const lanes = lanesOf(s)!.map((byte) => variables.get(`${s.address.memory} ${byte}`)!);
    const guarded = (value: Value, otherwise: Value) =>
      s.guard ? builder.op('select', s.guard, value, otherwise) : value;
    if (s.kind === 'load') {
      const zero = constant(registerType(s.type), 0);
      return lanes.map((variable) => guarded(asLoaded(builder, builder.get(variable), s.type), zero));
    }
    for (const [lane, variable] of lanes.entries()) {
      builder.set(variable, guarded(builder.bitcast(s.values[lane]!, variable.type), builder.get(variable)));
    }
    return [];
  });
}
