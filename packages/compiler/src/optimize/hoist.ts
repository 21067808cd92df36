/** Moves pure statements out of the loops that they do not depend on. */
import { OPS } from '../ir/ops.ts';
import { isConstant } from '../ir/scalars.ts';
import type { Body, IrKernel, Statement } from '../ir/types.ts';
import { mapBodies, operandsOf, resultsOf } from '../ir/walk.ts';
import { Assignments } from './assignments.ts';
import { canSpeculate, endsInJump, isLongDivision, mapKernelBodies } from './values.ts';

/** Each loop that a `get` leaves takes a look-up. */
const MOST_LOOPS_FOR_GET = 4;

/** The outermost levels that a statement may move to. A level is a number of enclosing loops. */
interface Reach {
  readonly cheap: number;
  readonly costly: number;
}

export function hoistInvariants(kernel: IrKernel): IrKernel {
  const assignments = new Assignments(kernel);
  if (!assignments.hasLoops) return kernel;
  const levels = new Map<number, number>();
  /** The enclosing loops, each with the unfinished block that it will be appended to. */
  const loops: { readonly label: number; readonly before: Statement[] }[] = [];
  let changed = false;

  const outermostLevel = (s: Statement, reach: Reach): number => {
    switch (s.kind) {
      case 'builtin':
      case 'argument':
        return reach.cheap;
      case 'call':
        return reach.costly;
      case 'op':
        if (!canSpeculate(s)) return loops.length;
        return OPS[s.op].ulp || s.op === 'fmod' || isLongDivision(s) ? reach.costly : reach.cheap;
      case 'get': {
        const limit = Math.max(reach.cheap, loops.length - MOST_LOOPS_FOR_GET);
        let level = loops.length;
        while (level > limit && !assignments.countIn(loops[level - 1]!.label, s.variable.id)) level--;
        return level;
      }
      default:
        return loops.length;
    }
  };

  const hoistFrom = (body: Body, outerReach: Reach): Body => {
    const depth = loops.length;
    // Code that ends in a jump is a way out, or a way to fail: seldom run, and not worth a register.
    const reach = endsInJump(body) ? { cheap: depth, costly: depth } : outerReach;
    const kept: Statement[] = [];
    for (const s of body) {
      if (s.kind === 'loop') {
        loops.push({ label: s.label, before: kept });
        const inner = hoistFrom(s.body, reach);
        loops.pop();
        kept.push({ ...s, body: inner });
      } else if (s.kind === 'if' || s.kind === 'block') {
        const innerReach = s.kind === 'if' ? { ...reach, costly: depth } : reach;
        kept.push(mapBodies(s, (inner) => hoistFrom(inner, innerReach)));
      } else {
        let level = outermostLevel(s, reach);
        for (const operand of level < depth ? operandsOf(s) : []) {
          if (!isConstant(operand)) level = Math.max(level, levels.get(operand.id) ?? 0);
        }
        if (level > 0) for (const { id } of resultsOf(s)) levels.set(id, level);
        changed ||= level < depth;
        (loops[level]?.before ?? kept).push(s);
      }
    }
    return kept;
  };

  const hoisted = mapKernelBodies(kernel, (body) => hoistFrom(body, { cheap: 0, costly: 0 }));
  return changed ? hoisted : kernel;
}
