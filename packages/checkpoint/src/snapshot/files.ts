import { ArgumentError } from '@lockstep-gpu/core';
import { SnapshotError } from '../errors.ts';
import { requireNode } from '../node.ts';
import { coalesce } from './bytes.ts';
import type { Contents } from './contents.ts';
import { decode, decodeAll, encode } from './format.ts';

/** Copying this much takes about as long as a call's trip to Node's thread pool. */
const SMALL_BYTES = 2 ** 19;
const SCRATCH_SUFFIX = /^\.(\d+)\.[\da-f]+\.partial$/;

/** In a container, the process that was killed may well have had this one's id. */
const ownScratchFiles = new Set<string>();

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** A process that is killed while it saves leaves its scratch file, which may be huge. */
async function removeLeftovers(file: string): Promise<void> {
  const [{ promises: fs }, path] = [requireNode('fs'), requireNode('path')];
  const name = path.basename(file);
  for (const entry of await fs.readdir(path.dirname(file))) {
    const pid = Number(entry.startsWith(name) && SCRATCH_SUFFIX.exec(entry.slice(name.length))?.[1]);
    if (!pid || (pid === process.pid ? ownScratchFiles.has(entry) : isAlive(pid))) continue;
    await fs.rm(path.join(path.dirname(file), entry), { force: true });
  }
}

/** The file that a save to `path` replaces, which is not the link to it, and its permissions. Throws if it cannot. */
export function destinationOf(path: string): { file: string; mode: number | undefined } {
  const [fs, { dirname, resolve }] = [requireNode('fs'), requireNode('path')];
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new ArgumentError(`a snapshot cannot replace ${path}, which is not a plain file`);
  let file = resolve(path);
  // `realpath` would refuse a link whose file is yet to be written. A cycle has made `statSync` throw.
  while (fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) {
    file = resolve(fs.realpathSync(dirname(file)), fs.readlinkSync(file));
  }
  fs.accessSync(dirname(file), fs.constants.W_OK);
  return { file, mode: stats && stats.mode & 0o777 };
}

/** Write, sync, rename, sync: whenever the process or the machine dies, the file is the old snapshot or the new. */
export async function writeFile(path: string, contents: Contents): Promise<void> {
  const { promises: fs } = requireNode('fs');
  const { file, mode } = destinationOf(path);
  await removeLeftovers(file);
  const scratch = `${file}.${process.pid}.${requireNode('crypto').randomBytes(4).toString('hex')}.partial`;
  const scratchName = requireNode('path').basename(scratch);
  ownScratchFiles.add(scratchName);
  try {
    await fs.writeFile(scratch, coalesce(encode(contents), SMALL_BYTES), { flag: 'wx', mode, flush: true });
    await fs.rename(scratch, file);
  } catch (error) {
    await fs.rm(scratch, { force: true });
    throw error;
  } finally {
    ownScratchFiles.delete(scratchName);
  }
  if (process.platform === 'win32') return;
  const directory = await fs.open(requireNode('path').dirname(file));
  await directory.sync().finally(() => directory.close());
}

async function readInPieces(file: string): Promise<Contents> {
  const handle = await requireNode('fs').promises.open(file);
  try {
    const decoder = decode((await handle.stat()).size);
    let step = decoder.next();
    while (!step.done) {
      const bytes = new Uint8Array(step.value);
      for (let filled = 0; filled < bytes.length; ) {
        const { bytesRead } = await handle.read(bytes, filled, bytes.length - filled, null);
        if (bytesRead === 0) throw new SnapshotError('the snapshot is truncated: it shrank while it was read');
        filled += bytesRead;
      }
      step = decoder.next(bytes);
    }
    return step.value;
  } finally {
    await handle.close();
  }
}

export async function readFile(file: string): Promise<Contents> {
  const fs = requireNode('fs');
  try {
    const stats = fs.statSync(file);
    return stats.isFile() && stats.size <= SMALL_BYTES ? decodeAll(fs.readFileSync(file)) : await readInPieces(file);
  } catch (error) {
    throw error instanceof SnapshotError ? new SnapshotError(`${file}: ${error.message}`, { cause: error }) : error;
  }
}
