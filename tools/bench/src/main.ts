import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type Benchmark, measureChecked } from '@lockstep-gpu/benchmarks';
import { type Backend, openDevice } from '@lockstep-gpu/core';
import { backendNamed } from './backends.ts';
import { ARRAYS, copyCeiling } from './benchmarks/arrays.ts';
import { BOUNDS_CHECKS } from './benchmarks/bounds-checks.ts';
import { FFT } from './benchmarks/fft.ts';
import { MATMUL } from './benchmarks/matmul.ts';
import { MERGE_PATH } from './benchmarks/merge-path.ts';
import { PRIMITIVES } from './benchmarks/primitives.ts';
import { writeSection } from './page.ts';
import { formatTable, type Row } from './table.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    backend: { type: 'string', default: 'cuda,opencl,webgpu' },
    peers: { type: 'boolean', default: false },
    write: { type: 'boolean', default: false },
  },
});

const backends = flags.backend.split(',').map(backendNamed);
const filter = new RegExp(positionals[0] ?? '');
const benchmarks = [
  copyCeiling,
  ...[...ARRAYS, ...MATMUL, ...FFT, ...PRIMITIVES, ...MERGE_PATH, ...BOUNDS_CHECKS].filter(({ name }) =>
    filter.test(name),
  ),
];

/** A product that takes seconds when emulated says nothing that a smaller one does not. */
const MOST_EMULATED_FLOPS = 1e10;

/** The sweep over small sizes shows the host's cost of a call, so one backend is enough for it. */
const SMALL_SIZE = /(2\^(10|16|20)|1,000,003)$/;

async function time(benchmark: Benchmark, backend: Backend): Promise<number | string> {
  if (backend !== backends[0] && SMALL_SIZE.test(benchmark.name)) return '';
  const device = await openDevice(backend);
  try {
    const isEmulated = benchmark.name.includes('f64') && !device.info.features.f64;
    if (isEmulated && benchmark.flops! > MOST_EMULATED_FLOPS) return 'not run (emulated)';
    return await measureChecked(device, benchmark.prepare(device));
  } catch (error) {
    process.exitCode = 1;
    console.error(`${benchmark.name} on ${backend.name}: ${error}`);
    return 'failed';
  } finally {
    await device.close();
  }
}

/** Each program times those of the benchmarks that it knows. */
function timePeers(): Record<string, Row['peer']> {
  const path = (name: string) => fileURLToPath(new URL(`../${name}`, import.meta.url));
  const timesFrom = (program: string, ...args: string[]) =>
    JSON.parse(execFileSync(program, [...args, ...benchmarks.map(({ name }) => name)], { encoding: 'utf8' }));
  const [source, vendor] = [path('vendor.cu'), path('build/vendor')];
  if (!existsSync(vendor) || statSync(vendor).mtimeMs < statSync(source).mtimeMs) {
    mkdirSync(path('build'), { recursive: true });
    execFileSync('nvcc', ['-O3', '-std=c++17', '-arch=native', source, '-o', vendor]);
  }
  return { ...timesFrom('python3', path('peers.py')), ...timesFrom(vendor) };
}

const peers = flags.peers ? timePeers() : {};
// Held open throughout, so that the drivers stay started between benchmarks.
const devices = await Promise.all(backends.map((backend) => openDevice(backend)));
const rows: Row[] = [];
for (const benchmark of benchmarks) {
  const times: Record<string, number | string> = {};
  for (const backend of backends) times[backend.name] = await time(benchmark, backend);
  console.error(`${rows.length + 1}/${benchmarks.length}`, benchmark.name, ...Object.values(times));
  rows.push({ benchmark, times, peer: peers[benchmark.name] });
}

await Promise.all(devices.map((device) => device.close()));

const report = [
  formatTable(
    rows,
    backends.map(({ name }) => name),
    rows[0]!,
  ),
  devices.map(({ info: { backend, name, driver } }) => `- ${backend}: ${name}, ${driver}`).join('\n'),
].join('\n\n');
console.log(report);

if (flags.write) writeSection('kernels', report);
