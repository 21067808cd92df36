/**
 * A form of kernel with one barrier, for PoCL. It runs a group as loops over the code between barriers, and copies all
 * the code that follows a barrier under a condition: a few such barriers take it minutes to compile. So here the kernel
 * becomes a loop that ends in the only barrier, and each pass skips ahead to where the pass before stopped. Skipping
 * is done with conditions because PoCL crashes on a `goto` into a loop.
 */
import {
  type Body,
  Builder,
  bodiesOf,
  constant,
  contains,
  type Dialect,
  type IrKernel,
  mapBodies,
  printKernel,
  type Statement,
  type Value,
} from '@lockstep-gpu/compiler';

/** Added to a barrier's number on reaching it, so that the rest of the pass is skipped. */
const STOPPED = 2 ** 24;

const hasBarrier = (body: Body) => contains(body, ({ kind }) => kind === 'barrier');

export function hasConditionalBarrier({ body }: IrKernel): boolean {
  const nested = body.flatMap(bodiesOf);
  return nested.some(hasBarrier) || (hasBarrier(body) && contains(body, ({ kind }) => kind === 'return'));
}

/** Registers and variables of the result are used outside their blocks, and across passes. */
function withOneBarrier(kernel: IrKernel): IrKernel {
  const b = new Builder(kernel.nextId);
  const int = (value: number) => constant('i32', value);
  /** The number of the barrier being skipped to, counted from 1 in the order of the text; 0 while running. */
  const resume = b.declare(int(0));
  const pass = b.id();
  const isRunning = () => b.op('eq', b.get(resume), int(0));
  // Code that precedes the barrier being skipped to is never entered, so an upper bound places it.
  const resumesBy = (barrier: number): Value => b.op('le', b.get(resume), int(barrier));
  let barriers = 0;

  const endPassOnReturn = (s: Statement): Statement =>
    s.kind === 'return' ? { kind: 'break', label: pass } : mapBodies(s, (body) => body.map(endPassOnReturn));

  const enter = (s: Statement) => {
    if (s.kind === 'barrier') {
      barriers++;
      b.set(resume, b.op('select', isRunning(), int(STOPPED + barriers), int(0)));
    } else if (s.kind === 'if') {
      const consequent = convert(s.consequent);
      const condition = b.op('select', isRunning(), s.condition, resumesBy(barriers));
      b.emit({ ...s, condition, consequent, alternate: convert(s.alternate) });
    } else if (s.kind === 'loop') {
      const body = convert(s.body);
      const leave = b.collect(() => b.if(b.op('lt', int(STOPPED), b.get(resume)), () => b.break(s.label)));
      b.emit({ ...s, body: [...body, ...leave] });
    } else b.emit(mapBodies(s, convert));
  };

  const convert = (body: Body): Body =>
    b.collect(() => {
      let plain: Statement[] = [];
      const endPlain = () => {
        if (plain.length) b.emit({ kind: 'if', condition: isRunning(), consequent: plain, alternate: [] });
        plain = [];
      };
      for (const s of body) {
        if (!hasBarrier([s])) plain.push(endPassOnReturn(s));
        else {
          endPlain();
          const consequent = b.collect(() => enter(s));
          b.emit({ kind: 'if', condition: resumesBy(barriers), consequent, alternate: [] });
        }
      }
      endPlain();
    });

  b.labelled('loop', (passes) => {
    b.emit({ kind: 'block', label: pass, body: convert(kernel.body) });
    b.set(resume, b.op('and', b.get(resume), int(STOPPED - 1)));
    // PoCL 5 can crash on an exit that follows the barrier.
    b.if(isRunning(), () => b.break(passes));
    b.emit({ kind: 'barrier', scope: 'all' });
  });
  return { ...kernel, functions: [], body: b.body, nextId: b.nextId };
}

/** As `printKernel`, with every name declared at the top. */
export function printResumable(kernel: IrKernel, dialect: Dialect): ReturnType<typeof printKernel> {
  const declarations: string[] = [];
  const hoist = (name: string, type: string) => {
    declarations.push(`  ${type} ${name} = 0;`);
    return name;
  };
  const { body } = printKernel(withOneBarrier(kernel), { ...dialect, constant: hoist, variable: hoist });
  return {
    functions: printKernel({ ...kernel, body: [] }, dialect).functions,
    body: [...declarations, body].join('\n'),
  };
}
