/** Finds the text of an `#include`: among the given texts, else on disk where there is one. */
import type { Source } from '@lockstep-gpu/compiler';

export interface IncludeOptions {
  /** The source's path: errors name it, and `#include "…"` looks in its folder. */
  readonly file?: string | undefined;
  /** Texts by the name that `#include` gives. These come before any file. */
  readonly includes?: Readonly<Record<string, string>> | undefined;
  /** Further folders to look in, as with `-I`. */
  readonly includeDirs?: readonly string[] | undefined;
}

/** Resolves `.` and `..`, without Node's `path`. */
function normalized(path: string): string {
  const steps: string[] = [];
  for (const step of path.split('/')) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '.') steps.push(step);
  }
  return steps.join('/');
}

/** One name for a file, however it was reached. */
export const absolute = (file: string): string =>
  globalThis.process?.getBuiltinModule?.('node:path').resolve(file) ?? file;

/** A file is not read if it has more than `mostBytes`. */
export function findInclude(
  name: string,
  from: string | undefined,
  { includes = {}, includeDirs = [] }: IncludeOptions,
  mostBytes: number,
): Required<Pick<Source, 'file' | 'text'>> | 'too large' | undefined {
  const beside = (from?.replace(/[^/]*$/, '') ?? '') + name;
  const paths = [beside, name, ...includeDirs.map((folder) => `${folder.replace(/\/$/, '')}/${name}`)];
  const given = paths.flatMap((path) => [normalized(path), path]).find((key) => Object.hasOwn(includes, key));
  if (given !== undefined) return { file: given, text: includes[given]! };

  const fs = globalThis.process?.getBuiltinModule?.('node:fs');
  const path = globalThis.process?.getBuiltinModule?.('node:path');
  if (!fs || !path) return undefined;
  for (const folder of from === undefined ? includeDirs : [path.dirname(from), ...includeDirs]) {
    const file = path.isAbsolute(name) ? name : path.join(folder, name);
    const stats = fs.existsSync(file) ? fs.statSync(file) : undefined;
    if (!stats?.isFile()) continue;
    return stats.size > mostBytes ? 'too large' : { file, text: fs.readFileSync(file, 'utf8') };
  }
  return undefined;
}
