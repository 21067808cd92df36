/** Loads the modules that a command line names. */
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Backend, isBackend, isKernel, type Kernel } from '@lockstep-gpu/core';
import { ExitCode, messageOf, printFailure, UsageError } from './terminal.ts';

type Exports = Readonly<Record<string, unknown>>;

/** A file, or a package installed where the command runs. */
function locate(specifier: string): string {
  if (existsSync(specifier)) return resolve(specifier);
  try {
    return createRequire(resolve('lockstep')).resolve(specifier);
  } catch {
    throw new UsageError(`there is no file or installed package "${specifier}"`);
  }
}

export async function importUserModule(specifier: string): Promise<Exports> {
  const url = pathToFileURL(locate(specifier)).href;
  if (/\.(cu|ptx|cl|wgsl)$/.test(specifier)) {
    throw new UsageError(`${specifier} is not a .ts or .js module; \`lockstep wrap\` makes one of it`);
  }
  // Not `tsImport`, which would give even an ES module a copy of Lockstep of its own, with other error classes.
  (await import('tsx/esm/api')).register();
  (await import('tsx/cjs/api')).register();
  // What the module prints, now or later, must not end up in JSON or generated code.
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // Otherwise a script that ends with `process.exit(0)` would pass for a clean run.
  const onExit = (code: number) =>
    code === 0 && printFailure(`${specifier} ended the process as it loaded`, ExitCode.usage);
  process.on('exit', onExit);
  try {
    return await import(url);
  } catch (error) {
    throw new UsageError(`cannot load ${specifier}: ${messageOf(error)}`);
  } finally {
    process.off('exit', onExit);
  }
}

/** Exports, and the members of a default export, which is where a CommonJS module's exports are. */
export const membersOf = (exports: Exports): Exports => {
  const fallback = exports.default;
  return typeof fallback === 'object' && !isKernel(fallback) ? { ...fallback, ...exports } : exports;
};

/** By the names that they are exported under. */
export function kernelsOf(exports: Exports, specifier: string): Record<string, Kernel> {
  const kernels = Object.entries(membersOf(exports)).filter((entry): entry is [string, Kernel] => isKernel(entry[1]));
  if (kernels.length === 0) throw new UsageError(`${specifier} exports no kernel: export the result of kernel({ … })`);
  return Object.fromEntries(kernels);
}

export function backendOf(exports: Exports, specifier: string): Backend {
  if (isBackend(exports.default)) return exports.default;
  const [backend, ...others] = new Set(Object.values(membersOf(exports)).filter(isBackend));
  if (!backend) throw new UsageError(`${specifier} exports no Backend: an object with name, devices() and open()`);
  if (others.length > 0) throw new UsageError(`${specifier} exports several backends: make one the default export`);
  return backend;
}
