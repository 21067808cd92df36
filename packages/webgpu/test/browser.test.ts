import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { chromiumWithWebGpu } from '../../../test/chromium.ts';

const bundle = await build({
  entryPoints: [fileURLToPath(new URL('./page.ts', import.meta.url))],
  conditions: ['lockstep-source'],
  bundle: true,
  minify: true,
  format: 'esm',
  write: false,
  metafile: true,
});

test('a bundle for browsers holds nothing of Dawn', () => {
  expect(Object.keys(bundle.metafile.inputs).filter((path) => /gpu\/node|node_modules\/webgpu/.test(path))).toEqual([]);
});

test('a minified kernel runs in Chromium', async ({ skip }) => {
  const browser = await chromiumWithWebGpu();
  skip(!browser, 'needs chromium on PATH, with a WebGPU adapter');
  onTestFinished(() => browser.close());

  const server = createServer((request, response) => {
    const isScript = request.url === '/page.js';
    response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html');
    response.end(isScript ? bundle.outputFiles[0].text : '<!doctype html>');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');

  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  expect(await page.evaluate('import("/page.js").then(({ run }) => run())')).toEqual({
    values: [1, 4, 9],
    failure: 'BoundsError',
  });
});
