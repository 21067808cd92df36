import type { Device } from '@lockstep-gpu/core';

const BATCHES = 3;

/**
 * Milliseconds a call: the best of a few batches of back-to-back calls, each about `batchMs` long. A call that returns a
 * promise is awaited. There are hundreds of rows, so this is much briefer than the other benchmarks' measure.
 */
export async function bestTime(call: () => unknown, batchMs: number, device?: Device): Promise<number> {
  const batch = async (count: number) => {
    const start = performance.now();
    for (let i = 0; i < count; i++) {
      const outcome = call();
      if (outcome instanceof Promise) await outcome;
    }
    await device?.synchronize();
    return (performance.now() - start) / count;
  };
  let best = await batch(1);
  for (let i = 0, spent = best; i < BATCHES && spent < 10 * batchMs; i++) {
    const count = Math.ceil(batchMs / best);
    const each = await batch(count);
    [best, spent] = [Math.min(best, each), spent + each * count];
  }
  return best;
}
