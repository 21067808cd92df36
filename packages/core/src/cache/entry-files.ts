/**
 * A directory of entries, one file each, that any number of processes share without locks: a file appears whole by a
 * rename, and starts with a digest of its name and contents. Whatever goes wrong is a miss.
 */
import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { CacheEntry } from '../backend.ts';

const DIGEST_BYTES = 32;
const BLOCK_BYTES = 4096;
/** Entries, and the drafts of writers that were killed. Nothing else in the directory is ever removed. */
const OWN_FILE = /^[\da-f]{64}\.lockstep(\.[\da-f-]{36})?$/;
/** Holds a byte for each block written since the last trim, so that a write need not measure the directory. */
const TALLY = 'tally.lockstep';
/** The share of the limit that a trim frees, and that may be written before the next. */
const SLACK = 1 / 4;

const blocksIn = (bytes: number) => Math.ceil(bytes / BLOCK_BYTES);
const digestOf = (name: string, bytes: Uint8Array) => createHash('sha256').update(name).update(bytes).digest();

/** Keeps apart the values that JSON would confuse or refuse. */
function spellOut(_: string, value: unknown): unknown {
  if (typeof value === 'bigint') return { bigint: String(value) };
  if (typeof value !== 'number' || (Number.isFinite(value) && !Object.is(value, -0))) return value;
  return { number: String(value) };
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export class EntryFiles {
  readonly #directory: string;
  readonly #maxBlocks: number;

  constructor(directory: string, maxBytes: number) {
    this.#directory = directory;
    this.#maxBlocks = maxBytes / BLOCK_BYTES;
  }

  entry<T>(key: unknown): CacheEntry<T> {
    const name = `${createHash('sha256').update(JSON.stringify(key, spellOut)).digest('hex')}.lockstep`;
    return {
      read: () => attempt(() => this.#read(name) as T | undefined),
      write: (value) => attempt(() => this.#write(name, serialize(value))),
    };
  }

  #read(name: string): unknown {
    const path = join(this.#directory, name);
    if (!fs.statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
    const file = fs.readFileSync(path);
    const contents = file.subarray(DIGEST_BYTES);
    if (!digestOf(name, contents).equals(file.subarray(0, DIGEST_BYTES))) return undefined;
    attempt(() => fs.utimesSync(path, new Date(), new Date()));
    return deserialize(contents);
  }

  #write(name: string, contents: Uint8Array): void {
    const blocks = blocksIn(DIGEST_BYTES + contents.length);
    if (blocks > this.#maxBlocks * SLACK) return;
    // Entries are code that will run, so they are the user's alone.
    fs.mkdirSync(this.#directory, { recursive: true, mode: 0o700 });
    const [path, tally] = [join(this.#directory, name), join(this.#directory, TALLY)];
    const draft = `${path}.${randomUUID()}`;
    fs.appendFileSync(tally, new Uint8Array(blocks));
    try {
      fs.writeFileSync(draft, Buffer.concat([digestOf(name, contents), contents]), { flag: 'wx', mode: 0o600 });
      fs.renameSync(draft, path);
    } catch {
      fs.rmSync(draft, { force: true });
    }
    if (fs.statSync(tally).size <= this.#maxBlocks * SLACK) return;
    fs.rmSync(tally);
    this.#trim();
  }

  #trim(): void {
    const files = fs.readdirSync(this.#directory).flatMap((name) => {
      const path = join(this.#directory, name);
      const stats = OWN_FILE.test(name) && fs.statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, blocks: blocksIn(stats.size), usedAt: stats.mtimeMs }] : [];
    });
    let room = this.#maxBlocks * (1 - SLACK);
    for (const { path, blocks } of files.sort((a, b) => b.usedAt - a.usedAt)) {
      room -= blocks;
      if (room < 0) attempt(() => fs.unlinkSync(path));
    }
  }
}
