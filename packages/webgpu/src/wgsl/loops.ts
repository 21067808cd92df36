/**
 * Dawn gives every loop a 64-bit counter unless it can see that the loop ends, and the counter keeps the driver from
 * unrolling: a tight loop runs several times slower. It does see that of a `for` that steps by one toward a constant, so
 * loops whose trips can be counted beforehand are printed as a count down to zero.
 */
import {
  type Body,
  type Builder,
  constant,
  type IrKernel,
  idOf,
  type Labelled,
  type Op,
  resultsOf,
  rewrite,
  type Statement,
  type Value,
  type Variable,
  visit,
} from '@lockstep-gpu/compiler';

/** `for (; counter < bound; counter += step)`, or the like with `<=`, or downward. */
interface CountedLoop {
  readonly counter: Variable;
  readonly bound: Value;
  /** `le` if it stops on reaching the bound, `lt` if only on passing it. */
  readonly stop: 'le' | 'lt';
  readonly step: number;
  /** The body without its test. */
  readonly body: Body;
}

const u32 = (value: number) => constant('u32', value);

function stepOf(update: Statement | undefined, counter: Value): number {
  if (update?.kind !== 'op' || (update.op !== 'add' && update.op !== 'sub')) return 0;
  const [from, amount] = update.args;
  if (idOf(from) !== idOf(counter) || amount?.kind !== 'constant') return 0;
  return (update.op === 'add' ? Number(amount.value) : -Number(amount.value)) | 0;
}

function recognize({ label, body }: Labelled): CountedLoop | undefined {
  const exit = body.find(({ kind }) => kind !== 'get' && kind !== 'op');
  if (exit?.kind !== 'if' || exit.alternate.length) return undefined;
  const [leave] = exit.consequent;
  if (leave?.kind !== 'break' || leave.label !== label) return undefined;

  const definitions = new Map(body.flatMap((statement) => resultsOf(statement).map(({ id }) => [id, statement])));
  const test = definitions.get(idOf(exit.condition)) as Op | undefined;
  if (test?.op !== 'le' && test?.op !== 'lt') return undefined;
  const upward = definitions.has(idOf(test.args[1]));
  const [current, bound] = upward ? [test.args[1]!, test.args[0]!] : [test.args[0]!, test.args[1]!];
  const read = definitions.get(idOf(current));
  if (read?.kind !== 'get' || current.type === 'f32' || definitions.has(idOf(bound))) return undefined;

  const writes: Statement[] = [];
  visit(body, (s) => s.kind === 'set' && s.variable.id === read.variable.id && writes.push(s));
  const [write] = writes;
  if (writes.length > 1 || write?.kind !== 'set' || !body.includes(write)) return undefined;
  const step = stepOf(definitions.get(idOf(write.value)), current);
  if (upward ? step <= 0 : step >= 0) return undefined;
  return { counter: read.variable, bound, stop: test.op, step, body: body.filter((statement) => statement !== exit) };
}

/** Whether the loop is over, and if not, how many more trips it makes before its counter passes the bound or wraps. */
function countTrips(builder: Builder, { counter, bound, stop, step }: CountedLoop): { over: Value; trips: Value } {
  const now = builder.get(counter);
  const [low, high] = step > 0 ? [now, bound] : [bound, now];
  const distance = builder.bitcast(builder.op('sub', high, low), 'u32');
  const afterFirst =
    stop === 'le' ? builder.op('sub', distance, u32(1)) : builder.op('min', distance, u32(2 ** 32 - 2));
  const later = Math.abs(step) === 1 ? afterFirst : builder.op('div', afterFirst, u32(Math.abs(step)));
  return { over: builder.op(stop, high, low), trips: builder.op('add', later, u32(1)) };
}

/** Each loop whose label is in `trips` must be printed to stop by itself after that many. */
export function countLoops(source: IrKernel): { kernel: IrKernel; trips: ReadonlyMap<number, Value> } {
  const tripsByLabel = new Map<number, Value>();
  const kernel = rewrite(source, (statement, builder) => {
    const loop = statement.kind === 'loop' && recognize(statement);
    if (!loop) return undefined;
    if (loop.stop === 'le' && Math.abs(loop.step) === 1) {
      const { over, trips } = countTrips(builder, loop);
      tripsByLabel.set(statement.label, builder.op('select', over, u32(0), trips));
      builder.emit({ ...statement, body: loop.body });
      return [];
    }
    // The counter may wrap instead of passing the bound, and then the loop carries on: so it is tested and counted anew.
    const body = builder.collect(() => {
      const { over, trips } = countTrips(builder, loop);
      builder.if(over, () => builder.break(statement.label));
      const label = builder.id();
      tripsByLabel.set(label, trips);
      builder.emit({ kind: 'loop', label, body: loop.body });
    });
    builder.emit({ ...statement, body });
    return [];
  });
  // A job's work budget ends its loops long before this count. Dawn's counters on them cost a tiled product a third.
  if (kernel.stopBuffer !== undefined) {
    visit(kernel.body, (s) => {
      if (s.kind === 'loop' && !tripsByLabel.has(s.label)) tripsByLabel.set(s.label, u32(2 ** 32 - 1));
    });
  }
  return { kernel, trips: tripsByLabel };
}
