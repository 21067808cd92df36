/**
 * Charges each loop that yields to a meter. An innermost one is cut into strips, so that its body stays as it was: no
 * count, no look and no dispatch. It becomes a loop over strips, each pass of which ends in a look.
 */
import {
  type Body,
  constant,
  idOf,
  type Labelled,
  mapBodies,
  type Statement,
  type Value,
  type Variable,
} from '@lockstep-gpu/compiler';
import { cloneBody, int, uint } from '@lockstep-gpu/compiler/passes';
import type { JobBuilder } from './context.ts';
import { type CountedLoop, conditionWith, recognizeCounted } from './counted.ts';
import type { Meter } from './meter.ts';
import { replaceExits } from './regions.ts';
import { copiesOf, emitUnrolled } from './unroll.ts';

export interface Meters {
  readonly thread: Meter;
  readonly group: Meter;
}

/** A loop with no counter of its own gets one, whose cost a body lighter than this shares among several copies. */
const LIGHT_PASS = 24;
const COPIES = 4;

/** Charges for the passes that have taken `counter` from `start` to where it is. */
function chargePasses(b: JobBuilder, meter: Meter, cost: number, counter: Variable, start: Value, step: number): void {
  const now = b.get(counter);
  const distance = b.bitcast(step > 0 ? b.op('sub', now, start) : b.op('sub', start, now), 'u32');
  meter.charge(b.op('mul', b.bitcast(b.op('div', distance, uint(Math.abs(step))), 'i32'), int(cost)));
}

const chargingOnExit = (b: JobBuilder, body: Body, charge: () => void): Body =>
  replaceExits(body, (exit) => [...b.collect(charge), exit]);

/** The loop's own test ends the strip, against a nearer bound. */
function emitCountedStrip(b: JobBuilder, loop: Labelled, counted: CountedLoop, meter: Meter, cost: number): void {
  const { variable, counter, step, bound, inclusive, exit, path } = counted;
  const { type } = variable;
  const start = b.get(variable);
  const span = b.bitcast(b.op('mul', meter.passesInStrip(cost), uint(Math.abs(step))), type);
  const [nearer, onward, back] = step > 0 ? (['min', 'add', 'sub'] as const) : (['max', 'sub', 'add'] as const);
  const edge = type === 'i32' ? (step > 0 ? 2 ** 31 - 1 : -(2 ** 31)) : step > 0 ? 2 ** 32 - 1 : 0;
  const reach = b.op(onward, b.op(nearer, start, b.op(back, constant(type, edge), span)), span);
  const limit = b.op(nearer, bound, inclusive ? b.op(back, reach, constant(type, 1)) : reach);
  const charge = () => chargePasses(b, meter, cost, variable, start, step);

  const copies = copiesOf(loop, cost);
  if (copies > 1) emitUnrolled(b, loop, counted, limit, copies, (part) => chargingOnExit(b, part, charge));

  b.labelled('loop', (strip) => {
    const at = loop.body.indexOf(exit);
    b.emitAll(chargingOnExit(b, loop.body.slice(0, at), charge));
    const compare = path.at(-1)!;
    const compared = b.op(compare.op, ...compare.args.map((arg) => (idOf(arg) === counter.id ? arg : limit)));
    b.if(conditionWith(b, counted, compared), () => b.break(strip));
    b.emitAll(chargingOnExit(b, loop.body.slice(at + 1), charge));
  });

  charge();
  const now = b.get(variable);
  const isCut = (to: Value) => b.op(inclusive ? 'lt' : 'le', ...(step > 0 ? [to, now] : [now, to]));
  b.if(b.op('or', b.op('not', isCut(limit)), isCut(bound)), () => b.break(loop.label));
}

function emitUncountedStrip(b: JobBuilder, loop: Labelled, meter: Meter, passCost: number): void {
  const copies = passCost < LIGHT_PASS ? COPIES : 1;
  const cost = copies * passCost;
  const passes = meter.passesInStrip(cost);
  const counter = b.declare(uint(0));
  const charge = () => chargePasses(b, meter, cost, counter, uint(0), 1);
  b.labelled('loop', (strip) => {
    const done = b.get(counter);
    b.if(b.op('le', passes, done), () => b.break(strip));
    const repeats = Array.from({ length: copies - 1 }, () => cloneBody(loop.body, b));
    b.emitAll(chargingOnExit(b, [loop.body, ...repeats].flat(), charge));
    b.set(counter, b.op('add', done, uint(1)));
  });
  charge();
}

/** Adds the labels of the loops over strips to `strips`. */
export function meterLoops(
  b: JobBuilder,
  body: Body,
  costs: ReadonlyMap<number, number>,
  regions: ReadonlySet<number>,
  meters: Meters,
  strips: Set<number>,
): Body {
  let metered = 0;
  const convert = (s: Statement, meter: Meter): Statement => {
    const before = metered;
    const own = s.kind === 'block' && regions.has(s.label) ? meters.thread : meter;
    const converted = mapBodies(s, (nested) => nested.map((inner) => convert(inner, own)));
    const cost = converted.kind === 'loop' && costs.get(converted.label);
    if (!cost) return converted;
    const isInnermost = metered++ === before;
    const pass = b.collect(() => {
      if (!isInnermost) {
        b.emitAll(converted.body);
        meter.charge(int(cost));
        return;
      }
      strips.add(converted.label);
      const counted = recognizeCounted(converted);
      if (counted) emitCountedStrip(b, converted, counted, meter, cost);
      else emitUncountedStrip(b, converted, meter, cost);
    });
    return { ...converted, body: pass };
  };
  return body.map((s) => convert(s, meters.group));
}
