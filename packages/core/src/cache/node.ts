import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { ArgumentError } from '../errors.ts';
import { compilerVersion } from './compiler-version.ts';
import { EntryFiles } from './entry-files.ts';
import type { OpenStore } from './store.ts';

const DEFAULT_MAX_BYTES = 256 << 20;

function userCacheDirectory(): string | undefined {
  const { XDG_CACHE_HOME = '', LOCALAPPDATA = '' } = process.env;
  const stated = process.platform === 'win32' ? LOCALAPPDATA : XDG_CACHE_HOME;
  if (isAbsolute(stated)) return join(stated, 'lockstep');
  try {
    const home = homedir();
    return isAbsolute(home)
      ? join(home, process.platform === 'darwin' ? 'Library/Caches' : '.cache', 'lockstep')
      : undefined;
  } catch {
    // A user with no entry in the password file has no home.
    return undefined;
  }
}

function maxBytesFromEnvironment(): number {
  const text = process.env.LOCKSTEP_CACHE_MAX_BYTES;
  if (!text) return DEFAULT_MAX_BYTES;
  if (/^\d+$/.test(text)) return Number(text);
  throw new ArgumentError(`LOCKSTEP_CACHE_MAX_BYTES must be a whole number of bytes, not ${JSON.stringify(text)}`);
}

export const openStore: OpenStore = (options) => {
  if (!options && /^(0|off|false|no)$/i.test(process.env.LOCKSTEP_CACHE ?? '')) return undefined;
  const directory = options?.directory ?? (process.env.LOCKSTEP_CACHE_DIR || userCacheDirectory());
  if (directory === undefined) return undefined;
  const files = new EntryFiles(resolve(directory), options?.maxBytes ?? maxBytesFromEnvironment());
  return { entry: (key) => files.entry(key), compilerVersion };
};
