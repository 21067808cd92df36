import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { FROM_SOURCE } from '../../../test/environment.ts';
import { readProblem } from './problem.ts';
import { initialState } from './simulation.ts';
import { readState, writeState } from './state-file.ts';

const folder = mkdtempSync(join(tmpdir(), 'micromagnetics-'));
afterAll(() => rmSync(folder, { recursive: true }));

const CUBE = {
  cells: [1, 1, 1],
  size: [5e-9, 5e-9, 5e-9],
  saturation: 8e5,
  exchange: 13e-12,
  damping: 0,
  initial: [1, 0, 0],
  field: [0, 0, 0.1],
  duration: 1e-9,
  samples: 50,
};

function problemFile(text) {
  const file = join(folder, 'problem.json');
  writeFileSync(file, text);
  return file;
}

async function run(args, onOutput = () => {}) {
  const main = join(import.meta.dirname, 'main.ts');
  const child = spawn(process.execPath, [...FROM_SOURCE, main, ...args]);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      output += text;
      onOutput(child, output);
    });
  }
  const [status] = await once(child, 'close');
  return { status, output };
}

const interruptAfter = (text) => (child, output) => child.killed || (output.includes(text) && child.kill('SIGINT'));

test('Ctrl-C saves the run, and the same command finishes it', async () => {
  const args = [problemFile(JSON.stringify(CUBE)), '--backend', 'cpu', '--out', folder];
  const stopped = await run(args, interruptAfter('Ctrl-C'));
  expect(stopped).toEqual({ status: 130, output: expect.stringContaining('Stopped') });
  expect(await run(args)).toEqual({ status: 0, output: expect.stringContaining('Resuming') });

  const lines = readFileSync(join(folder, 'table.csv'), 'utf8').trim().split('\n');
  expect([lines.length, lines[0]]).toEqual([52, 't,mx,my,mz']);
  const turned = [Math.cos(17.595), Math.sin(17.595), 0].map((value) => expect.closeTo(value, 4));
  expect(lines[51].split(',').map(Number)).toEqual([1e-9, ...turned]);
  expect(readFileSync(join(folder, 'plot.svg'), 'utf8')).toContain('⟨mz⟩');
  expect(readFileSync(join(folder, 'field.svg'), 'utf8')).toContain('data:image/png');
});

test('Ctrl-C does not wait for the tensor', async () => {
  const film = JSON.stringify({ ...CUBE, cells: [2048, 2048, 1], size: [1e-5, 1e-5, 5e-9] });
  const args = [problemFile(film), '--backend', 'cpu', '--out', join(folder, 'film')];
  expect(await run(args, interruptAfter('Preparing'))).toEqual({
    status: null,
    output: expect.stringMatching(/^.*\n$/),
  });
});

test('files that are not of a saved run are left alone', async () => {
  const out = mkdtempSync(join(folder, 'paper-'));
  writeFileSync(join(out, 'plot.svg'), 'mine');
  expect(await run(['--out', out])).toEqual({
    status: 1,
    output: expect.stringMatching(/plot\.svg is not of a saved/),
  });
  expect(readFileSync(join(out, 'plot.svg'), 'utf8')).toBe('mine');
});

test.each([
  [{ gamma: 2.211e5 }, 'rad/(T s)'],
  [{ duration: 1 }, 'seconds'],
  [{ size: [0.5, 0.125, 0.1] }, 'metres'],
])('%j is refused for its unit', async (wrong, unit) => {
  await expect(readProblem(problemFile(JSON.stringify({ ...CUBE, ...wrong })))).rejects.toThrow(unit);
});

test('a problem may have a byte order mark and CRLF, and its mistakes are named', async () => {
  const saved = `\ufeff${JSON.stringify(CUBE, null, '\t').replaceAll('\n', '\r\n')}`;
  expect(await readProblem(problemFile(saved))).toMatchObject(CUBE);
  const wrong = JSON.stringify({ ...CUBE, size: [5e-9, 500, 5e-9], alpha: 1 });
  await expect(readProblem(problemFile(wrong))).rejects.toThrow(/"alpha".*metres.*size\[1\]/s);
  await expect(readProblem(problemFile('{'))).rejects.toThrow(/problem\.json is not a problem/);
});

test('a state file that is cut short or changed is refused', async () => {
  const file = join(folder, 'damaged.gz');
  const state = initialState(await readProblem(problemFile(JSON.stringify(CUBE))));
  await writeState(file, state);
  expect(await readState(file)).toEqual(state);
  const bytes = readFileSync(file);
  for (const damaged of [bytes.subarray(0, -9), bytes.with(-12, 1), 'text', '']) {
    writeFileSync(file, damaged);
    await expect(readState(file)).rejects.toThrow(/damaged\.gz is damaged.*--restart/);
  }
});
