import { type BodyParams, capture, type Gpu, KernelError, type Params, translateKernel } from '@lockstep-gpu/compiler';
import { describe, inKernel, isRecord } from './describe.ts';
import { ArgumentError } from './errors.ts';
import { type Kernel, type KernelSignature, makeKernel } from './kernel.ts';
import type { Box, BoxDefaults } from './launch-box.ts';
import { checkOptionNames } from './options.ts';

/** What `kernel` takes. */
export interface KernelDefinition<P extends Params, B> extends KernelSignature<P, B> {
  /** What the body takes from outside: `() => [helper, CONSTANT]`. Read once, when the kernel is defined. */
  readonly uses?: () => readonly unknown[];
  /** `false` drops bounds checks and the zeroing of shared memory. */
  readonly checked?: boolean;
  /** For tools that generate kernels: the text to read in place of `body`, and where it stands. */
  readonly origin?: Parameters<typeof capture>[0]['origin'];
  /** What each thread runs. It is compiled from its text, and never called. */
  body(params: BodyParams<NoInfer<P>>, gpu: Gpu, box: Box<NoInfer<B>>): void;
}

const OPTIONS = ['name', 'params', 'uses', 'groupSize', 'launchBox', 'groupsWait', 'checked', 'origin', 'body'];

/** Defines a kernel in TypeScript. Its body is translated at the first launch. */
export function kernel<P extends Params, B extends BoxDefaults = BoxDefaults>(
  definition: KernelDefinition<P, B>,
): Kernel<P, B> {
  if (!isRecord(definition as unknown)) {
    throw new ArgumentError(`kernel() takes { name, params, body }, not ${describe(definition)}`);
  }
  const { name, params, groupSize, launchBox, uses, origin, body, checked = true } = definition;
  const defined: Kernel<P, B> = makeKernel<P, B>({
    name,
    params,
    groupSize,
    launchBox,
    groupsWait: definition.groupsWait,
    translate: (shape) => translateKernel({ name, params: defined.params, body: captured, checked }, shape),
  });

  checkOptionNames(`${inKernel(name)}: kernel`, definition, OPTIONS);
  const refuse = (cause: string, fix: string) => new KernelError(name, cause, { fix });
  if (typeof body !== 'function') throw refuse(`\`body\` is ${describe(body)}`, 'Write body(params, gpu) { … }.');
  if (typeof checked !== 'boolean') throw refuse(`\`checked\` is ${describe(checked)}`, 'Give true or false.');
  if (uses !== undefined && typeof uses !== 'function') {
    throw refuse(`\`uses\` is ${describe(uses)}`, 'Write a function that returns a list: uses: () => [square].');
  }
  const captured = capture({ uses, body, origin });
  return defined;
}
