import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { locateCompiler } from '@lockstep-gpu/compiler';

const MODULE = /(?<!\.d|\.test)\.[jt]s$/;
/** The files that the compiler's package holds for Node. */
const OWN_BUNDLE = /^compiler(-[\w-]+)?\.bundle\.js$/;

/** A digest of the modules under a directory. Undefined if one changed since `loadedAt`, as it may not be what runs. */
export function digestOfModules(directory: string, loadedAt: number, bundled = false): string | undefined {
  const hash = createHash('sha256');
  const names = readdirSync(directory, { recursive: !bundled, encoding: 'utf8' });
  for (const name of names.filter((file) => (bundled ? OWN_BUNDLE : MODULE).test(file)).sort()) {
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
    const path = fileURLToPath(locate());
    const directory = dirname(path);
    const loadedAt = Date.now() - 1000 * process.uptime();
    if (OWN_BUNDLE.test(basename(path))) return digestOfModules(directory, loadedAt, true);
    // In any other bundle the location is the bundle's, which says nothing of where the rest of the compiler went.
    if (basename(directory) !== 'lower') return undefined;
    return digestOfModules(dirname(directory), loadedAt);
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
