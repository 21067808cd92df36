/** What browsers get of the built packages. */
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundleForBrowsers } from '../tools/bench/src/startup/bundle.ts';
import { ROOT } from '../tools/package/src/workspace.ts';

const DAWN = /node_modules\/webgpu\//;

test('a page that runs one kernel takes at most 150 kB gzipped, and no library but acorn', async () => {
  const { bytes, files, imports } = await bundleForBrowsers(join(ROOT, 'tools/bench/src/startup/page.ts'));
  expect(files.filter((path) => /node_modules|packages\/(cuda|opencl|cpu|native)\//.test(path))).toEqual([
    expect.stringMatching(/acorn\.mjs$/),
  ]);
  expect(imports).toEqual([]);
  expect(bytes).toBeLessThanOrEqual(150_000);
});

test.each(['compiler', 'core', 'cpu', 'webgpu', 'cuda', 'opencl', 'kernels', 'checkpoint', 'conformance'])(
  'all of %s bundles with neither Dawn nor a built-in of Node',
  async (name) => {
    const { files, imports } = await bundleForBrowsers(`@lockstep-gpu/${name}`);
    expect(files.filter((path) => DAWN.test(path))).toEqual([]);
    expect(imports).toEqual([]);
  },
);
