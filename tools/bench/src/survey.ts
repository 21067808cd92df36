/** Times every public operation beside its floor. `survey [pattern] --backend a,b --write` */
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { parseArgs } from 'node:util';
import { backendNamed } from './backends.ts';
import { writeSection } from './page.ts';
import { formatAll, formatSummary } from './survey/report.ts';
import { exportsWithoutRows, ROWS } from './survey/rows.ts';
import { firstDifference, type Measurement } from './survey/trial.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    backend: { type: 'string', default: 'cuda,opencl,webgpu,cpu' },
    processes: { type: 'string', default: `${Math.min(availableParallelism(), 16)}` },
    write: { type: 'boolean', default: false },
  },
});

const missing = exportsWithoutRows();
if (missing.length) throw new Error(`Add rows to tools/bench/src/survey for ${missing.join(', ')}`);
const backends = flags.backend.split(',').map((name) => backendNamed(name).name);
const rows = Object.keys(ROWS).filter((name) => new RegExp(positionals[0] ?? '').test(name));
if (!rows.length) throw new Error(`No operation matches "${positionals[0]}"`);
const partsEach = Math.min(rows.length, Math.max(1, Math.floor(Number(flags.processes) / backends.length)));

const nextMessage = <T>(child: ChildProcess) =>
  new Promise<T>((resolve, reject) => {
    child
      .once('message', resolve)
      .once('close', (code) => reject(new Error(`a part of the survey ended with ${code}`)));
  });

/** Neighbouring rows have the same inputs and kernels, so they go in runs. */
function startPart(backend: string, part: number) {
  const own = rows.filter(
    (_, i) => Math.floor(i / Math.min(3, Math.ceil(rows.length / partsEach / 2))) % partsEach === part,
  );
  const child = fork(new URL(`./survey/part${extname(import.meta.url)}`, import.meta.url), [backend, ...own]);
  const ended = once(child, 'exit');
  const prepared = nextMessage(child);
  async function time() {
    await prepared;
    child.send('time');
    const measurements = await nextMessage<Measurement[]>(child);
    const [code] = await ended;
    if (code !== 0) process.exitCode = 1;
    return measurements;
  }
  return { backend, prepared, time };
}

const parts = backends.flatMap((backend) => Array.from({ length: partsEach }, (_, part) => startPart(backend, part)));
const onGpu = parts.filter(({ backend }) => backend !== 'cpu');

/** The parts take turns at the GPU once all have compiled. Those on cpu have a core each. */
async function timeOnGpu(): Promise<Measurement[]> {
  await Promise.all(onGpu.map(({ prepared }) => prepared));
  const measurements: Measurement[] = [];
  for (const part of onGpu) measurements.push(...(await part.time()));
  return measurements;
}

async function timeOnCpu(): Promise<Measurement[]> {
  await Promise.all(parts.map(({ prepared }) => prepared));
  return (await Promise.all(parts.filter((part) => !onGpu.includes(part)).map((part) => part.time()))).flat();
}

const all = (await Promise.all([timeOnGpu(), timeOnCpu()])).flat();
for (const { row, length, backend, sample, isExact } of all) {
  const first = all.find((other) => other.row === row && other.length === length)!;
  const difference = firstDifference(sample, first.sample, isExact);
  if (!difference) continue;
  console.error(`${row} of ${length}: ${backend} and ${first.backend} disagree: ${difference}`);
  process.exitCode = 1;
}

console.log(`${formatAll(all)}\n\n${formatSummary(all)}`);
if (flags.write && !process.exitCode) writeSection('survey', formatSummary(all));
