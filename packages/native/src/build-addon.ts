/**
 * build-addon [package folder] [--target linux-x64,…|all] [--optional]
 *
 * Builds a backend's addon for this machine, or with `--target` for a release. With `--optional` a failure is recorded
 * for `loadAddon`, and the exit code is 0.
 */
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { addonFiles, HOST } from './addon-files.ts';
import { compileAddon, ZIG_TARGETS } from './compile-addon.ts';

const REASON_LINES = 12;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { target: { type: 'string' }, optional: { type: 'boolean' } },
});
const directory = resolve(positionals[0] ?? '.');

function reasonOf({ code, path, stderr, message }: NodeJS.ErrnoException & { stderr?: string }): string {
  return code === 'ENOENT' && stderr !== undefined ? `\`${path}\` is not installed` : stderr?.trim() || message;
}

function build(platform: string, portable: boolean): void {
  if (portable && !Object.hasOwn(ZIG_TARGETS, platform)) {
    throw new Error(`There is no target "${platform}". Choose from ${Object.keys(ZIG_TARGETS).join(', ')}, or all.`);
  }
  const { binary, failure } = addonFiles(directory, platform);
  mkdirSync(dirname(binary), { recursive: true });
  const scratch = mkdtempSync(join(dirname(binary), 'build-'));
  try {
    compileAddon(join(directory, 'addon'), join(scratch, 'addon.node'), platform, portable);
    // Renaming leaves the old file intact for any process that has it loaded.
    renameSync(join(scratch, 'addon.node'), binary);
    rmSync(failure, { force: true });
    console.log(`Built ${binary}`);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

try {
  if (flags.target === undefined) build(HOST, process.platform === 'win32');
  else
    for (const name of flags.target === 'all' ? Object.keys(ZIG_TARGETS) : flags.target.split(',')) build(name, true);
} catch (error) {
  const reason = reasonOf(error as Error);
  console.error(`The addon failed to build: ${reason}`);
  if (flags.optional) {
    const { binary, failure } = addonFiles(directory);
    rmSync(binary, { force: true });
    writeFileSync(failure, reason.split('\n').slice(0, REASON_LINES).join('\n'));
  } else {
    process.exitCode = 1;
  }
}
