import { i32, inout, input, kernel, output, u32 } from '@lockstep-gpu/core';

const INCREMENT = 1013904223;

/** `visits` shows work that was done twice or not at all. */
export const churn = kernel({
  name: 'churn',
  params: { out: output(u32), visits: inout(i32), seeds: input(u32), factor: u32, laps: i32, steps: i32 },
  groupSize: 4,
  uses: () => [INCREMENT],
  body({ out, visits, seeds, factor, laps, steps }, gpu) {
    const i = gpu.globalId.x;
    let x = seeds[i]!;
    for (let lap = 0; lap < laps; lap++) {
      for (let step = 0; step < steps; step++) x = x * factor + INCREMENT;
      visits[i] = visits[i]! + 1;
    }
    out[i] = x;
  },
});

const THREADS = 8;
const STEPS = 1000;
export const seeds = Uint32Array.from({ length: THREADS }, (_, i) => Math.imul(i + 1, 2654435761));
export const config = { threads: THREADS };
export const FOR_EVER = 2 ** 31 - 1;

export const churnArgs = (laps, factor = 1664525) => ({
  out: { zeros: THREADS },
  visits: { zeros: THREADS },
  seeds,
  factor,
  laps,
  steps: STEPS,
});

/** By squaring the step, so that billions take no time. */
export function expectedChurn({ laps, steps, factor }) {
  let out = seeds;
  for (let [left, a, c] = [laps * steps, factor, INCREMENT]; left > 0; left = Math.floor(left / 2)) {
    if (left % 2) out = out.map((x) => Math.imul(x, a) + c);
    [a, c] = [Math.imul(a, a), (Math.imul(a, c) + c) | 0];
  }
  return { out, visits: new Int32Array(THREADS).fill(laps) };
}
