import type { Params } from '@lockstep-gpu/compiler';
import type { Kernel } from '@lockstep-gpu/core';
import { defineImportedKernel } from '../shared/kernel.ts';
import { checkArguments } from '../shared/options.ts';
import { reporting, requireKernels } from '../shared/refusal.ts';
import { liftKernel } from './lift/index.ts';
import { warpSizeFor } from './lift/warps.ts';
import { planKernels, type StatedParams } from './plan.ts';
import { entriesOf, requiredGroupSize } from './signatures.ts';
import { parsePtx } from './syntax/parse.ts';

/** For `importPtx`. */
export interface ImportPtxOptions<P = Readonly<Record<string, StatedParams>>> {
  /** For messages. */
  readonly file?: string;
  /** The kernels to import. By default all. */
  readonly kernels?: readonly string[];
  /** By kernel: its parameters in order, as a list of names or as names with types. */
  readonly params?: P;
  /** False leaves out bounds checks. */
  readonly checked?: boolean;
  /** True ignores `.ftz`, which otherwise costs a test of each operand and result. */
  readonly keepSubnormals?: boolean;
}

/** A module's kernels by entry name, typed where `params` gave types. */
export type ImportedPtx<P> = { readonly [K in keyof P]: P[K] extends Params ? Kernel<P[K]> : Kernel } & Readonly<
  Record<string, Kernel>
>;

/** Lifts the kernels of a PTX module, by entry name. Throws an `ImportError` for anything that it cannot keep. */
export function importPtx<const P extends Readonly<Record<string, StatedParams>> = Record<never, never>>(
  text: string,
  options: ImportPtxOptions<P> = {},
): ImportedPtx<P> {
  checkArguments('importPtx', 'PTX', text, options, ['file', 'kernels', 'params', 'checked', 'keepSubnormals']);
  const { file = '<ptx>', kernels: wanted, checked = true, keepSubnormals = false } = options;
  const params = new Map(Object.entries<StatedParams>(options.params ?? {}));
  const sources = [{ text, file }];
  return reporting(sources, undefined, () => {
    const module = parsePtx(text);
    const all = entriesOf(module);
    requireKernels(
      file,
      all.map(({ name }) => name),
      [...(wanted ?? []), ...params.keys()],
    );
    const entries = all.filter(({ name }) => wanted?.includes(name) ?? true);
    const leftOut = all.filter((entry) => !entries.includes(entry));
    const kernels = planKernels(module, entries, leftOut, params).map((plan, i) => {
      const entry = entries[i]!;
      return defineImportedKernel({
        name: entry.name,
        params: plan.params,
        groupSize: requiredGroupSize(entry),
        subgroupSizeFor: warpSizeFor,
        checked,
        sources,
        read: (reading) => liftKernel(plan, reading, keepSubnormals),
      });
    });
    return Object.fromEntries(kernels.map((kernel) => [kernel.name, kernel])) as ImportedPtx<P>;
  });
}
