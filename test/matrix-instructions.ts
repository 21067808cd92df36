import { resultsOf, rewrite } from '@lockstep-gpu/compiler';
import { lowerMatrices } from '../packages/compiler/src/lower/matrices.ts';

/** A kernel that was lowered for NVIDIA's matrix and copy instructions, as one that the cpu backend can run. */
export function withoutMatrixInstructions(kernel, features) {
  const apart = rewrite(kernel, (s, b) => {
    if (s.kind === 'copy') {
      b.emit({ kind: 'store', address: s.target, type: 'u32', values: b.load(s.source, 'u32', s.bytes / 4, s.reads) });
    } else if (s.kind === 'matrixLoad') {
      const values = s.results[0].type === 'f32' ? b.load(s.source, 'f32', 4) : b.load(s.source, 'u16', 8);
      b.emit({ kind: 'spread', transposed: s.transposed, values, results: s.results });
    } else return undefined;
    return resultsOf(s);
  });
  return lowerMatrices(apart, features);
}
