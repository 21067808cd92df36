/** A backend that prints each kernel as the cuda backend would, imports that text again, and runs it on the CPU. */
import { type BufferMemory, inout, LaunchHeader, lower, type Params, rewrite, u32 } from '@lockstep-gpu/compiler';
import { wrapBackend } from '@lockstep-gpu/conformance';
import type { Backend } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { importPtx } from '../packages/import/src/index.ts';

const target = cuda.offlineTarget();
/** The importer reads no matrix or copy instructions, so those take their portable lowering. */
const portable = { ...target.features, matrixFormats: [], matrixLoads: false, asyncCopies: false };
const numbered = (prefix: string, count: number, param: Params[string]) =>
  Array.from({ length: count }, (_, i) => [prefix + i, param] as const);

export const throughPtx: Backend = wrapBackend(cpu, {
  info: (info) => ({ ...info, name: 'PTX on JavaScript', features: portable }),
  device: (device, { features }) => ({
    compile(kernel) {
      const buffers = kernel.memories.filter((memory): memory is BufferMemory => memory.space === 'buffer');
      const stated: Params = Object.fromEntries([
        ...numbered('buffer', buffers.length, inout(u32)),
        ...numbered('word', kernel.argumentWords, u32),
      ]);
      const text = cuda.emit(kernel, target);
      const imported = importPtx(text, { params: { lockstep_kernel: stated }, checked: false }).lockstep_kernel;
      const shape = { ...kernel, box: {}, absent: [], fixed: { sharedBytes: target.limits.maxSharedBytes } };
      // With no checks, the imported kernel reads neither its own header nor its buffers' lengths.
      const ir = rewrite(imported.translate(shape), (s, b) => {
        if (s.kind !== 'argument') return undefined;
        return [b.argument(s.word - LaunchHeader.words - buffers.length, s.result.type as 'u32')];
      });
      const specialization = { exactThreads: false, grid: 'direct', buffers, multiplesOfFour: [] } as const;
      return device.compile(lower(ir, features, specialization).kernel);
    },
  }),
});
