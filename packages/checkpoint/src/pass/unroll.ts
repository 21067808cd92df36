/** Drivers unroll light loops far less once they are nested in a job's, so the pass does it for them. */
import {
  type Body,
  type Builder,
  constant,
  contains,
  type IrKernel,
  isCollective,
  type Labelled,
  rewrite,
  type Statement,
  type Value,
} from '@lockstep-gpu/compiler';
import { cloneBody } from '@lockstep-gpu/compiler/passes';
import type { Costs } from './costs.ts';
import { type CountedLoop, conditionWith, recognizeCounted } from './counted.ts';
import { exitsOf } from './regions.ts';

/** By the work of one pass. */
const TINY = { cost: 12, copies: 32 };
const LIGHT = { cost: 24, copies: 8 };
const SMALL_TILE = { cost: 320, copies: 4 };
/** A short loop is worth its copies if it goes through them this often. */
const LEAST_ROUNDS = 4;
/** With this many passes, such a loop is likely to be nearly all of the kernel's work. */
const LONG = { trips: 128, copies: 16 };

export function copiesOf({ body }: Labelled, cost: number): number {
  const has = (kind: Statement['kind']) => contains(body, (s) => s.kind === kind);
  if (has('loop')) return 1;
  if (has('barrier')) return cost <= SMALL_TILE.cost ? SMALL_TILE.copies : 1;
  if (contains(body, isCollective) || cost > LIGHT.cost) return 1;
  return cost <= TINY.cost ? TINY.copies : LIGHT.copies;
}

/**
 * Runs `copies` passes at a time, with one test of the counter, while that many are left before `limit`. The loop itself
 * must follow, for the rest. `mend` is applied to the code on either side of its counted exit.
 */
export function emitUnrolled(
  b: Builder,
  { body }: Labelled,
  counted: CountedLoop,
  limit: Value,
  copies: number,
  mend = (part: Body) => part,
): void {
  const { variable, step, exit, path, inclusive } = counted;
  const { type } = variable;
  const [least, greatest] = type === 'i32' ? [-(2 ** 31), 2 ** 31 - 1] : [0, 2 ** 32 - 1];
  const ahead = (copies - 1) * Math.abs(step);
  const last =
    step > 0
      ? b.op('sub', b.op('max', limit, constant(type, least + ahead)), constant(type, ahead))
      : b.op('add', b.op('min', limit, constant(type, greatest - ahead)), constant(type, ahead));
  const emitAll = (part: Body) => {
    for (const s of part) b.emit(s);
  };
  const at = body.indexOf(exit);
  b.labelled('loop', (unrolled) => {
    const now = b.get(variable);
    b.if(step > 0 ? b.op('le', last, now) : b.op('le', now, last), () => b.break(unrolled));
    const pass = b.collect(() => {
      emitAll(mend(body.slice(0, at)));
      // The pass has had no effect yet, so the loop itself can start it again, and leave.
      const hasMoreToTest = path.slice(0, -1).some(({ op }) => op !== 'not');
      const whileInside = constant('bool', inclusive === (path.at(-1)!.op === 'le'));
      if (hasMoreToTest) b.if(conditionWith(b, counted, whileInside), () => b.break(unrolled));
      emitAll(mend(body.slice(at + 1)));
    });
    for (let copy = 0; copy < copies; copy++) emitAll(cloneBody(pass, b));
  });
}

/** The same for the loops that have no yield point. */
export function unrollShortLoops(kernel: IrKernel, short: Costs['short']): IrKernel {
  return rewrite(kernel, (s, b) => {
    const size = s.kind === 'loop' && short.get(s.label);
    if (!size || exitsOf(s.body).size > 1) return undefined;
    const usual = Math.min(copiesOf(s, size.pass), LIGHT.copies);
    const copies = usual === LIGHT.copies && size.trips >= LONG.trips ? LONG.copies : usual;
    const counted = copies > 1 && size.trips >= LEAST_ROUNDS * copies && recognizeCounted(s);
    if (counted) emitUnrolled(b, s, counted, counted.bound, copies);
    return undefined;
  });
}
