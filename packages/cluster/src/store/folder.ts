import { mkdir, open, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Store } from './store.ts';

function ifAbsent(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
}

async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

export async function openFolder(path: string): Promise<Store> {
  const root = resolve(path);
  await mkdir(root, { recursive: true });
  return {
    name: root,
    async put(key, bytes) {
      const file = join(root, key);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, bytes, { flush: true });
      const parts = key.split('/');
      await Promise.all(parts.map((_, depth) => syncFolder(join(root, ...parts.slice(0, depth)))));
    },
    async get(key, mostBytes) {
      const file = join(root, key);
      const stats = await stat(file).catch(ifAbsent);
      if (!stats?.isFile()) return undefined;
      return stats.size > mostBytes ? 'oversized' : readFile(file).catch(ifAbsent);
    },
    list: async (folder) => (await readdir(join(root, folder)).catch(ifAbsent)) ?? [],
    remove: (folder) => rm(join(root, folder), { recursive: true, force: true, maxRetries: 3 }),
  };
}
