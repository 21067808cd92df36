import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { locateCompiler } from '@lockstep-gpu/compiler';

/** A digest of the modules under a directory. Undefined if one changed since `loadedAt`, as it may not be what runs. */
export function digestOfModules(directory: string, loadedAt: number): string | undefined {
  const hash = createHash('sha256');
  const names = readdirSync(directory, { recursive: true, encoding: 'utf8' });
  for (const name of names.filter((file) => /(?<!\.d|\.test)\.[jt]s$/.test(file)).sort()) {
    const code = readFileSync(join(directory, name));
    if (statSync(join(directory, name)).ctimeMs >= loadedAt) return undefined;
    hash.update(`${name} ${code.length} `).update(code);
  }
  return hash.digest('hex');
}

export function digestOfCompiler(locate: () => string): string | undefined {
  // webpack writes in the place that the compiler was bundled from, where another version may be by now.
  if (!/import[._]meta_*\.url/.test(String(locate))) return undefined;
  try {
    const directory = dirname(fileURLToPath(locate()));
    // In a bundle the location is the bundle's, which says nothing of where the rest of the compiler went.
    if (basename(directory) !== 'lower') return undefined;
    return digestOfModules(dirname(directory), Date.now() - 1000 * process.uptime());
  } catch {
    return undefined;
  }
}

let known: { version: string | undefined } | undefined;

/** The code itself and not a version number, which would miss a change in a checkout or a patched package. */
export function compilerVersion(): string | undefined {
  known ??= { version: digestOfCompiler(locateCompiler) };
  return known.version;
}
