import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import esbuildPlugin from '@lockstep-gpu/unplugin/esbuild';
import rollupPlugin from '@lockstep-gpu/unplugin/rollup';
import vitePlugin from '@lockstep-gpu/unplugin/vite';
import webpackPlugin from '@lockstep-gpu/unplugin/webpack';
import { createInstrumenter } from 'istanbul-lib-instrument';
import { minify } from 'terser';
import { runnerImport } from 'vite';
import { afterAll, describe, expect, test } from 'vitest';
import {
  CONDITIONS,
  FIXTURE,
  node,
  withEsbuild,
  withRollup,
  withTsc,
  withVite,
  withWebpack,
} from './build-tools/builds.ts';
import { onEachDevice } from './build-tools/fixture/devices.ts';

const directory = mkdtempSync(path.join(tmpdir(), 'lockstep-build-tools-'));
afterAll(() => rm(directory, { recursive: true }));

async function run(code) {
  const file = path.join(directory, `${randomUUID()}.mjs`);
  await writeFile(file, code);
  return JSON.parse(await node(file));
}

const terser = async (code, options?) => (await minify(await code, options)).code;
const THOROUGH = { module: true, toplevel: true, compress: { passes: 3 } };

/** As in a user's coverage run, only their own code is instrumented. */
async function istanbul(entry, plugins = []) {
  const own = await withEsbuild(entry, { plugins, packages: 'external' });
  const contents = createInstrumenter({ esModules: true }).instrumentSync(own, 'fixture.js');
  return withEsbuild(entry, { entryPoints: [], stdin: { contents, resolveDir: FIXTURE } });
}

function expectRight({ cpu, emulating }) {
  for (const results of [cpu, emulating]) {
    expect(Object.keys(results)).toHaveLength(16);
    for (const [name, { actual, expected }] of Object.entries(results)) expect(actual, name).toEqual(expected);
  }
}

describe.concurrent('without the plugin', () => {
  const entry = 'main.ts';

  test('vitest', async () => expectRight(await onEachDevice()));

  test('tsc', async () => expectRight(JSON.parse(await node(await withTsc(entry, path.join(directory, 'tsc'))))));

  test('tsx', async () => {
    expectRight(JSON.parse(await node(`--conditions=${CONDITIONS}`, '--import=tsx', path.join(FIXTURE, entry))));
  });

  test.each(
    Object.entries({
      'vite build': () => withVite(entry),
      'vite build for ES2020': () => withVite(entry, [], { target: 'es2020' }),
      'esbuild --minify': () => withEsbuild(entry, { minify: true }),
      'esbuild --minify --keep-names': () => withEsbuild(entry, { minify: true, keepNames: true }),
      terser: () => terser(withEsbuild(entry)),
      'rollup, then terser in several passes': () => terser(withRollup(entry), THOROUGH),
      istanbul: () => istanbul(entry),
    }),
  )('%s', async (_, build) => expectRight(await run(await build())));

  test('a target that has no object spread is refused with the cause', async () => {
    const code = await withEsbuild(entry, { minify: true, target: 'es2017', logLevel: 'error' });
    await expect(run(code)).rejects.toThrow('a build tool wrote it: target ES2020 or later');
  });
});

/** The lines of an error that point at `part` of the fixture's `file`. */
function excerpt(file, part) {
  const lines = readFileSync(path.join(FIXTURE, file), 'utf8').split(/\r?\n/);
  const line = lines.findIndex((text) => text.includes(part)) + 1;
  const column = lines[line - 1].indexOf(part);
  const carets = `${' '.repeat(String(line).length)} | ${' '.repeat(column)}${'^'.repeat(part.length)}`;
  return `  at ${file}:${line}:${column + 1}\n  ${line} | ${lines[line - 1]}\n  ${carets}`;
}

describe.concurrent('with the plugin', () => {
  const entry = 'main-with-plugin.ts';
  // Installed, Lockstep's packages lie in node_modules.
  const options = { include: '**/fixture/**' };
  const plugged = (more) => withEsbuild(entry, { plugins: [esbuildPlugin(options)], ...more });

  function expectInferred(report) {
    expectRight(report);
    const { mixed, levels, refused, overrun } = report.inferred;
    expect(mixed).toEqual([22, 23, 10, 10, 3, -9, 41, 40, -6, 3]);
    expect(levels).toEqual([1, 2]);
    expect(refused).toContain(excerpt('plain/leaf.ts', '(a as number) / b'));
    expect(overrun).toContain(excerpt('inferred.ts', 'out[past as number] = 1'));
  }

  test("vitest's module runner", async () => {
    const resolve = { conditions: CONDITIONS, noExternal: [/@lockstep-gpu/] };
    const config = { root: FIXTURE, plugins: [vitePlugin(options)], environments: { inline: { resolve } } };
    const { module } = await runnerImport(path.join(FIXTURE, 'with-plugin.ts'), config);
    expectInferred(await module.report());
  });

  test.each(
    Object.entries({
      'vite build': () => withVite(entry, [vitePlugin(options)]),
      'esbuild --minify --keep-names': () => plugged({ minify: true, keepNames: true }),
      rollup: () => withRollup(entry, [rollupPlugin({ ...options, root: FIXTURE })]),
      'webpack for production, which runs terser': () => withWebpack(entry, directory, [webpackPlugin(options)]),
      'esbuild --minify for ES2017': () => plugged({ minify: true, target: 'es2017', logLevel: 'error' }),
    }),
  )('%s', async (_, build) => {
    const code = await build();
    expectInferred(await run(code));
    expect(code.match(/98765432\d/g), 'functions that nothing imports').toBeNull();
  });

  test('istanbul', async () => expectInferred(await run(await istanbul(entry, [esbuildPlugin(options)]))));
});
