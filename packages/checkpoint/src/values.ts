/** Arguments that are not buffers, as lists of scalars. */
import { type DataType, leavesOf } from '@lockstep-gpu/compiler';

export const scalarsOf = (type: DataType, value: unknown): unknown[] =>
  leavesOf(type).map(({ path }) => path.reduce((part, field) => (part as Record<string, unknown>)[field], value));

export function assembleValue(type: DataType, scalars: Iterator<unknown>): unknown {
  if (type.kind === 'scalar') return scalars.next().value;
  const fields = Object.entries<DataType>(type.fields);
  return Object.fromEntries(fields.map(([name, field]) => [name, assembleValue(field, scalars)]));
}
