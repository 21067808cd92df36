import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { genericSpecialization, locateCompiler, lower } from '@lockstep-gpu/compiler';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { mockBackend, mockKernel, TARGET } from '../../test/mock-backend.ts';
import { openDevice } from '../index.ts';
import { digestOfCompiler, digestOfModules } from './compiler-version.ts';
import { cacheOf, DeviceCache } from './device-cache.ts';
import { EntryFiles } from './entry-files.ts';

let directory = '';
beforeEach(() => {
  directory = fs.mkdtempSync(join(tmpdir(), 'lockstep-'));
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  fs.rmSync(directory, { recursive: true });
});

const entriesIn = (place) =>
  fs
    .readdirSync(place)
    .filter((name) => name.length > 64)
    .map((name) => join(place, name));

test('keys that JSON would confuse are different entries', () => {
  const files = new EntryFiles(directory, 1 << 20);
  const keys = [0, -0, 0n, '0', null, Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const key of keys) files.entry([key]).write({ key });
  expect(keys.map((key) => files.entry([key]).read().key)).toEqual(keys);
});

test('a damaged or misplaced entry is a miss, and can be written again', () => {
  const files = new EntryFiles(directory, 1 << 20);
  const entry = files.entry('a');
  entry.write('value');
  const [path] = entriesIn(directory);
  files.entry('b').write('other');
  const whole = fs.readFileSync(path);
  const flipped = [...whole.keys()].map((at) => whole.map((byte, i) => (i === at ? byte ^ 1 : byte)));
  const cut = [...whole.keys()].map((length) => whole.subarray(0, length));
  for (const bytes of [...flipped, ...cut, fs.readFileSync(entriesIn(directory).find((other) => other !== path))]) {
    fs.writeFileSync(path, bytes);
    expect(entry.read()).toBeUndefined();
  }
  entry.write('again');
  expect(entry.read()).toBe('again');
});

test('it stays within its size, keeping what is in use and files that are not its own', () => {
  const files = new EntryFiles(directory, 100_000);
  fs.writeFileSync(join(directory, 'notes.txt'), 'mine');
  files.entry('favourite').write('kept');
  for (let i = 0; i < 60; i++) {
    for (const path of entriesIn(directory)) fs.utimesSync(path, 0, fs.statSync(path).mtimeMs / 1000 - 10);
    expect(files.entry('favourite').read()).toBe('kept');
    files.entry(i).write(new Uint8Array(i === 30 ? 200_000 : 8000));
    expect(entriesIn(directory).reduce((sum, path) => sum + fs.statSync(path).size, 0)).toBeLessThanOrEqual(100_000);
  }
  expect([0, 59].map((key) => files.entry(key).read()?.length)).toEqual([undefined, 8000]);
  expect(fs.readFileSync(join(directory, 'notes.txt'), 'utf8')).toBe('mine');
});

test('processes that write, read and trim at once see whole entries or none', async () => {
  const script = `
    import { EntryFiles } from ${JSON.stringify(new URL('./entry-files.ts', import.meta.url))};
    const files = new EntryFiles(${JSON.stringify(directory)}, 400_000);
    let hits = 0;
    for (let i = 0; i < 400; i++) {
      files.entry(i % 30).write(new Uint8Array(20_000).fill(i % 30));
      const key = (i + 25) % 30, value = files.entry(key).read();
      if (value && (value.length !== 20_000 || value.some((byte) => byte !== key))) throw new Error('torn');
      if (value) hits++;
    }
    console.log(hits);`;
  const run = () => promisify(execFile)(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script]);
  for (const { stdout } of await Promise.all([run(), run(), run()])) expect(Number(stdout)).toBeGreaterThan(0);
});

test('a directory that cannot be made is harmless', () => {
  fs.writeFileSync(join(directory, 'file'), '');
  const entry = new EntryFiles(join(directory, 'file', 'cache'), 1 << 20).entry('key');
  entry.write('value');
  expect(entry.read()).toBeUndefined();
});

test("the compiler's version follows its code, and is unknown once that changes under a running process", () => {
  const later = Date.now() + 60_000;
  fs.mkdirSync(join(directory, 'lower'));
  const versions = ['a', 'b', 'a'].map((code) => {
    fs.writeFileSync(join(directory, 'lower', 'pass.ts'), code);
    return digestOfModules(directory, later);
  });
  expect(versions[0]).toBe(versions[2]);
  expect(versions[0]).not.toBe(versions[1]);
  expect(digestOfModules(directory, Date.now() - 60_000)).toBeUndefined();
});

test('a compiler whose location a bundler wrote in has no version', () => {
  vi.spyOn(process, 'uptime').mockReturnValue(-60);
  expect(digestOfCompiler(locateCompiler)).toMatch(/^[\da-f]{64}$/);
  expect(digestOfCompiler(new Function(`return ${JSON.stringify(locateCompiler())}`))).toBeUndefined();
});

test('a lowered kernel is reused only for the same kernel, launch, features and compiler', () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 100));
  const files = new EntryFiles(directory, 1 << 20);
  const irOf = (size) => mockKernel().translate({ groupSize: [size, 1, 1], subgroupSize: 1, occupancy: 0, absent: [] });
  const entriesAfter = ({ size = 8, exactThreads = false, f64 = true, version = 'one' }) => {
    const features = { ...TARGET.features, f64 };
    const cache = new DeviceCache({ entry: (key) => files.entry(key), compilerVersion: () => version }, { features });
    const specialization = { ...genericSpecialization(irOf(size)), exactThreads };
    expect(cache.lower(irOf(size), specialization)).toEqual(lower(irOf(size), features, specialization));
    return entriesIn(directory).length;
  };
  const changes = [{}, {}, { size: 4 }, { exactThreads: true }, { f64: false }, { version: 'two' }, { version: null }];
  expect(changes.map(entriesAfter)).toEqual([1, 1, 2, 3, 4, 5, 5]);
});

test('binaries are kept apart by device and driver', () => {
  const files = new EntryFiles(directory, 1 << 20);
  const entryOn = (info) =>
    new DeviceCache({ entry: (key) => files.entry(key) }, { ...TARGET, ...info }).binaries('source');
  entryOn({}).write(Uint8Array.of(7));
  expect([{}, { driver: 'newer' }, { name: 'other' }].map((info) => entryOn(info).read()?.[0])).toEqual([
    7,
    undefined,
    undefined,
  ]);
});

test('options come before the environment, which comes before the default place', async () => {
  const isKeptIn = async (name, cache) => {
    const device = await openDevice(mockBackend(), { cache });
    cacheOf(device.info)?.binaries('source').write(Uint8Array.of(1));
    const isKept = fs.existsSync(join(directory, name));
    fs.rmSync(join(directory, name), { recursive: true, force: true });
    return isKept;
  };
  for (const name of ['XDG_CACHE_HOME', 'LOCALAPPDATA']) vi.stubEnv(name, directory);
  vi.stubEnv('LOCKSTEP_CACHE_DIR', '');
  vi.stubEnv('LOCKSTEP_CACHE', 'off');
  expect([await isKeptIn('lockstep'), await isKeptIn('lockstep', true)]).toEqual([false, true]);
  vi.stubEnv('LOCKSTEP_CACHE', '');
  expect([await isKeptIn('lockstep'), await isKeptIn('lockstep', false)]).toEqual([true, false]);
  vi.stubEnv('LOCKSTEP_CACHE_DIR', join(directory, 'moved'));
  expect([await isKeptIn('moved'), await isKeptIn('own', { directory: join(directory, 'own') })]).toEqual([true, true]);
  vi.stubEnv('LOCKSTEP_CACHE_MAX_BYTES', '0');
  expect(await isKeptIn('moved')).toBe(false);
  vi.stubEnv('LOCKSTEP_CACHE_MAX_BYTES', '1 GB');
  await expect(isKeptIn('moved')).rejects.toThrow('LOCKSTEP_CACHE_MAX_BYTES must be a whole number');
});

test.each([
  ['yes', '`cache` must be a boolean or'],
  [{ directory: '' }, '`cache.directory` must be a path'],
  [{ maxBytes: -1 }, '`cache.maxBytes` must be an integer'],
  [{ dir: 'x' }, '`cache.dir` is not an option'],
])('refuses the option %j', async (cache, message) => {
  await expect(openDevice(mockBackend(), { cache })).rejects.toThrow(message);
});
