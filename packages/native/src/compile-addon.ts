/** The compiler's command line. An addon is one C++ file that needs only Node-API's headers, so it needs no build system. */
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The platforms that a release carries, as Zig names them. The least versions are those of Node 20 itself. */
export const ZIG_TARGETS: Readonly<Record<string, string>> = {
  'linux-x64': 'x86_64-linux-gnu.2.28',
  'linux-arm64': 'aarch64-linux-gnu.2.28',
  'darwin-x64': 'x86_64-macos.10.15',
  'darwin-arm64': 'aarch64-macos.11.0',
  'win32-x64': 'x86_64-windows-gnu',
  'win32-arm64': 'aarch64-windows-gnu',
};

const FLAGS = [
  ...['-std=c++17', '-O2', '-shared', '-fPIC', '-fvisibility=hidden'],
  '-DNAPI_VERSION=8',
  '-DNAPI_CPP_EXCEPTIONS',
  '-DNODE_ADDON_API_CPP_EXCEPTIONS_ALL',
  '-DNODE_ADDON_API_DISABLE_DEPRECATED',
  '-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS',
];

const folderOf = (name: string) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));

function run([program, ...args]: readonly string[]): void {
  execFileSync(program!, args, { stdio: ['ignore', 'inherit', 'pipe'], encoding: 'utf8' });
}

/** Windows binds an addon to node.exe when it is linked, through a library that lists Node-API's functions. */
function importLibrary(platform: string, scratch: string): string {
  const library = join(scratch, 'node.lib');
  const functions = join(folderOf('node-api-headers'), 'def', 'node_api.def');
  run(['zig', 'dlltool', '-m', platform.endsWith('arm64') ? 'arm64' : 'i386:x86-64', '-d', functions, '-l', library]);
  return library;
}

function platformFlags(platform: string, scratch: string): string[] {
  if (platform.startsWith('darwin')) return ['-undefined', 'dynamic_lookup'];
  if (!platform.startsWith('win32')) return ['-s', '-pthread', '-ldl'];
  return ['-s', '-DNOMINMAX', '-DWIN32_LEAN_AND_MEAN', importLibrary(platform, scratch)];
}

/** Compiles `sources` into `output`: with Zig if `portable`, which links the C++ library in, else with `$CXX`. */
export function compileAddon(sources: string, output: string, platform: string, portable: boolean): void {
  const compiler = portable ? ['zig', 'c++', '-target', ZIG_TARGETS[platform]!] : (process.env.CXX || 'c++').split(' ');
  const includes = [
    join(import.meta.dirname, '..', 'include'),
    folderOf('node-addon-api'),
    join(folderOf('node-api-headers'), 'include'),
  ];
  const files = readdirSync(sources).filter((name) => name.endsWith('.cc'));
  run([
    ...compiler,
    ...FLAGS,
    ...includes.map((folder) => `-I${folder}`),
    ...files.map((name) => join(sources, name)),
    ...['-o', output, ...platformFlags(platform, dirname(output))],
  ]);
}
