/** Builds the f32 atomics that the device lacks from u32 ones. */
import type { Features } from '../features.ts';
import type { Builder } from '../ir/builder.ts';
import type { Atomic, IrKernel, Statement, Value } from '../ir/types.ts';
import { contains, rewrite } from '../ir/walk.ts';
import { atomic, uint } from './emit.ts';

const ARITHMETIC = { add: 'add', min: 'fmin', max: 'fmax' } as const;

/** Retries until no other thread has got in between. It compares bits, so a NaN cannot keep it going. */
function update(b: Builder, { address, args, guard }: Atomic, op: keyof typeof ARITHMETIC): Value {
  const old = b.declare(uint(0));
  const retry = () => {
    b.set(old, atomic(b, 'load', address, []));
    b.labelled('loop', (label) => {
      const expected = b.get(old);
      const updated = b.bitcast(b.op(ARITHMETIC[op], b.bitcast(expected, 'f32'), args[0]!), 'u32');
      b.if(b.op('eq', updated, expected), () => b.break(label));
      const found = atomic(b, 'compareExchange', address, [expected, updated]);
      b.if(b.op('eq', found, expected), () => b.break(label));
      b.set(old, found);
    });
  };
  if (guard) b.if(guard, retry);
  else retry();
  return b.get(old);
}

export function lowerFloatAtomics(kernel: IrKernel, features: Features): IrKernel {
  const isMissing = (s: Statement): s is Atomic =>
    s.kind === 'atomic' && s.type === 'f32' && !(s.op === 'add' && features.floatAtomicAdd);
  if (!contains(kernel.body, isMissing)) return kernel;
  return rewrite(kernel, (s, b) => {
    if (!isMissing(s)) return undefined;
    if (s.op === 'add' || s.op === 'min' || s.op === 'max') return [b.bitcast(update(b, s, s.op), 'f32')];
    const args = s.args.map((arg) => b.bitcast(arg, 'u32'));
    if (s.op !== 'store') return [b.bitcast(atomic(b, s.op, s.address, args, s.guard), 'f32')];
    b.emit({ ...s, type: 'u32', args });
    return [];
  });
}
