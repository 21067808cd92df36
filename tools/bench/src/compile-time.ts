/** How long a new kernel takes to give its first result, and how compile time grows with a kernel's length. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { median } from '@lockstep-gpu/benchmarks';
import { type Device, f32, input, kernel, openDevice, output } from '@lockstep-gpu/core';
import { backendNamed } from './backends.ts';

const { values: flags } = parseArgs({
  options: { backend: { type: 'string', default: 'cuda' }, rounds: { type: 'string', default: '5' } },
});
const backend = backendNamed(flags.backend);
const rounds = Number(flags.rounds);
const THREADS = 1024;

/** Loads, arithmetic and branches in turn. `salt` makes it new to every cache, the driver's included. */
function kernelOf(statements: number, salt: number) {
  const lines = Array.from({ length: statements - 1 }, (_, n) =>
    [
      `x += a[(i + ${n}) % a.length];`,
      `y = y * 0.5 + x * ${n};`,
      `if (y > ${n}) x -= y * 0.001;`,
      'y = Math.min(x, y + 1);',
    ].at(n % 4),
  );
  const text = `const i = gpu.globalId.x; let x = a[i]; let y = x; ${lines.join('\n')} out[i] = i ? x + y : ${salt};`;
  const body = new Function('{ out, a }', 'gpu', text) as () => void;
  return kernel({ name: 'fresh', params: { out: output(f32), a: input(f32) }, body });
}

const newSalts = (count: number) => Array.from({ length: count }, () => Math.floor(Math.random() * 2 ** 24));

/** Medians, in milliseconds: until `launch` returns, which is Lockstep's own share, and until the result is read. */
async function time(device: Device, statements: number, salts: readonly number[]) {
  using a = device.alloc(f32, THREADS);
  using out = device.alloc(f32, THREADS);
  await device.synchronize();
  const [own, total]: [number[], number[]] = [[], []];
  for (const salt of salts) {
    const start = performance.now();
    device.launch(kernelOf(statements, salt), { out, a }, { threads: THREADS });
    own.push(performance.now() - start);
    const [first] = await out.read(0, 1);
    total.push(performance.now() - start);
    if (first !== salt) throw new Error(`the kernel gave ${first}, not ${salt}`);
  }
  return { own: median(own), total: median(total) };
}

const row = (name: string, { own, total }: { own: number; total: number }, digits = 2) =>
  console.log(`| ${name} | ${own.toFixed(digits)} | ${total.toFixed(digits)} |`);

const directory = mkdtempSync(join(tmpdir(), 'lockstep-bench-'));
const [device, uncached] = await Promise.all([{ directory }, false].map((cache) => openDevice(backend, { cache })));
try {
  console.log(`| ${backend.name}, ${device!.info.name} | Lockstep, ms | First result, ms |\n|---|---|---|`);
  await time(device!, 1, newSalts(rounds));
  row('new small kernel', await time(device!, 1, newSalts(4 * rounds)));
  row('new small kernel, cache off', await time(uncached!, 1, newSalts(4 * rounds)));
  await time(device!, 200, newSalts(2));
  const salts = newSalts(rounds);
  const short = await time(device!, 200, salts);
  row('200 statements', short);
  row('200 statements, from the disk cache', await time(device!, 200, salts));
  const long = await time(device!, 2000, newSalts(Math.ceil(rounds / 2)));
  row('2,000 statements', long);
  row('2,000 over 200, as a ratio', { own: long.own / short.own, total: long.total / short.total }, 1);
} finally {
  await Promise.all([device!.close(), uncached!.close()]);
  rmSync(directory, { recursive: true });
}
