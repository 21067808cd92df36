/** The text of NVIDIA's matrix and copy instructions, which CUDA prints as PTX and OpenCL as inline assembly. */
import type { Atomic, Features, IrKernel, Mma } from '@lockstep-gpu/compiler';

/** 90 for `sm_90`, and NaN for a name of another form. */
export const smOf = (architecture = ''): number => Number(/^sm_(\d+)[af]?$/.exec(architecture)?.[1]);

/** What these instructions give a device. */
export const matrixFeatures = (architecture?: string): Partial<Features> =>
  smOf(architecture) >= 80 ? { matrixFormats: ['f16', 'tf32', 'f64'], matrixLoads: true, asyncCopies: true } : {};

type Registers = readonly string[];

const lists = (...operands: Registers[]) => operands.map((registers) => `{${registers.join(', ')}}`).join(', ');

export function mmaText(
  format: Mma['format'],
  sm: number,
  { results, left, right, sum }: Readonly<Record<'results' | 'left' | 'right' | 'sum', Registers>>,
): string[] {
  const total = format === 'f64' ? 'f64' : 'f32';
  const instruction = (shape: string, ...operands: Registers[]) =>
    `mma.sync.aligned.${shape}.row.col.${total}.${format}.${format}.${total} ${lists(...operands)}`;
  const depth = right.length * (format === 'f16' ? 8 : 4);
  if (format !== 'f64' || sm >= 90) return [instruction(`m16n8k${depth}`, results, left, right, sum)];
  // Before sm_90, f64 takes 8 rows and a depth of 4 at a time.
  return right.flatMap((column, step) =>
    [0, 1].map((half) => {
      const pair = (registers: Registers) => registers.slice(2 * half, 2 * half + 2);
      return instruction('m8n8k4', pair(results), [left[2 * step + half]!], [column], pair(step ? results : sum));
    }),
  );
}

/** Addresses come with their brackets. */
export const matrixLoadText = (transposed: boolean, results: Registers, source: string): string =>
  `ldmatrix.sync.aligned.m8n8.x4${transposed ? '.trans' : ''}.shared.b16 ${lists(results)}, ${source}`;

/** `bytesRead` names a register that holds `bytes` or 0. Only a copy of 16 bytes can pass by the first-level cache. */
export function copyText(
  bytes: number,
  mayBypass: boolean,
  target: string,
  source: string,
  bytesRead?: string,
): string {
  const operands = [target, source, bytes, ...(bytesRead ? [bytesRead] : [])];
  return `cp.async.${mayBypass && bytes === 16 ? 'cg' : 'ca'}.shared.global ${operands.join(', ')}`;
}

export const COMMIT_COPIES_TEXT = 'cp.async.commit_group';
export const waitCopiesText = (pending: number): string => `cp.async.wait_group ${pending}`;

/**
 * A job's look at its stop word. The assembler takes a loop with an atomic load for a wait, and lets the subgroup's
 * threads drift apart in it, which can halve their speed. A plain load that is never cached sees the word as soon.
 */
export const STOP_LOOK = { instruction: 'ld.global.L1::no_allocate.b32', leastSm: 70, ptxVersion: '7.4' } as const;

/** Whether the atomic does `op` to a job's stop word, on a GPU whose threads can drift. */
export const isOnStopWord = (op: Atomic['op'], s: Atomic, { stopBuffer }: IrKernel, sm: number): boolean =>
  s.op === op &&
  sm >= STOP_LOOK.leastSm &&
  s.address.memory === stopBuffer &&
  s.address.index.kind === 'constant' &&
  Number(s.address.index.value) * s.address.stride + s.address.offset === 0;
