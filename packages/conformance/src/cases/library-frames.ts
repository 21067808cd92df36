/** What the cases of the library's dense calls share. */
import type { ScalarType } from '@lockstep-gpu/compiler';
import type { Buffer, Device } from '@lockstep-gpu/core';
import type { Context } from '../case.ts';
import { expectValues } from '../expect.ts';
import type { Scalar } from '../numbers.ts';
import { poisonOf, times } from '../values.ts';
import { withLimits } from '../wrap-backend.ts';

/** Operands and outputs lie `start` elements into poisoned buffers, whose margins must come through untouched. */
export function framed<T extends ScalarType>(
  context: Context,
  type: T,
  contents: readonly Scalar[] | number,
  start: number,
) {
  const poison = (count: number) => times(count, () => poisonOf(type) as Scalar);
  const values = typeof contents === 'number' ? poison(contents) : contents;
  const whole = context.upload(type, [...poison(start), ...values, ...poison(5)] as never);
  return {
    view: whole.view(start, start + values.length) as Buffer<T>,
    expect: async (what: string, expected: readonly unknown[]) =>
      expectValues((i) => `${what}[${i - start}]`, await whole.read(), [...poison(start), ...expected, ...poison(5)]),
  };
}

/** A GPU runs a size past the lowest cap on a grid. Anything slower runs the same folded code on a small one. */
export async function pastTheCap(
  { backend, device, open }: Context,
  large: number,
  small: number,
): Promise<[Device, number]> {
  const isGpu = device.info.type === 'gpu';
  const cap = isGpu ? 65535 : 1;
  return [await open(withLimits(backend, { maxGroupCount: [cap, cap, cap] })), isGpu ? large : small];
}
