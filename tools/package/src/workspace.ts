/** The packages that are published. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../../..');
export const SCOPE = '@lockstep-gpu/';

export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly files: readonly string[];
  readonly exports?: Readonly<Record<string, { readonly node?: string; readonly default: string }>>;
  readonly dependencies?: Readonly<Record<string, string>>;
}

export interface Package extends Manifest {
  readonly directory: string;
  /** The name without its scope. */
  readonly short: string;
}

export const manifestIn = (directory: string): Manifest =>
  JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));

export function packageIn(directory: string): Package {
  const manifest = manifestIn(directory);
  return { ...manifest, directory, short: manifest.name.slice(SCOPE.length) };
}

/** Each comes after those that it depends on. */
export function publishedPackages(): Package[] {
  const folders = ['kernels', ...readdirSync(join(ROOT, 'packages')).map((name) => `packages/${name}`)];
  const all = folders
    .filter((path) => existsSync(join(ROOT, path, 'package.json')))
    .map((path) => packageIn(join(ROOT, path)));
  const withDependencies = (one: Package): Package[] => [
    ...all.filter(({ name }) => one.dependencies?.[name]).flatMap(withDependencies),
    one,
  ];
  return [...new Set(all.flatMap(withDependencies))];
}

/** What the packages need from outside the repository. The root, which holds them all, must depend on the same. */
export function outsideDependencies(): Record<string, string> {
  const entries = publishedPackages().flatMap(({ dependencies = {} }) => Object.entries(dependencies));
  return Object.fromEntries(
    entries.filter(([name]) => !name.startsWith(SCOPE)).sort(([a], [b]) => (a < b ? -1 : +(a > b))),
  );
}
