import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';
import { BackendUnavailableError } from '@lockstep-gpu/core';
import { beforeAll, expect, test, vi } from 'vitest';
import { isRequired } from '../../../test/environment.ts';
import { nodesOf, PAGES, placeOf, ROOT } from './pages.ts';
import { gist, programsOf } from './programs.ts';

// With no NVIDIA GPU, a program that opens cuda gets the cpu backend's device.
vi.mock('@lockstep-gpu/cuda', async (original) => {
  const real = await original();
  const { devices, open } = (await import('@lockstep-gpu/cpu')).cpu;
  return real.cuda.devices().then(
    () => real,
    () => ({ ...real, cuda: { ...real.cuda, devices, open } }),
  );
});

/** It needs Redis and a worker, which packages/cluster/test/manual.test.ts starts for it. */
const RUN_ELSEWHERE = 'docs/cluster.md:';
const FOLDER = join(import.meta.dirname, '../build/snippets');
const PROGRAMS = PAGES.flatMap(programsOf);
const fileOf = ({ place }) => join(FOLDER, `${place.replaceAll(/[/:]/g, '-')}.ts`);

beforeAll(() => {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  for (const program of PROGRAMS) writeFileSync(fileOf(program), program.code);
  writeFileSync(join(FOLDER, 'tsconfig.json'), JSON.stringify({ extends: '../../tsconfig.json', include: ['*.ts'] }));
  const home = process.cwd();
  process.chdir(FOLDER);
  return () => process.chdir(home);
});

test('no snippet hides in a block that nothing checks', () => {
  const hides = ({ lang, value }) =>
    !['ts', 'sh'].includes(lang) &&
    (![null, 'text', 'json'].includes(lang) || /^(import|export|const|await|lockstep) /m.test(value));
  const hidden = PAGES.flatMap((page) =>
    nodesOf(page, 'code')
      .filter(hides)
      .map((block) => placeOf(page, block)),
  );
  expect(hidden).toEqual([]);
  expect(PROGRAMS.filter(({ code }) => /@ts-(ignore|nocheck)/.test(code))).toEqual([]);
});

test("every snippet type-checks against the packages' entry points", () => {
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, '--project', FOLDER], { encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
});

for (const program of PROGRAMS.filter(({ place }) => !place.startsWith(RUN_ELSEWHERE))) {
  test(`${program.place} runs, and prints what it claims`, async ({ skip, onTestFinished }) => {
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    await import(fileOf(program)).catch((error) => {
      const named = ['opencl', 'webgpu'].filter((name) => program.code.includes(`/${name}'`));
      if (error instanceof BackendUnavailableError && named.length > 0 && !named.some(isRequired)) skip(error.message);
      throw error;
    });
    let printed = log.mock.calls.map((values) => gist(format(...values)));
    for (const claim of program.claims.map(gist)) {
      expect(printed, printed.join('\n')).toContain(claim);
      printed = printed.slice(printed.indexOf(claim) + 1);
    }
  });
}
