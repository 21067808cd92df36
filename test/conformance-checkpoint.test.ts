import { checkpointCases, quickSuite } from '@lockstep-gpu/conformance';
import { cpu, sanitizer } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';
import { testConformance } from './conformance-suite.ts';

/** `lockstep conform --checkpoint` runs them all. Here each backend takes its own share of those that hold control flow. */
function share(offset: number, every: number) {
  const cases = quickSuite.filter(({ address }) =>
    /^(language|groups|subgroups|atomics|failures|launch|fragments\/pipeline)\//.test(address),
  );
  const stopped = checkpointCases(cases, { everyPoint: 48, atRandom: 8 });
  const batches = [...new Set(stopped.map(({ batch }) => batch))].filter((_, i) => i % every === offset);
  return stopped.filter(({ batch }) => batches.includes(batch));
}

await testConformance('cpu', cpu, share(0, 1));
await testConformance('sanitizer', sanitizer, share(0, 7));
await testConformance('opencl', opencl, share(1, 11));
await testConformance('webgpu', webgpu, share(2, 7));
await testConformance('cuda', cuda, share(0, 1));
