/** Each mishap must end in a clear error or a right result. A hang or a crash would take a test runner with it. */
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';
import { describe, expect, test } from 'vitest';
import { firstDevice } from '../packages/native/test/contract.ts';
import { FROM_SOURCE } from './environment.ts';

function run(backend: string, ...scenarios: string[]) {
  const script = fileURLToPath(new URL('mishaps/scenarios.ts', import.meta.url));
  const args = [...FROM_SOURCE, '--expose-gc', script, backend, ...scenarios];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { timeout: 100_000, killSignal: 'SIGKILL' }, (error, stdout, stderr) => {
      const status = error ? (error.signal ?? error.code) : 0;
      resolve({ status, passed: stdout.split('\n').filter(Boolean), ...(status && status !== 7 && { stderr }) });
    });
  });
}

for (const backend of [cpu, cuda, opencl, webgpu]) {
  const { info, skipped } = await firstDevice(backend);
  const expectToPass = async (...passed: string[]) =>
    expect(await run(backend.name, ...passed)).toEqual({ status: 0, passed });

  describe.skipIf(skipped)(`${backend.name}${skipped}`, () => {
    test('survives disposal, closing and spoilt host arrays, and exits when left open', () =>
      expectToPass('disposeInFlight', 'closeInFlight', 'hostArrays', 'forgottenBuffers', 'leaveOpen'));

    test('serves several workers at once', () => expectToPass('workers'));

    test('exits at once with work in flight', async () => {
      expect(await run(backend.name, 'exitInFlight')).toEqual({ status: 7, passed: [] });
    });

    // Elsewhere the memory is the host's, and the system would kill a process rather than refuse it.
    test.skipIf(info?.type !== 'gpu' && backend !== opencl)('carries on after running out of memory', () =>
      expectToPass('outOfMemory'),
    );

    // The other backends offer no safe way to lose a device.
    test.skipIf(backend !== cuda && backend !== webgpu)('rejects every pending promise of a lost device', () =>
      expectToPass('lostDevice'),
    );
  });
}
