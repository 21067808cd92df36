import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll } from 'vitest';

const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const tsx = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;

/** A user's project outside the repository, with Lockstep installed. Gives a function that runs the command in it. */
export function project(files) {
  const cwd = mkdtempSync(join(tmpdir(), 'lockstep cli '));
  afterAll(() => rmSync(cwd, { recursive: true }));
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(inPackage('node_modules/@lockstep-gpu'), join(cwd, 'node_modules/@lockstep-gpu'), 'junction');
  for (const [name, text] of Object.entries({ 'package.json': '{ "type": "module" }', ...files })) {
    writeFileSync(join(cwd, name), text);
  }
  return (...args) =>
    new Promise((resolve) => {
      const node = ['--conditions=lockstep-source', '--import', tsx, inPackage('src/main.ts')];
      execFile(process.execPath, [...node, ...args], { cwd, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
        resolve({
          code: error?.code ?? 0,
          stdout,
          stderr,
          get results() {
            return JSON.parse(stdout).results;
          },
        }),
      );
    });
}
