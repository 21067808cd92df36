/** Small pieces of IR that several lowering passes build. */
import { Builder } from '../ir/builder.ts';
import { constant } from '../ir/scalars.ts';
import type { Address, AtomicOp, IrKernel, Value } from '../ir/types.ts';

export const int = (value: number): Value => constant('i32', value);
export const uint = (value: number): Value => constant('u32', value);

/** The address of the word `index + displacement` of a memory. */
export const wordAt = (memory: number, index: Value, displacement = 0): Address => ({
  memory,
  index,
  stride: 4,
  offset: displacement * 4,
});

/** A u32 atomic that gives the old value. */
export function atomic(b: Builder, op: AtomicOp, address: Address, args: readonly Value[], guard?: Value): Value {
  const result = b.register('u32');
  b.emit({ kind: 'atomic', op, type: 'u32', address, args, result, guard });
  return result;
}

/** The first thread's value, of any type. */
export function broadcast(b: Builder, value: Value): Value {
  const words = b.toWords(value).map((word) => {
    const result = b.register('u32');
    b.emit({ kind: 'broadcast', result, value: word });
    return result;
  });
  return b.fromWords(words, value.type);
}

export const endThread = (b: Builder): void => b.emit({ kind: 'return', values: [] });

/** `for (let i = start; i < end; i += step) build(i)` */
export function countedLoop(b: Builder, start: Value, end: number, step: number, build: (i: Value) => void): void {
  const counter = b.declare(start);
  b.labelled('loop', (label) => {
    const i = b.get(counter);
    b.if(b.op('le', int(end), i), () => b.break(label));
    build(i);
    b.set(counter, b.op('add', i, int(step)));
  });
}

/** The kernel with what `build` emits ahead of its body, and what `build` returns. */
export function withPrologue<T>(kernel: IrKernel, build: (b: Builder) => T): [IrKernel, T] {
  const b = new Builder(kernel.nextId);
  const built = build(b);
  return [{ ...kernel, body: [...b.body, ...kernel.body], nextId: b.nextId }, built];
}
