import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { build } from 'rolldown';
import { type Package, ROOT } from './workspace.ts';

const node = (...args: string[]) => execFileSync(process.execPath, args, { stdio: 'inherit' });

/**
 * Node spends longer finding and linking hundreds of modules than running them, so the `node` condition names a bundle.
 * Bundlers for browsers get the separate modules, which they can drop one by one.
 */
async function bundleForNode({ directory, short, exports = {} }: Package): Promise<void> {
  const entries = Object.values(exports).flatMap(({ node, default: modules }) =>
    node ? [[basename(node, '.js'), modules] as const] : [],
  );
  if (entries.length === 0) return;
  await build({
    cwd: directory,
    input: Object.fromEntries(entries),
    platform: 'node',
    external: (id) => !/^[.#]/.test(id) && !isAbsolute(id),
    // A kernel is its text, which its errors quote, so functions must come through as they were written.
    optimization: { inlineConst: false },
    output: { dir: 'dist', chunkFileNames: `${short}-[hash].bundle.js`, minify: false },
  });
}

/** Fills `dist`, and `prebuilds` if the package has an addon. The packages that it depends on must be built. */
export async function buildPackage(one: Package): Promise<void> {
  rmSync(join(one.directory, 'dist'), { recursive: true, force: true });
  // `pnpm typecheck` checks all the packages at once.
  node(join(ROOT, 'node_modules/typescript/bin/tsc'), '--noCheck', '--project', one.directory);
  await bundleForNode(one);
  if (existsSync(join(one.directory, 'addon'))) {
    node(join(ROOT, 'packages/native/dist/build-addon.js'), one.directory, '--optional');
  }
}
