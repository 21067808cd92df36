/** Compiles CUDA C++ through nvcc or NVRTC. */
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { compileCuda } from '@lockstep-gpu/cuda';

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

const run = promisify(execFile);
const virtualOf = (architecture: string) => architecture.replace('sm_', 'compute_');

async function throughNvcc({ file, text, architectures, options }: CudaJob): Promise<CompiledCuda> {
  const folder = await mkdtemp(join(tmpdir(), 'lockstep-wrap-'));
  // nvcc passes names to a shell, so it is given none of the user's; `#line` keeps them in its messages.
  const [source, ptx] = [join(folder, 'source.cu'), join(folder, 'source.ptx')];
  const nvcc = async (output: string, ...args: string[]) => {
    await run('nvcc', [...options, ...args, '-o', output], { maxBuffer: 2 ** 26 }).catch(
      ({ stderr, stdout, message }) => {
        throw new Error(`nvcc refused it\n${stderr || stdout || message}`);
      },
    );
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
  hasNvcc ??= run('nvcc', ['--version']).then(Boolean, () => false);
  if (await hasNvcc) return throughNvcc(job);
  if (compiler === 'nvcc') throw new Error('nvcc is not on the path');
  return throughNvrtc(job).catch(({ message }) => {
    throw new Error(`nvcc is not on the path, and ${message}`);
  });
}
