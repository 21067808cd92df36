import { copyFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const EXAMPLES = {
  Silk: 'silk.ts',
  'Stained glass': 'glass.ts',
  'Seahorse valley': 'seahorse.ts',
  'Strange attractor': 'attractor.ts',
  'Path tracer (long)': 'spheres.ts',
};

const src = fileURLToPath(new URL('../../src', import.meta.url));

/** Writes the static site. `conditions` choose among the exports of the packages. */
export async function buildSite(outdir: string, conditions: string[] = []): Promise<void> {
  const examples: Record<string, string> = {};
  for (const [title, file] of Object.entries(EXAMPLES))
    examples[title] = await readFile(join(src, 'examples', file), 'utf8');

  await build({
    absWorkingDir: src,
    entryPoints: [
      ...['index.html', 'icon.svg', 'style.css', 'main.ts'].map((file) => `page/${file}`),
      ...['inspector.ts', 'renderer.ts', 'conformance.ts', 'core.ts'].map((file) => `workers/${file}`),
    ],
    entryNames: '[name]',
    loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'file' },
    define: { EXAMPLES: JSON.stringify(examples) },
    conditions,
    outdir,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
  });
  // The type stripper fetches this from beside its script.
  await copyFile(join(src, '../node_modules/@swc/wasm-typescript-esm/wasm_bg.wasm'), join(outdir, 'wasm_bg.wasm'));
}
