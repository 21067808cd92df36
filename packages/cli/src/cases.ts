import { type Case, type KernelExamples, suite, userKernelCases } from '@lockstep-gpu/conformance';
import { loadBackend } from './backends.ts';
import { importUserModule, kernelsOf, membersOf } from './user-module.ts';

/** The built-in suite, unless `kernels` names a module. */
export interface SuiteSource {
  readonly kernels?: string;
  readonly tolerance?: number;
}

export async function loadCases({ kernels, tolerance }: SuiteSource): Promise<readonly Case[]> {
  if (kernels === undefined) return suite;
  const exports = await importUserModule(kernels);
  const examples = (membersOf(exports).conformance ?? {}) as KernelExamples;
  return userKernelCases(kernelsOf(exports, kernels), examples, { reference: await loadBackend('cpu'), tolerance });
}
