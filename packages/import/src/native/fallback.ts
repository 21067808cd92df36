/** Lets an imported kernel stand in for a native one, whose parameters the launch has already checked and packed. */
import type { Param } from '@lockstep-gpu/compiler';
import { type Kernel, KernelError, type NativeModule } from '@lockstep-gpu/core';
import { importOpenCL } from '../opencl/index.ts';
import { importPtx } from '../ptx/import.ts';
import { sharedElementBytes } from './params.ts';

/** Why a launch that suits `given` would not suit `needed`, if so. */
function conflictOf(given: Param, needed: Param): string | undefined {
  if (given.kind !== 'buffer' || needed.kind !== 'buffer') {
    return given.kind !== 'buffer' && needed.kind !== 'buffer' && given.name === needed.name
      ? undefined
      : 'has another type';
  }
  if (given.type.size !== needed.type.size) return `has elements of ${needed.type.name}`;
  if (given.access === 'input' && needed.access !== 'input') return 'is written';
  const align = needed.align ?? needed.type.align;
  return (given.align ?? given.type.align) < align ? `needs { align: ${align} }` : undefined;
}

/** Whether an option for the OpenCL driver changes what the source means. The importer never sees one. */
export const changesMeaning = (option: string): boolean => /(^|\s)(-[DUI]|-include|-cl-single)/.test(option);

export function importFallback(
  { name, params, fixedParams = [] }: Kernel,
  entry: string,
  codes: readonly Pick<NativeModule, 'target' | 'language' | 'code'>[],
  openCLOptions: readonly string[] = [],
): Kernel {
  const refuse = (cause: string) => new KernelError(name, `it has no native code for this launch, and ${cause}`);
  const opencl = codes.find(({ language }) => language === 'opencl');
  // The oldest PTX has the fewest special instructions.
  const [ptx] = codes
    .filter(({ language }) => language === 'ptx')
    .sort((a, b) => Number.parseInt(a.target.split('_')[1]!, 10) - Number.parseInt(b.target.split('_')[1]!, 10));
  const unseen = opencl && openCLOptions.find(changesMeaning);
  if (unseen) throw refuse(`importing it would lose the option \`${unseen}\`; put its macros in the source`);
  if (!opencl && !ptx) throw refuse('no PTX or OpenCL C to import');
  if (!opencl && fixedParams.some((key) => sharedElementBytes(params[key]!) !== 1)) {
    throw refuse('imported PTX takes its shared memory as a last parameter `sharedBytes: sharedLength(1)`');
  }
  const imported: Kernel = opencl
    ? importOpenCL(opencl.code as string, { kernels: [entry] })[entry]!
    : importPtx(ptx!.code as string, { kernels: [entry], params: { [entry]: params } })[entry]!;

  const listOf = (kernel: Pick<Kernel, 'params' | 'fixedParams'>) =>
    Object.keys(kernel.params)
      .map((key) => (kernel.fixedParams?.includes(key) ? `shared ${key}` : key))
      .join(', ');
  if (listOf(imported) !== listOf({ params, fixedParams }))
    throw refuse(`once imported it takes (${listOf(imported)})`);
  for (const [key, param] of Object.entries(params)) {
    const conflict = conflictOf(param, imported.params[key]!);
    if (conflict) throw refuse(`once imported its \`${key}\` ${conflict}`);
  }
  return imported;
}
