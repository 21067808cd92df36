/** Builds the fixture, and Lockstep's own sources with it, in the ways that users do. */
import { execFile } from 'node:child_process';
import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import * as esbuild from 'esbuild';
import { rollup } from 'rollup';
import * as vite from 'vite';
import webpack from 'webpack';

export const FIXTURE = path.join(import.meta.dirname, 'fixture');
export const CONDITIONS = ['lockstep-source'];
const REPOSITORY = path.join(import.meta.dirname, '../..');
const PACKAGES = ['packages/compiler', 'packages/core', 'packages/cpu', 'kernels'];

export const node = async (...args) => (await promisify(execFile)(process.execPath, args, { cwd: REPOSITORY })).stdout;

export async function withEsbuild(entry, options = {}) {
  const { outputFiles } = await esbuild.build({
    entryPoints: [entry],
    absWorkingDir: FIXTURE,
    bundle: true,
    format: 'esm',
    conditions: CONDITIONS,
    write: false,
    ...options,
  });
  return outputFiles[0].text;
}

export async function withVite(entry, plugins = [], build = {}) {
  const { output } = await vite.build({
    root: FIXTURE,
    configFile: false,
    logLevel: 'error',
    plugins,
    resolve: { conditions: CONDITIONS },
    build: { write: false, modulePreload: false, rollupOptions: { input: path.join(FIXTURE, entry) }, ...build },
  });
  return output[0].code;
}

export async function withRollup(entry, plugins = []) {
  const typescript = {
    name: 'typescript',
    transform: (code, id) =>
      id.endsWith('.ts') ? esbuild.transform(code, { loader: 'ts' }).then(({ code }) => code) : null,
  };
  const bundle = await rollup({
    input: path.join(FIXTURE, entry),
    plugins: [...plugins, nodeResolve({ exportConditions: CONDITIONS, browser: true }), typescript],
  });
  return (await bundle.generate({ format: 'es' })).output[0].code;
}

export async function withWebpack(entry, directory, plugins = []) {
  const stats = await promisify(webpack)({
    mode: 'production',
    context: FIXTURE,
    entry: `./${entry}`,
    output: { path: directory, filename: 'webpack.js' },
    resolve: { conditionNames: [...CONDITIONS, '...'] },
    module: { rules: [{ test: /\.ts$/, loader: path.join(import.meta.dirname, 'strip-types.cjs') }] },
    plugins,
  });
  if (stats.hasErrors()) throw new Error(stats.toString('errors-only'));
  return readFile(path.join(directory, 'webpack.js'), 'utf8');
}

/** Returns the path of the compiled entry. */
export async function withTsc(entry, directory) {
  const sources = PACKAGES.map((name) => path.join(REPOSITORY, name, 'src'));
  const config = {
    extends: path.join(REPOSITORY, 'tsconfig.base.json'),
    compilerOptions: {
      rootDir: REPOSITORY,
      outDir: directory,
      types: [],
      noCheck: true,
      noResolve: true,
      declaration: false,
    },
    include: [FIXTURE, ...sources],
    exclude: [path.join(REPOSITORY, '**/*.test.ts')],
  };
  const write = async (file, text) => {
    await mkdir(path.dirname(path.join(directory, file)), { recursive: true });
    await writeFile(path.join(directory, file), text);
  };
  await write('tsconfig.json', JSON.stringify(config));
  await write('package.json', '{ "type": "module" }');
  await mkdir(path.join(directory, 'node_modules/@lockstep-gpu'), { recursive: true });
  for (const source of PACKAGES) {
    const manifest = await readFile(path.join(REPOSITORY, source, 'package.json'), 'utf8');
    const { name, dependencies } = JSON.parse(manifest);
    await write(`${source}/package.json`, manifest.replace(/.*\.bundle\.js.*/g, '').replaceAll('./dist/', './src/'));
    await symlink(path.join(directory, source), path.join(directory, 'node_modules', name), 'junction');
    for (const dependency of Object.keys(dependencies).filter((other) => !other.startsWith('@lockstep-gpu/'))) {
      const link = path.join(directory, source, 'node_modules', dependency);
      await mkdir(path.dirname(link), { recursive: true });
      await symlink(path.join(REPOSITORY, source, 'node_modules', dependency), link, 'junction');
    }
  }
  await node(path.join(REPOSITORY, 'node_modules/typescript/bin/tsc'), '-p', directory);
  return path.join(directory, path.relative(REPOSITORY, FIXTURE), entry.replace(/ts$/, 'js'));
}
