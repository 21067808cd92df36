import { type DataType, struct } from '@lockstep-gpu/compiler';

/** The type that `struct()` gives, if its layout is C's. Otherwise one whose name spells out the layout. */
export function composite(
  members: readonly { name: string; type: DataType; offset: number }[],
  size: number,
  name?: string,
): DataType {
  const natural = struct(Object.fromEntries(members.map(({ name, type }) => [name, type])));
  const isNatural = natural.size === size && members.every(({ name, offset }) => natural.offsets[name] === offset);
  if (isNatural && !name) return natural;
  const spelled = members.map(({ name, type, offset }) => `${name}: ${type.name} @${offset}`).join(', ');
  const offsets = Object.fromEntries(members.map(({ name, offset }) => [name, offset]));
  return Object.freeze({ ...natural, name: name ?? `struct({ ${spelled} }, ${size} bytes)`, offsets, size });
}
