import { recheck } from '#recheck';
import { emulate } from '../emulate/index.ts';
import type { Features, Specialization } from '../features.ts';
import type { IrKernel } from '../ir/types.ts';
import { contains, isCollective } from '../ir/walk.ts';
import { foldAddresses, inlineCalls, optimize } from '../optimize/index.ts';
import { addBoundsChecks } from './bounds.ts';
import { lowerCollectives } from './collectives.ts';
import { lowerFloatAtomics } from './float-atomics.ts';
import { fuseLoads, hasFusibleLoads } from './fuse-loads.ts';
import { fitToGrid } from './grid.ts';
import { guardIntegers } from './integer-guards.ts';
import { lowerMatrices } from './matrices.ts';
import { breakInsteadOfReturning } from './nested-returns.ts';
import type { ReportTable } from './report-buffer.ts';
import { lowerReports } from './reports.ts';
import { specialize } from './specialize.ts';
import { resolveTileProducts } from './tile-products.ts';
import { ensureUniformity } from './uniformity.ts';
import { splitWideAccesses } from './wide-accesses.ts';
import { zeroSharedMemory } from './zero-shared.ts';

export { type LaunchProof, launchProofOf } from './launch-proof/index.ts';
export {
  decodeFailure,
  decodeLog,
  decodeLogHeader,
  type LogLine,
  type ReportedFailure,
  ReportLayout,
  type ReportSite,
  type ReportTable,
} from './report-buffer.ts';
export { genericSpecialization, specializableWords } from './specialize.ts';
export { tileEngineTestOf, tileProductsOf } from './tile-products.ts';

/** Where this module was loaded from. What keeps lowered kernels must be able to tell when the compiler changes. */
export const locateCompiler = (): string => import.meta.url;

/** A kernel that is ready for a backend's printer. */
export interface Lowered {
  readonly kernel: IrKernel;
  /** Present when the kernel can fail or log. Its last buffer is then the report buffer. */
  readonly reports?: ReportTable;
}

/** Whether the kernel has a barrier or a subgroup operation, and so runs whole groups only. */
export const hasCollectives = (kernel: IrKernel): boolean => contains(kernel.body, isCollective);

/**
 * Makes a kernel ready to print for one device and one kind of launch. The IR must be valid. Throws a `KernelError` if
 * a collective may not be reached by the whole group. A backend can rely on this of the result:
 *
 * - It has no `check`, `log` or `broadcast`. If it reports, its last buffer memory is the report buffer, an ordinary
 *   buffer of u32.
 * - It has no f64, 64-bit integer, optional operation, f32 atomic, `shuffle`, `ballot` or `call` that `features` does
 *   not claim. 8- and 16-bit accesses do remain: a backend without `narrowStorage` applies `lowerToWords`.
 * - `shuffle` and `ballot` span `features.subgroupSize` consecutive threads, and the whole group reaches them. The last
 *   subgroup may be partly empty; its empty lanes are never read.
 * - It has no `spread`, and no `mma`, `matrixLoad` or `copy` that `features` does not claim. A backend without
 *   `asyncCopies` may print `commitCopies` and `waitCopies` as nothing. Any backend may ignore a store's `async`.
 * - Integer `div` and `rem` never see a zero divisor or the least integer over -1, shift counts are below the width, and
 *   a float that is `convert`ed to an integer fits.
 * - An access of 2 or 4 lanes has a 32- or 64-bit type and at most 16 bytes, and is aligned to its whole size.
 *
 * In return the backend must wrap integer `add`, `sub`, `mul`, `neg`, `abs` and `shl`, contract no float operations,
 * honour the `guard` of an access, and read `argument` statements from the words that the launch is given. Constants may
 * be NaN, infinite, -0 or subnormal, and all the operands of an operation may be constants.
 */
export function lower(source: IrKernel, features: Features, specialization: Specialization): Lowered {
  recheck(source);
  let kernel = specialize(source, specialization);
  if (hasCollectives(kernel)) kernel = ensureUniformity(kernel);
  kernel = resolveTileProducts(kernel, Boolean(features.tileEngine && specialization.tileEngine));
  if (kernel.checked) kernel = addBoundsChecks(kernel);
  const optimized = optimize(fitToGrid(kernel, specialization));

  const { kernel: reporting, reports } = lowerReports(optimized);
  kernel = kernel.checked && !features.zeroedSharedMemory ? zeroSharedMemory(reporting) : reporting;
  const fuses = hasFusibleLoads(kernel, features);
  if (!fuses) kernel = splitWideAccesses(kernel);
  kernel = lowerMatrices(kernel, features);
  kernel = lowerCollectives(kernel, features);
  kernel = lowerFloatAtomics(kernel, features);
  kernel = emulate(kernel, features);
  if (!features.calls && kernel.functions.length > 0) kernel = inlineCalls(kernel);
  if (kernel !== optimized) kernel = optimize(kernel);
  kernel = foldAddresses(kernel);
  if (fuses) kernel = fuseLoads(kernel, features);

  // To the optimiser, division and shifts are defined for all operands, so it would be right to remove their guards.
  kernel = guardIntegers(kernel);
  return { kernel: hasCollectives(source) ? breakInsteadOfReturning(kernel) : kernel, reports };
}
