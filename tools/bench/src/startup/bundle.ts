import { gzipSync } from 'node:zlib';
import { build } from 'rolldown';

/** Bundles and minifies a page as Vite would. Gives its gzipped size, the files in it, and what it still imports. */
export async function bundleForBrowsers(entry: string) {
  const { output } = await build({
    input: entry,
    platform: 'browser',
    write: false,
    output: { minify: true, codeSplitting: false },
  });
  const [{ code, moduleIds, imports, dynamicImports }] = output;
  return { bytes: gzipSync(code).length, files: moduleIds, imports: [...imports, ...dynamicImports] };
}
