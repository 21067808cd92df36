import { ArgumentError } from '@lockstep-gpu/core';

interface Modules {
  crypto: typeof import('node:crypto');
  fs: typeof import('node:fs');
  net: typeof import('node:net');
  os: typeof import('node:os');
  path: typeof import('node:path');
  zlib: typeof import('node:zlib');
}

/** One of Node's modules, or undefined in a browser. No import names it, so bundlers need no shim. */
export const nodeModule = <Name extends keyof Modules>(name: Name): Modules[Name] | undefined =>
  globalThis.process?.getBuiltinModule?.(`node:${name}`) as Modules[Name] | undefined;

export function requireNode<Name extends keyof Modules>(name: Name): Modules[Name] {
  const module = nodeModule(name);
  if (!module) throw new ArgumentError('files and sockets need Node; in a browser, store snapshot.toBytes() yourself');
  return module;
}
