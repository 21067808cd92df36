/** OpenCL C to kernels: preprocess, parse, and lift each kernel to IR. */
import { layOutArguments, MAX_ARGUMENT_WORDS, type Source } from '@lockstep-gpu/compiler';
import { ArgumentError, type Kernel } from '@lockstep-gpu/core';
import { ImportError } from '../shared/errors.ts';
import { defineImportedKernel, type ImportedParam } from '../shared/kernel.ts';
import { EVALUATOR, liftKernel } from './lift/index.ts';
import { pastLimit, Refusal } from './refusal.ts';
import { type OpenCLSignature, signatureOf } from './signatures.ts';
import { Preprocessor, type PreprocessorOptions } from './syntax/preprocessor.ts';
import { parseCondition, parseFile } from './syntax/statements.ts';
import { quote } from './syntax/tokens.ts';
import type { Definition } from './syntax/tree.ts';

export interface OpenCLOptions<Name extends string = string> extends PreprocessorOptions {
  /** The kernels to import; by default all. */
  readonly kernels?: readonly Name[] | undefined;
  /** `false` drops bounds checks and the zeroing of `__local` memory. */
  readonly checked?: boolean | undefined;
}

const isString = (value: unknown) => typeof value === 'string';
const isListOfStrings = (value: unknown) => Array.isArray(value) && value.every(isString);
const recordOf = (types: readonly string[]) => (value: unknown) =>
  typeof value === 'object' &&
  value !== null &&
  !Array.isArray(value) &&
  Object.values(value).every((item) => types.includes(typeof item));

const OPTIONS = new Map<string, [isValid: (value: unknown) => boolean, form: string]>([
  ['file', [isString, 'a string']],
  ['defines', [recordOf(['string', 'number', 'bigint', 'boolean']), 'an object of strings, numbers or booleans']],
  ['includes', [recordOf(['string']), 'an object of strings']],
  ['includeDirs', [isListOfStrings, 'a list of strings']],
  ['kernels', [isListOfStrings, 'a list of strings']],
  ['checked', [(value) => typeof value === 'boolean', 'true or false']],
]);

function checkArguments(source: unknown, options: object): void {
  if (!isString(source))
    throw new ArgumentError("OpenCL C source must be a string; read a file with the 'utf8' encoding");
  for (const [name, value] of Object.entries(options)) {
    const [isValid, form] = OPTIONS.get(name) ?? [];
    if (!isValid)
      throw new ArgumentError(
        `\`${name}\` is not an option for OpenCL C; the options are ${[...OPTIONS.keys()].join(', ')}`,
      );
    if (value !== undefined && !isValid(value)) throw new ArgumentError(`the option \`${name}\` must be ${form}`);
  }
}

function reporting<T>(sources: readonly Source[], context: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    // The limits keep each kind of nesting within the stack, but not all of them at once.
    if (error instanceof RangeError && /call stack/.test(error.message)) {
      throw new ImportError(`${context}${sources[0]?.file} is nested too deeply`, sources, undefined);
    }
    if (!(error instanceof Refusal)) throw error;
    throw new ImportError(context + error.message, sources, error.at, error.fix);
  }
}

function parseKernels(source: string, options: OpenCLOptions, sources: Source[]): Definition[] {
  checkArguments(source, options);
  const tokens = new Preprocessor(sources, options, (condition) => parseCondition(condition, EVALUATOR)).run(source);
  const kernels = parseFile(tokens, EVALUATOR).filter(({ isKernel, body }) => isKernel && body);
  const names = kernels.map(({ name }) => name);
  const missing = options.kernels?.find((name) => !names.includes(name));
  if (missing !== undefined || kernels.length === 0) {
    const which = missing === undefined ? 'no `__kernel` function' : `no kernel ${quote(missing)}`;
    throw new Refusal(
      `${sources[0]!.file} defines ${which}`,
      undefined,
      names[0] && `Its kernels are ${names.join(', ')}.`,
    );
  }
  return kernels.filter(({ name }) => options.kernels?.includes(name) ?? true);
}

/** The kernels' signatures. Bodies are parsed but not lifted, so they may use images, `goto` and vendors' built-ins. */
export function openCLSignatures(source: string, options: OpenCLOptions = {}): OpenCLSignature[] {
  const sources: Source[] = [];
  return reporting(sources, '', () => parseKernels(source, options, sources).map(signatureOf));
}

function toKernel(definition: Definition, sources: readonly Source[], checked: boolean): Kernel {
  const context = `in kernel ${JSON.stringify(definition.name)}: `;
  return reporting(sources, context, () => {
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
      read: (reading) => reporting(sources, context, () => liftKernel(definition, names, reading)),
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
  const definitions = reporting(sources, '', () => parseKernels(source, options, sources));
  const entries = definitions.map((definition) => [
    definition.name,
    toKernel(definition, sources, options.checked ?? true),
  ]);
  return Object.fromEntries(entries);
}
