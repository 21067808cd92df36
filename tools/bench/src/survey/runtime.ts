/** Buffers, launches, recordings, jobs and imports. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { resumeJob, Snapshot, startJob } from '@lockstep-gpu/checkpoint';
import { type Buffer, emitKernel, f32, i16, input, kernel, output, type Recording, u8 } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { importOpenCL, importPtx } from '@lockstep-gpu/import';
import type { DeviceData, HostData } from './data.ts';
import type { Extras, Plain, Rows } from './row.ts';

type Floats = Buffer<typeof f32>;
const PARAMS = { out: output(f32), a: input(f32), b: input(f32) };

const saxpy = kernel({
  name: 'saxpy',
  params: PARAMS,
  body({ out, a, b }, gpu) {
    const i = gpu.globalId.x;
    out[i] = 3 * a[i]! + b[i]!;
  },
});
const plainSaxpy: Plain = ({ a, b }, out) => {
  for (let i = 0; i < out.length; i++) out[i] = 3 * a[i]! + b[i]!;
};

const blur = kernel({
  name: 'blur',
  params: PARAMS,
  body({ out, a }, gpu) {
    const i = gpu.globalId.x;
    let sum = 0;
    for (let j = Math.max(i - 4, 0); j < Math.min(i + 5, a.length); j++) sum += a[j]!;
    out[i] = sum;
  },
});
const plainBlur: Plain = ({ a }, out) => {
  for (let i = 0; i < out.length; i++) {
    let sum = 0;
    for (let j = Math.max(i - 4, 0); j < Math.min(i + 5, a.length); j++) sum += a[j]!;
    out[i] = sum;
  }
};

const fresh = ({ device, n }: DeviceData) => device.alloc(f32, n, { overwritten: true });

function launch(which: typeof saxpy, d: DeviceData, out = fresh(d)): Floats {
  d.device.launch(which, { out, a: d.a, b: d.b }, { threads: d.n });
  return out;
}

function recorded(d: DeviceData): [Recording, Floats] {
  const out = d.device.alloc(f32, d.n);
  launch(saxpy, d, out);
  return [d.device.record(() => void launch(saxpy, d, out)), out];
}

function replay(_: DeviceData, [recording, out]: ReturnType<typeof recorded>): Floats {
  recording.replay();
  return out.view(0);
}

const start = (d: DeviceData) => startJob(d.device, saxpy, { out: fresh(d), a: d.a, b: d.b }, { threads: d.n });

async function runJob(d: DeviceData): Promise<Floats> {
  const job = start(d);
  await job.done;
  return job.args.out as Floats;
}

/** Of a job's three buffers. */
async function pause(d: DeviceData): Promise<Snapshot> {
  using job = start(d);
  using _ = job.args.out;
  return (await job.pause())!;
}

async function resume({ device }: DeviceData, snapshot: Snapshot) {
  const job = await resumeJob(device, snapshot, { kernel: saxpy });
  await job.done;
  return [job.args.out, ...job.buffers.filter((buffer) => buffer !== job.args.out)];
}

const FOLDER = mkdtempSync(join(tmpdir(), 'lockstep-survey-'));
process.on('exit', () => rmSync(FOLDER, { recursive: true }));
const FILE = join(FOLDER, 'written');
const savedAt = ({ n }: Pick<HostData, 'n'>) => join(FOLDER, `${n}`);

const jobBytes = ({ a, b }: HostData) =>
  globalThis.Buffer.concat([a, b, b].map(({ buffer }) => new Uint8Array(buffer)));
const ofSnapshot = (then: (snapshot: Snapshot, data: DeviceData) => unknown): Extras => ({
  host: 'only',
  prepare: async (d) => then(await pause(d), d),
});

/** A sum of 14 terms at the small size, and of about 70 at the large one. */
const sumIn = ({ n }: Pick<HostData, 'n'>) =>
  Array.from({ length: Math.cbrt(n) }, (_, j) => `a[i + ${j}] * b[i]`).join(' + ');
const inOpenCL = (d: DeviceData) =>
  `kernel void terms(global float* out, global float* a, global float* b) { int i = get_global_id(0); out[i] = ${sumIn(d)}; }`;
function inTypeScript(h: Pick<HostData, 'n'>) {
  const body = new Function(`return ({ out, a, b }, gpu) => { const i = gpu.globalId.x; out[i] = ${sumIn(h)}; }`)();
  return kernel({ name: 'terms', params: PARAMS, checked: false, body });
}
/** An import's peer is the same kernel in TypeScript. Both are taken as far as the cpu backend's code. */
const compiling: Plain = (h) => void emitKernel(inTypeScript(h), cpu);

const copying: Plain = ({ a }, out) => out.set(a);
const IMPORT = { host: 'only', peer: 'TypeScript' } as const;
const ON_HOST = { host: true } as const;

// biome-ignore format: a table
export const RUNTIME: Rows = {
  'alloc f32': [(d) => launch(saxpy, d, d.device.alloc(f32, d.n)), plainSaxpy],
  'fill i16': [(d) => d.device.alloc(i16, d.n).fill(-3), (_, out) => out.fill(-3)],
  'copyFrom u8, unaligned': [(d) => d.device.alloc(u8, d.n - 1).copyFrom(d.bytes.view(1)), (h, out) => out.set(h.bytes.subarray(1))],
  'upload f32': [(d) => d.device.upload(d.host.a), copying, ON_HOST],
  'write u8': [(d) => d.device.alloc(u8, d.n).write(d.host.bytes), ({ bytes }, out) => out.set(bytes), ON_HOST],
  'writeFrom f32': [async (d) => { const out = fresh(d); await out.writeFrom(d.host.a); return out; }, copying, ON_HOST],
  'transferFrom f32': [(d) => fresh(d).transferFrom(d.a), copying],
  'read f32': [(d) => d.a.read(), ({ a }) => a.slice(), ON_HOST],
  'readInto i16': [(d, into: Int16Array) => d.shorts.readInto(into), ({ shorts }, out) => out.set(shorts),
    { host: true, prepare: ({ n }) => new Int16Array(n) }],
  'launch saxpy': [(d) => launch(saxpy, d), plainSaxpy],
  'launch with a loop': [(d) => launch(blur, d), plainBlur, { bytes: 8 }],
  'replay saxpy': [replay, plainSaxpy, { prepare: recorded, bytes: 12 }],
  'startJob saxpy': [runJob, plainSaxpy],
  'pause saxpy': [pause, (h) => void jobBytes(h), ON_HOST],
  'resumeJob saxpy': [resume, (h, out) => jobBytes(h) && plainSaxpy(h, out), { host: true, prepare: pause }],
  'toBytes': [(_, snapshot: Snapshot) => void snapshot.toBytes(), (h) => void jobBytes(h), ofSnapshot((same) => same)],
  'fromBytes': [(_, bytes: Uint8Array) => Snapshot.fromBytes(bytes), (h) => void jobBytes(h), ofSnapshot((it) => it.toBytes())],
  'save': [(_, snapshot: Snapshot) => snapshot.save(FILE), (h) => writeFileSync(FILE, jobBytes(h), { flush: true }), ofSnapshot((same) => same)],
  'load': [(d) => Snapshot.load(savedAt(d)), (h) => void readFileSync(savedAt(h)), ofSnapshot((it, d) => it.save(savedAt(d)))],
  'importOpenCL': [(d) => emitKernel(importOpenCL(inOpenCL(d)).terms!, cpu), compiling, IMPORT],
  'importPtx': [(_, ptx: string) => emitKernel(Object.values(importPtx(ptx))[0]!, cpu), compiling,
    { ...IMPORT, prepare: (d) => emitKernel(inTypeScript(d), cuda) }],
};
