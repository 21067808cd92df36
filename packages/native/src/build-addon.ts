/** Builds the addon of the package in the working directory. A failure is recorded for `loadAddon`, not raised. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { addonFiles } from './addon.ts';

const REASON_LINES = 12;

/** Node's own headers save a download, where its installation has them. */
function localHeaders(): string[] {
  const prefix = dirname(dirname(process.execPath));
  return existsSync(join(prefix, 'include', 'node', 'node_api.h')) ? [`--nodedir=${prefix}`] : [];
}

/** Returns why the build failed, if it did. */
function runNodeGyp(): string | undefined {
  const { resolve } = createRequire(import.meta.url);
  const { status, stderr, error } = spawnSync(
    process.execPath,
    [
      resolve('node-gyp/bin/node-gyp.js'),
      'rebuild',
      '--loglevel=error',
      ...localHeaders(),
      '--',
      `-Dshared_include=${fileURLToPath(new URL('../include', import.meta.url))}`,
      `-Dnapi_include=${dirname(resolve('node-addon-api'))}`,
    ],
    { cwd: 'addon', encoding: 'utf8' },
  );
  if (status === 0) return undefined;
  console.warn(stderr);
  return error?.message ?? stderr.trim().split('\n').slice(0, REASON_LINES).join('\n');
}

const { binary, failure } = addonFiles(process.cwd());
const reason = runNodeGyp();
mkdirSync(dirname(binary), { recursive: true });
if (reason === undefined) {
  // Renaming leaves the old file intact for any process that has it loaded.
  renameSync(join('addon', 'build', 'Release', 'addon.node'), binary);
  rmSync(failure, { force: true });
} else {
  rmSync(binary, { force: true });
  writeFileSync(failure, reason);
  console.warn('The addon failed to build, so this backend will be unavailable.');
}
rmSync(join('addon', 'build'), { recursive: true, force: true });
