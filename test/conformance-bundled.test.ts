import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

const PAGE = `
  import { quickSuite, Runner } from '@lockstep-gpu/conformance';
  import { cpu } from '@lockstep-gpu/cpu';
  const runner = await Runner.open(cpu);
  export const results = [];
  for (const entry of quickSuite) results.push(await runner.run(entry));
  await runner.close();`;

test('the suite passes when bundled for a browser and minified', { timeout: 600_000 }, async () => {
  const { outputFiles } = await build({
    stdin: { contents: PAGE, resolveDir: fileURLToPath(new URL('.', import.meta.url)) },
    conditions: ['lockstep-source'],
    platform: 'browser',
    format: 'esm',
    bundle: true,
    minify: true,
    write: false,
  });
  const { results } = await import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString('base64')}`
  );
  expect(results.length).toBeGreaterThan(500);
  expect(results.filter(({ status }) => status !== 'pass').map((result) => `${result.case}: ${result.reason}`)).toEqual(
    [],
  );
});
