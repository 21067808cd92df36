import type { Body, IrKernel } from '../ir/types.ts';
import { bodiesOf, contains, isAccess, mapBodies } from '../ir/walk.ts';
import { type Range, union } from './intervals.ts';
import { aliasClassOf } from './values.ts';

/**
 * Narrows a barrier to shared memory unless some buffer is written on one side of it and accessed on the other.
 * Statements are numbered in order; everything in a loop takes the loop's number, and lies on both sides of itself.
 */
export function narrowBarriers(kernel: IrKernel): IrKernel {
  if (!contains(kernel.body, (s) => s.kind === 'barrier' && s.scope === 'all')) return kernel;
  const buffers = kernel.memories.filter(({ space }) => space === 'buffer');
  const classes = new Map(buffers.map((memory) => [memory.id, aliasClassOf(memory)]));
  const accesses = new Map<number, Range>();
  const writes = new Map<number, Range>();
  const barriers: number[] = [];
  let position = 0;

  const record = (table: Map<number, Range>, key: number) =>
    table.set(key, union(table.get(key) ?? [position, position], [position, position]));
  const survey = (body: Body, inLoop: boolean) => {
    for (const s of body) {
      if (!inLoop) position++;
      if (s.kind === 'barrier') barriers.push(position);
      const key = isAccess(s) ? classes.get(s.address.memory) : undefined;
      if (key !== undefined) record(accesses, key);
      if (key !== undefined && s.kind !== 'load') record(writes, key);
      for (const nested of bodiesOf(s)) survey(nested, inLoop || s.kind === 'loop');
    }
  };
  survey(kernel.body, false);

  const conflicts = [...writes].flatMap(([key, [firstWrite, lastWrite]]): Range[] => {
    const [firstAccess, lastAccess] = accesses.get(key)!;
    return [
      [firstWrite, lastAccess],
      [firstAccess, lastWrite],
    ];
  });
  let seen = 0;
  const narrow = (body: Body): Body =>
    body.map((s) => {
      if (s.kind !== 'barrier') return mapBodies(s, narrow);
      const at = barriers[seen++]!;
      return conflicts.some(([from, to]) => from <= at && at <= to) ? s : { ...s, scope: 'shared' };
    });
  return { ...kernel, body: narrow(kernel.body) };
}
