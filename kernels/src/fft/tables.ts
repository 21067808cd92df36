/** The constants that passes read. They are worked out in f64 on the host, so no device's sine enters into them. */
import { type Buffer, type Device, helper, type ReadonlyKernelArray, type VectorType, vec2 } from '@lockstep-gpu/core';
import { type Complex, rootOfUnity, times } from './butterfly.ts';
import type { Float, PassShape } from './pass.ts';
import { planStages, tabulatedPowers } from './stages.ts';

export type ComplexType<T extends Float = Float> = VectorType<T, 'x' | 'y'>;

/** A key for the device's cache, and the way to make the table if it is not there. */
export interface Table {
  readonly key: string;
  make(device: Device): Buffer<ComplexType>;
}

function table(type: Float, name: string, length: number, entry: (index: number) => Complex): Table {
  const make = (device: Device) => {
    const values = type.size === 4 ? new Float32Array(2 * length) : new Float64Array(2 * length);
    for (let i = 0; i < length; i++) {
      const { x, y } = entry(i);
      values[2 * i] = x;
      values[2 * i + 1] = y;
    }
    return device.upload(vec2(type), values);
  };
  return { key: `fft ${type.name} ${name}`, make };
}

export function stageTwiddles({ type, tiling, route }: PassShape): Table {
  const stages = planStages(tiling, route, 2 * type.size).flatMap((transform) => transform.slice(1));
  const rows = stages.flatMap(({ radix, done }) => tabulatedPowers(radix).map((power) => ({ radix, done, power })));
  const make = (device: Device) => {
    const roots = rows.flatMap(({ radix, done, power }) =>
      Array.from({ length: done }, (_, k) => rootOfUnity(k * power, done * radix)),
    );
    return device.upload(vec2(type), roots);
  };
  return { key: `fft ${type.name} stages ${tiling.radices} ${route.isDouble}`, make };
}

/** For `pairs` complex numbers that stand for twice as many real ones. */
export const untanglingRoots = (type: Float, pairs: number): Table =>
  table(type, `untangle ${pairs}`, pairs, (k) => rootOfUnity(k, 2 * pairs));

const FINE_ROOT_BITS = 11;

/**
 * Any power of a long axis's root is a coarse one times a fine one. The fine ones come first, each less 1, so that their
 * rounding is lost in the sum.
 */
export function longRoots(type: Float, period: number): Table {
  const fine = 2 ** FINE_ROOT_BITS;
  return table(type, `roots ${period}`, fine + Math.ceil(period / fine), (i) => {
    if (i >= fine) return rootOfUnity((i - fine) * fine, period);
    return { x: -2 * rootOfUnity(i, 2 * period).y ** 2, y: rootOfUnity(i, period).y };
  });
}

export const rootFrom = helper({
  uses: () => [times, FINE_ROOT_BITS],
  body(roots: ReadonlyKernelArray<Complex>, power: number): Complex {
    const { x, y } = roots[(1 << FINE_ROOT_BITS) + (power >> FINE_ROOT_BITS)]!;
    const step = times({ x, y }, roots[power & ((1 << FINE_ROOT_BITS) - 1)]!);
    return { x: x + step.x, y: y + step.y };
  },
});

/** `exp(-πi k² / length)`. The square is reduced exactly, in two halves that each fit a double. */
function chirpAt(k: number, length: number): Complex {
  const period = 2 * length;
  return rootOfUnity((((k * (k >>> 16)) % period) * 2 ** 16 + k * (k & 0xffff)) % period, period);
}

export const chirp = (type: Float, length: number): Table =>
  table(type, `chirp ${length}`, length, (k) => chirpAt(k, length));

/** What Bluestein's algorithm convolves with: the conjugate chirp, wrapped round `period`, and scaled for the way back. */
export const wrappedChirp = (type: Float, length: number, period: number): Table =>
  table(type, `wrapped chirp ${length} ${period}`, period, (i) => {
    const k = Math.min(i, period - i);
    const { x, y } = k < length ? chirpAt(k, length) : { x: 0, y: 0 };
    return { x: x / period, y: -y / period };
  });
