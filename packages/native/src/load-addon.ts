import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BackendUnavailableError } from '@lockstep-gpu/core';
import { addonFiles, HOST } from './addon-files.ts';

const packageOf = (moduleUrl: string) => join(fileURLToPath(moduleUrl), '..', '..');

const quoted = (path: string) => (process.platform === 'win32' ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`);

/** Paths, because package managers link no commands of indirect dependencies. */
function buildCommand(directory: string): string {
  const script = join(packageOf(import.meta.url), 'dist', 'build-addon.js');
  return `node ${quoted(script)} ${quoted(directory)}`;
}

/** Loads the addon of the package whose `src` or `dist` holds `moduleUrl`, or says why there is none. */
export function loadAddon<Addon>(backend: string, moduleUrl: string): Addon {
  const directory = packageOf(moduleUrl);
  const { binary, failure } = addonFiles(directory);
  const unavailable = (reason: string) => {
    const compiler = process.platform === 'win32' ? 'Zig' : 'a C++17 compiler';
    const fix = existsSync(join(directory, 'addon'))
      ? `With ${compiler} installed, build it by running: ${buildCommand(directory)}`
      : `If this program is a bundle, mark @lockstep-gpu/${backend} and @lockstep-gpu/core as external.`;
    return new BackendUnavailableError(`the ${backend} addon ${reason}\n${fix}`);
  };
  if (existsSync(binary)) {
    try {
      return createRequire(import.meta.url)(binary);
    } catch (error) {
      throw unavailable(`does not load: ${(error as Error).message}`);
    }
  }
  if (existsSync(failure)) throw unavailable(`failed to build: ${readFileSync(failure, 'utf8')}`);
  throw unavailable(`was not found for ${HOST}.`);
}
