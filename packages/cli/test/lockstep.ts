import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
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
  /** `node` holds further options for Node. */
  const start = (args, { env, node = [] } = {}) => {
    const flags = ['--conditions=lockstep-source', '--import', tsx, ...node];
    const options = { cwd, env: { ...process.env, LOCKSTEP_STORE: undefined, ...env }, maxBuffer: 2 ** 26 };
    const running = promisify(execFile)(process.execPath, [...flags, inPackage('src/main.ts'), ...args], options);
    const done = running
      .catch((failed) => failed)
      .then(({ code = 0, stdout, stderr }) => ({
        code,
        stdout,
        stderr,
        get results() {
          return JSON.parse(stdout).results;
        },
      }));
    return { child: running.child, done };
  };
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  return Object.assign((...args) => start(args).done, { start, read });
}
