/** Runs the suite through OpenCL C and back: each lowered kernel is printed, imported, and run on the cpu backend. */
import { constant, genericSpecialization, LaunchHeader, lower, rewrite } from '@lockstep-gpu/compiler';
import { wrapBackend } from '@lockstep-gpu/conformance';
import { cpu } from '@lockstep-gpu/cpu';
import { importOpenCL } from '@lockstep-gpu/import';
import { opencl } from '@lockstep-gpu/opencl';
import { testConformance } from './conformance-suite.ts';

const target = opencl.offlineTarget();
const buffersOf = (kernel) => kernel.memories.filter(({ space }) => space === 'buffer');

/** The printed kernel takes each buffer with an offset, and then the original's argument words as one struct. */
function roundTrip(original) {
  const { entry } = importOpenCL(opencl.emit(original, target), { file: 'emitted.cl', checked: false });
  const { groupSize, subgroupSize, argumentWords } = original;
  const imported = entry.translate({ groupSize, subgroupSize, occupancy: 0, box: {}, absent: [] });
  const buffers = buffersOf(original);
  const firstWord = LaunchHeader.words + 3 * buffers.length;
  const rewired = rewrite(imported, (s, b) => {
    if (s.kind !== 'argument') return undefined;
    return [s.word < firstWord ? constant(s.result.type, 0) : b.argument(s.word - firstWord, s.result.type)];
  });
  const memories = rewired.memories.map((memory, i) =>
    i < buffers.length ? { ...buffers[i], id: memory.id } : memory,
  );
  return { ...rewired, name: original.name, memories, argumentWords };
}

const throughOpenCL = wrapBackend(cpu, {
  info: (info) => ({ ...info, features: target.features }),
  device: (device, { features }) => ({
    compile(kernel) {
      const imported = roundTrip(kernel);
      return device.compile(lower(imported, features, genericSpecialization(imported)).kernel);
    },
  }),
});

await testConformance('OpenCL C, printed and imported', throughOpenCL);
