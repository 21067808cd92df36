/** A user's project: an empty folder outside the checkout, into which the packages are installed. */
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { publishedPackages, ROOT, SCOPE } from '../../tools/package/src/workspace.ts';

export const PACKAGES = publishedPackages();
const PNPM = ['npx', '-y', 'pnpm@12'];
export const EXAMPLE_OUTPUT = /\[ .*1.*, .*4.*, .*9.* \]/;

/** The README's example on one backend, importing from `scope`. */
export function exampleOn(backend, scope = SCOPE) {
  const example = /```ts\n([\s\S]*?)```/.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'))[1];
  const rest = example
    .replaceAll(/^import .*\/(cuda|opencl|webgpu|cpu)';\n/gm, '')
    .replace(/openDevice\(.*?\)/, `openDevice(${backend})`);
  return `import { ${backend} } from '${SCOPE}${backend}';\n${rest}`.replaceAll(SCOPE, scope);
}

/** Nothing of the checkout leaks in: not its commands, nor the settings of the script that runs the tests. */
function environmentOf(node) {
  const isOwn = ([name]) =>
    !/^(NODE_OPTIONS|NODE_PATH|npm_(package|lifecycle|execpath|command)|npm_config_user_agent)/.test(name);
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules'));
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(isOwn)),
    PATH: [dirname(node), ...path].join(delimiter),
  };
}

export class Project {
  constructor(folder, node = process.execPath) {
    this.folder = folder;
    this.env = environmentOf(node);
    mkdirSync(folder, { recursive: true });
  }

  async run(command, ...args) {
    try {
      return (await promisify(execFile)(command, args, { cwd: this.folder, env: this.env, timeout: 900_000 })).stdout;
    } catch (error) {
      throw new Error(`${error.message}${error.stdout ?? ''}`);
    }
  }

  write(name, content) {
    writeFileSync(join(this.folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }

  /** Overrides stand in for the registry, so the package manager itself decides which other packages come along. */
  async install(manager, names, tarballs) {
    const overrides = Object.fromEntries(PACKAGES.map(({ name }) => [name, `file:${tarballs[name]}`]));
    const dependencies = Object.fromEntries(names.map((short) => [SCOPE + short, overrides[SCOPE + short]]));
    this.write('package.json', { type: 'module', dependencies, overrides });
    if (manager === 'pnpm') this.write('pnpm-workspace.yaml', { overrides });
    const command = manager === 'pnpm' ? PNPM : ['npm', '--no-audit'];
    await this.run(...command, 'install', '--ignore-scripts', '--prefer-offline');
  }

  /** Checks and compiles every .ts file, with the settings that a new project gets. */
  async compile() {
    const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
    await this.run('node', tsc, '--init');
    await this.run('node', tsc);
  }
}

/** Packs what has been built. Gives each tarball's path by its package's name. */
export async function pack(folder) {
  await new Project(ROOT).run(
    ...PNPM,
    ...PACKAGES.map(({ name }) => `--filter=${name}`),
    'pack',
    '--pack-destination',
    folder,
  );
  return Object.fromEntries(
    PACKAGES.map(({ name, short, version }) => [name, join(folder, `lockstep-gpu-${short}-${version}.tgz`)]),
  );
}
