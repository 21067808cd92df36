/** Assembles the PTX of every kernel variant that the suite launches. It needs `ptxas`, but no GPU. */
import { execFile, spawnSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { quickSuite, Runner, wrapBackend } from '@lockstep-gpu/conformance';
import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { expect, test } from 'vitest';
import { emulate } from '../packages/compiler/src/emulate/index.ts';
import { isRequired } from './environment.ts';
import { withoutMatrixInstructions } from './matrix-instructions.ts';

const ARCHITECTURE = 'sm_90';
const hasPtxas = spawnSync('ptxas', ['--version']).status === 0;

test('the suite passes when lowered for CUDA, and ptxas accepts all its PTX', { timeout: 900_000 }, async ({
  skip,
}) => {
  if (!hasPtxas && !isRequired('ptxas')) skip('ptxas is not installed');
  const target = cuda.offlineTarget(ARCHITECTURE);
  const modules = new Map();
  let running = '';
  // The cpu backend runs the kernels that core lowers for CUDA, so that each case goes on to its later launches.
  const lookalike = wrapBackend(cpu, {
    info: (info) => ({ ...info, ...target }),
    device: (device, { features }) => ({
      compile(kernel) {
        modules.set(cuda.emit(kernel, target), `${running}: ${kernel.name}`);
        return device.compile(emulate(withoutMatrixInstructions(kernel, features), features));
      },
    }),
  });
  const problems = [];
  const runner = await Runner.open(lookalike);
  for (const entry of quickSuite) {
    running = entry.address;
    const { status, reason } = await runner.run(entry);
    if (status !== 'pass') problems.push(`${running}: ${reason}`);
  }
  await runner.close();

  const folder = await mkdtemp(join(tmpdir(), 'lockstep-ptx-'));
  try {
    for (const [ptx, origin] of modules) {
      await writeFile(join(folder, 'kernel.ptx'), ptx);
      await promisify(execFile)('ptxas', [`-arch=${ARCHITECTURE}`, '-O1', 'kernel.ptx'], { cwd: folder }).catch(
        (error) => problems.push(`${origin}: ${error.message}`),
      );
    }
  } finally {
    await rm(folder, { recursive: true });
  }
  expect(problems).toEqual([]);
  expect(modules.size).toBeGreaterThan(100);
});
