/** The boxes that a tuning may try, and the order in which it does. */
import { describe, inKernel, isRecord } from '../describe.ts';
import { ArgumentError } from '../errors.ts';
import { type Box, checkLaunchBoxTable } from '../launch-box.ts';

/** Every combination of the listed values, or a list of boxes. What a box leaves out stays as the kernel has it. */
export type Space<B> = { readonly [K in keyof Box<B>]?: readonly Box<B>[K][] } | readonly Partial<Box<B>>[];

const MAX_BOXES = 65536;

function combinations(kernel: string, space: unknown): unknown[] {
  const refuse = (cause: string) => new ArgumentError(`${inKernel(kernel)}: tune(): ${cause}`);
  if (Array.isArray(space)) return space;
  if (!isRecord(space))
    throw refuse(`\`space\` must be like { nt: [128, 256] } or a list of boxes, not ${describe(space)}`);
  let boxes: object[] = [{}];
  for (const [name, values] of Object.entries(space)) {
    if (!Array.isArray(values) || values.length === 0) {
      throw refuse(`\`space.${name}\` must list the values to try, not ${describe(values)}`);
    }
    if (boxes.length * values.length > MAX_BOXES)
      throw refuse(`\`space\` has more than ${MAX_BOXES} boxes; list fewer values`);
    boxes = boxes.flatMap((box) => values.map((value) => ({ ...box, [name]: value })));
  }
  return boxes;
}

/** The values in which `box` differs from `other`. */
export const changesFrom = (other: Box, box: Box): Partial<Box> =>
  Object.fromEntries(Object.entries(box).filter(([name, value]) => value !== other[name as keyof Box]));

const distance = (a: Box, b: Box) => Object.keys(changesFrom(a, b)).length;

/** The boxes of a space, but for `standard` itself. */
export function boxesIn(kernel: string, space: unknown, standard: Box): Box[] {
  const boxes = combinations(kernel, space).map((entry) => {
    checkLaunchBoxTable(kernel, { default: standard, space: entry });
    const { vt = standard.vt } = entry as Partial<Box>;
    const vt0 = standard.vt0 === standard.vt ? vt : Math.min(standard.vt0, vt);
    return Object.freeze({ ...standard, vt0, ...(entry as Partial<Box>) });
  });
  return boxes.filter((box) => distance(box, standard) > 0);
}

/** Removes and returns the box most like the best so far, so that a search cut short has climbed and not just begun. */
export function takeNearest(boxes: Box[], best: Box): Box {
  const distances = boxes.map((box) => distance(box, best));
  const least = distances.reduce((a, b) => Math.min(a, b));
  return boxes.splice(distances.indexOf(least), 1)[0]!;
}
