import { emitKernel } from '@lockstep-gpu/core';
import { loadBackend, TARGET_BACKENDS } from '../backends.ts';
import { suggest } from '../suggest.ts';
import { blamingUsage, print, printJson, UsageError } from '../terminal.ts';
import { importUserModule, kernelsOf } from '../user-module.ts';

interface Options {
  readonly target: keyof typeof TARGET_BACKENDS;
  readonly kernel?: string;
  readonly arch?: string;
  readonly groupSize?: number;
  readonly json?: boolean;
}

export async function compile(module: string, options: Options): Promise<void> {
  const exported = Object.entries(kernelsOf(await importUserModule(module), module));
  const chosen = exported.filter(([name, kernel]) => [undefined, name, kernel.name].includes(options.kernel));
  if (chosen.length === 0) {
    const names = exported.map(([name]) => name);
    const hint = suggest(options.kernel ?? '', names);
    throw new UsageError(`${module} exports no kernel "${options.kernel}"; it has ${names.join(', ')}.${hint}`);
  }
  const backend = await loadBackend(TARGET_BACKENDS[options.target]);
  const target = blamingUsage('--arch', () => backend.offlineTarget(options.arch));
  const { maxGroupThreads } = target.limits;
  if ((options.groupSize ?? 0) > maxGroupThreads)
    throw new UsageError(`--group-size: a group has at most ${maxGroupThreads} threads on this target`);
  const kernels = chosen.map(([name, kernel]) => {
    const groupSize = kernel.groupSize || kernel.launchBox ? undefined : options.groupSize;
    return { name, code: emitKernel(kernel, backend, { target, groupSize }) };
  });
  if (options.json) return printJson({ target: options.target, kernels });
  // All four languages take this kind of comment.
  print(kernels.map(({ name, code }) => `// ${name.replace(/[^\w$]/g, '_')}\n${code.trimEnd()}`).join('\n\n'));
}
