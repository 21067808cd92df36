import { accessSync, constants, existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { blamingUsage } from './terminal.ts';

/** Makes the file's folder, so that a long run does not end by finding that it cannot keep its results. */
export function prepareToWrite(option: string, path: string | undefined): void {
  if (path === undefined) return;
  blamingUsage(`${option}: cannot write "${path}"`, () => {
    if (path === '' || path.endsWith('/') || statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw new Error('name a file, not a folder');
    if (path.startsWith('--')) throw new Error('that is an option; name a file before it');
    mkdirSync(dirname(path), { recursive: true });
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  });
}
