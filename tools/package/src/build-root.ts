/**
 * Makes the root a package of its own, for installs from a git URL. The packages go whole into `dist/node_modules`,
 * where they find each other by their usual names, and each subpath of the root re-exports one of their entries.
 */
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { buildPackage } from './build-package.ts';
import { type Package, publishedPackages, ROOT } from './workspace.ts';

const DIST = join(ROOT, 'dist');

function write(path: string, text: string): void {
  mkdirSync(dirname(join(DIST, path)), { recursive: true });
  writeFileSync(join(DIST, path), text);
}

/** npm knows nothing of the workspace. It has installed only the root's dependencies, which serve every package. */
function link({ name, directory }: Package): void {
  const path = join(ROOT, 'node_modules', name);
  mkdirSync(dirname(path), { recursive: true });
  if (!existsSync(path)) symlinkSync(directory, path, 'junction');
}

function copy({ name, directory, files }: Package): void {
  for (const entry of ['package.json', ...files.filter((pattern) => !pattern.startsWith('!'))]) {
    cpSync(join(directory, entry), join(DIST, 'node_modules', name, entry), {
      recursive: true,
      filter: (path) => !path.endsWith('.test.ts'),
    });
  }
}

function expose({ name, short, directory, exports = {} }: Package): void {
  for (const [subpath, entry] of Object.entries(exports)) {
    const from = `from '${posix.join(name, subpath)}';\n`;
    const hasDefault = /^export default /m.test(readFileSync(join(directory, entry.default), 'utf8'));
    const text = `export * ${from}${hasDefault ? `export { default } ${from}` : ''}`;
    for (const extension of ['.js', '.d.ts']) write(join(short, subpath) + extension, text);
  }
}

// For a git URL, pnpm runs `prepack` and npm runs `prepare`, twice. `prepare` also runs on every install in a checkout.
const { npm_lifecycle_event: event, npm_config_user_agent: agent = '' } = process.env;
if (event !== 'prepare' || !(agent.startsWith('pnpm') || existsSync(DIST))) {
  const packages = publishedPackages();
  for (const one of packages) {
    link(one);
    await buildPackage(one);
  }
  rmSync(DIST, { recursive: true, force: true });
  for (const one of packages) {
    copy(one);
    expose(one);
  }
}
