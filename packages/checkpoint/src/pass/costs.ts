/** Estimates work in rough instructions, and decides which loops are long enough to stop in. */
import { type Body, bodiesOf, type IrKernel, isAccess, OPS, type Statement } from '@lockstep-gpu/compiler';
import { analyzeRanges } from '@lockstep-gpu/compiler/passes';
import { recognizeCounted } from './counted.ts';

export interface Costs {
  /** The work of the body, with one pass of each loop that yields. */
  readonly total: number;
  /** By label, the work of one pass of each loop that yields. A loop around one that yields does too. */
  readonly yielding: Map<number, number>;
  /** By label, the work of one pass of each other loop, and the most passes that it makes. */
  readonly short: ReadonlyMap<number, { readonly pass: number; readonly trips: number }>;
}

const SLOW_OPERATION = 16;
/** A load waits for as long as a multiprocessor takes to give each of its threads this many instructions. */
const BUFFER_LOAD = 16;
const OTHER_ACCESS = 2;
const BARRIER = 8;
/** Keeps a strip's charge within an i32. */
const MOST_COST = 2 ** 24;

/** Loops that are sure to end within `shortLoop` of work count as straight code. */
export function estimateCosts(kernel: IrKernel, shortLoop: number): Costs {
  const rangeOf = analyzeRanges(kernel);
  const buffers = new Set(kernel.memories.flatMap(({ id, space }) => (space === 'buffer' ? id : [])));
  const yielding = new Map<number, number>();
  const short = new Map<number, { pass: number; trips: number }>();

  const costOf = (s: Statement): number => {
    if (s.kind === 'op') {
      if (OPS[s.op].ulp || ['div', 'rem', 'fmod', 'sqrt'].includes(s.op)) return SLOW_OPERATION;
      return s.result.type.endsWith('64') ? 2 : 1;
    }
    if (isAccess(s)) return s.kind !== 'store' && buffers.has(s.address.memory) ? BUFFER_LOAD : OTHER_ACCESS;
    if (s.kind === 'call' || s.kind === 'mma') return SLOW_OPERATION;
    if (s.kind === 'barrier' || s.kind === 'broadcast') return BARRIER;
    if (s.kind === 'shuffle' || s.kind === 'ballot' || s.kind === 'spread') return OTHER_ACCESS;
    if (s.kind !== 'loop') return Math.max(0, ...bodiesOf(s).map(sum));

    const before = yielding.size;
    const pass = Math.min(sum(s.body) + 1, MOST_COST);
    const counted = yielding.size === before && recognizeCounted(s);
    if (counted) {
      const [counter, bound] = [rangeOf(counted.counter), rangeOf(counted.bound)];
      const distance = counted.step > 0 ? bound[1] - counter[0] : counter[1] - bound[0];
      const trips = Math.ceil(Math.max(distance + Number(counted.inclusive), 1) / Math.abs(counted.step));
      if (trips * pass <= shortLoop) {
        short.set(s.label, { pass, trips });
        return trips * pass;
      }
    }
    yielding.set(s.label, pass);
    return pass;
  };
  const sum = (body: Body): number => body.reduce((cost, s) => cost + costOf(s), 0);

  return { total: Math.min(sum(kernel.body) + 1, MOST_COST), yielding, short };
}
