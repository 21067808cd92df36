import { type Case, checkpointCases, type KernelExamples, suite, userKernelCases } from '@lockstep-gpu/conformance';
import { loadBackend } from '../backends.ts';
import { blamingUsage } from '../terminal.ts';
import { importUserModule, kernelsOf, membersOf } from '../user-module.ts';

/** The built-in suite, unless `kernels` names a module. */
export interface SuiteSource {
  readonly kernels?: string;
  readonly tolerance?: number;
  /** If set, every launch runs as a job that stops up to this many times in a row at the very next yield point. */
  readonly stops?: number;
}

export async function loadCases({ kernels, tolerance, stops }: SuiteSource): Promise<readonly Case[]> {
  if (stops !== undefined) return checkpointCases(await loadCases({ kernels, tolerance }), { everyPoint: stops });
  if (kernels === undefined) return suite;
  const exports = await importUserModule(kernels);
  const examples = (membersOf(exports).conformance ?? {}) as KernelExamples;
  const [exported, reference] = [kernelsOf(exports, kernels), await loadBackend('cpu')];
  return blamingUsage(kernels, () => userKernelCases(exported, examples, { reference, tolerance }));
}
