import { join } from 'node:path';

export const HOST = `${process.platform}-${process.arch}`;

/** A build leaves one of these two files. */
export function addonFiles(packageDirectory: string, platform = HOST): { binary: string; failure: string } {
  const directory = join(packageDirectory, 'prebuilds', platform);
  return { binary: join(directory, 'addon.node'), failure: join(directory, 'build-failure.txt') };
}
