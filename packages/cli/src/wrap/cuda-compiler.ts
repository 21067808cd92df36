/** Compiles CUDA C++ through nvcc or NVRTC. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { ifInstalled } from '../packages.ts';
import { cleanUpOnExit } from '../terminal.ts';

export type CompilerName = 'nvcc' | 'nvrtc';

export interface CudaJob {
  readonly file: string;
  readonly text: string;
  readonly architectures: readonly string[];
  readonly options: readonly string[];
}

export interface CompiledCuda {
  /** PTX under `compute_` names, and cubins under `sm_` ones. */
  readonly code: Readonly<Record<string, string | Uint8Array>>;
  readonly preprocessed: string | undefined;
}

const HAS_GROUPS = process.platform !== 'win32';
const virtualOf = (architecture: string) => architecture.replace('sm_', 'compute_');

const running = new Set<number>();
let scratch: string | undefined;

cleanUpOnExit(() => {
  for (const pid of running) process.kill(HAS_GROUPS ? -pid : pid, 'SIGKILL');
  if (scratch) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

/** In a process group of its own, so that the programs that it starts can be ended with it. */
async function runNvcc(args: readonly string[]): Promise<void> {
  const env = { ...process.env, TMPDIR: scratch };
  const child = spawn('nvcc', args, { detached: HAS_GROUPS, env, stdio: ['ignore', 'pipe', 'pipe'] });
  if (child.pid) running.add(child.pid);
  child.once('exit', () => running.delete(child.pid!));
  const [stdout, stderr, [code]] = await Promise.all([
    textOf(child.stdout),
    textOf(child.stderr),
    once(child, 'close'),
  ]);
  if (code !== 0) throw new Error(`nvcc refused it\n${stderr || stdout}`);
}

async function throughNvcc({ file, text, architectures, options }: CudaJob): Promise<CompiledCuda> {
  scratch ??= mkdtempSync(join(tmpdir(), 'lockstep-wrap-'));
  const folder = await mkdtemp(join(scratch, 'job-'));
  // nvcc passes names to a shell, so it is given none of the user's; `#line` keeps them in its messages.
  const [source, ptx] = [join(folder, 'source.cu'), join(folder, 'source.ptx')];
  const nvcc = async (output: string, ...args: string[]) => {
    await runNvcc([...options, ...args, '-o', output]);
    return readFile(output);
  };
  try {
    await writeFile(source, `#line 1 ${JSON.stringify(basename(file))}\n${text}\n`);
    const code: Record<string, string | Uint8Array> = {};
    for (const architecture of architectures) {
      const virtual = virtualOf(architecture);
      code[virtual] = String(await nvcc(ptx, '-ptx', `-arch=${virtual}`, source));
      if (virtual !== architecture)
        code[architecture] = await nvcc(`${ptx}.cubin`, '-cubin', `-arch=${architecture}`, ptx);
    }
    return {
      code,
      preprocessed: String(await nvcc(`${source}.ii`, '-E', `-arch=${virtualOf(architectures[0]!)}`, source)),
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function throughNvrtc({ file, text, architectures, options }: CudaJob): Promise<CompiledCuda> {
  const { compileCuda } = await ifInstalled('cuda', import('@lockstep-gpu/cuda'));
  const code: Record<string, string | Uint8Array> = {};
  for (const architecture of architectures) {
    const { ptx, cubin } = await compileCuda(
      `#line 1 ${JSON.stringify(basename(file))}\n${text}`,
      architecture,
      options,
    );
    code[virtualOf(architecture)] = ptx;
    if (cubin.length > 0) code[architecture] = cubin;
  }
  return { code, preprocessed: undefined };
}

let hasNvcc: Promise<boolean> | undefined;

export async function compileWith(compiler: CompilerName | undefined, job: CudaJob): Promise<CompiledCuda> {
  if (compiler === 'nvrtc') return throughNvrtc(job);
  hasNvcc ??= runNvcc(['--version']).then(
    () => true,
    () => false,
  );
  if (await hasNvcc) return throughNvcc(job);
  if (compiler === 'nvcc') throw new Error('nvcc is not on the path');
  return throughNvrtc(job).catch(({ message }) => {
    throw new Error(`nvcc is not on the path, and ${message}`);
  });
}
