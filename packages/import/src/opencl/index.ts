/** OpenCL C to kernels: preprocess, parse, and lift each kernel to IR. */
import { layOutArguments, MAX_ARGUMENT_WORDS, type Source } from '@lockstep-gpu/compiler';
import type { Kernel } from '@lockstep-gpu/core';
import { defineImportedKernel, type ImportedParam } from '../shared/kernel.ts';
import { checkArguments } from '../shared/options.ts';
import { pastLimit, Refusal, reporting, requireKernels } from '../shared/refusal.ts';
import { EVALUATOR, liftKernel } from './lift/index.ts';
import { type OpenCLSignature, signatureOf } from './signatures.ts';
import { Preprocessor, type PreprocessorOptions } from './syntax/preprocessor.ts';
import { parseCondition, parseFile } from './syntax/statements.ts';
import type { Definition } from './syntax/tree.ts';

/** For `importOpenCL`. */
export interface OpenCLOptions<Name extends string = string> extends PreprocessorOptions {
  /** The kernels to import; by default all. */
  readonly kernels?: readonly Name[] | undefined;
  /** `false` drops bounds checks and the zeroing of `__local` memory. */
  readonly checked?: boolean | undefined;
}

export const READING_OPTIONS = ['file', 'defines', 'includes', 'includeDirs', 'kernels'] as const;

function parseKernels(call: string, source: string, options: OpenCLOptions, sources: Source[]): Definition[] {
  checkArguments(call, 'OpenCL C', source, options, [...READING_OPTIONS, 'checked']);
  const tokens = new Preprocessor(sources, options, (condition) => parseCondition(condition, EVALUATOR)).run(source);
  const kernels = parseFile(tokens, EVALUATOR).filter(({ isKernel, body }) => isKernel && body);
  requireKernels(
    options.file ?? '<source>',
    kernels.map(({ name }) => name),
    options.kernels,
  );
  return kernels.filter(({ name }) => options.kernels?.includes(name) ?? true);
}

/** The kernels' signatures. Bodies are parsed but not lifted, so they may use images, `goto` and vendors' built-ins. */
export function openCLSignatures(source: string, options: OpenCLOptions = {}): OpenCLSignature[] {
  const sources: Source[] = [];
  return reporting(sources, undefined, () =>
    parseKernels('openCLSignatures', source, options, sources).map(signatureOf),
  );
}

function toKernel(definition: Definition, sources: readonly Source[], checked: boolean): Kernel {
  return reporting(sources, definition.name, () => {
    const { name, params: all, groupSize } = signatureOf(definition);
    const params = all.map((param, i): ImportedParam => {
      if (param.kind !== 'opaque') return param;
      const fix = "Run it as a native module, or import only the file's other kernels with the option `kernels`.";
      throw new Refusal(
        `images and samplers (\`${param.declaration}\`) are not supported`,
        definition.params[i]!.at,
        fix,
      );
    });
    const names = params.map((param) => param.name);
    const kernel = defineImportedKernel({
      ...{ name, params, groupSize, checked, sources },
      read: (reading) => liftKernel(definition, names, reading),
    });
    if (layOutArguments(kernel.params).words <= MAX_ARGUMENT_WORDS) return kernel;
    throw pastLimit('the number of 32-bit argument words', MAX_ARGUMENT_WORDS, definition.at);
  });
}

/** The kernels of an OpenCL C 1.2 program, by name. They run on every backend. Throws an `ImportError`. */
export function importOpenCL<const Name extends string = string>(
  source: string,
  options: OpenCLOptions<Name> = {},
): Record<Name, Kernel> {
  const sources: Source[] = [];
  const definitions = reporting(sources, undefined, () => parseKernels('importOpenCL', source, options, sources));
  const entries = definitions.map((definition) => [
    definition.name,
    toKernel(definition, sources, options.checked ?? true),
  ]);
  return Object.fromEntries(entries);
}
