/** From a file to the definition of a native module. */
import { readFileSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { ImportError, importOpenCL, type NativeModuleDefinition } from '@lockstep-gpu/import';
import {
  changesMeaning,
  describeCuda,
  describeOpenCL,
  describePtx,
  describeWgsl,
  plainText,
  selfContained,
} from '@lockstep-gpu/import/describe';
import { UsageError } from '../terminal.ts';
import { type CompilerName, compileWith } from './cuda-compiler.ts';

export interface Settings {
  readonly architectures: readonly string[];
  readonly includeDirs: readonly string[];
  readonly defines: Readonly<Record<string, string>>;
  readonly options: readonly string[];
  readonly compiler: CompilerName | undefined;
  readonly fallback: boolean;
}

export interface WrapSource {
  readonly name: string;
  /** All that the wrapper depends on, but for the compiler and its own headers. */
  readonly inputs: unknown;
  describe(): Promise<NativeModuleDefinition>;
}

export const EXTENSIONS = ['.cu', '.ptx', '.cl', '.wgsl'];

/** A fallback must not be given a view that is less aligned than the importer's accesses are. */
function alignedAsImported(definition: NativeModuleDefinition): NativeModuleDefinition {
  const kernels = Object.entries(definition.kernels).map(([name, signature]) => {
    try {
      const imported = importOpenCL(definition.code.opencl!, { kernels: [name] })[name]!;
      const params = Object.entries(signature.params).map(([key, param]) => {
        const { align = 0 } = imported.params[key]!;
        return [
          key,
          param.kind === 'buffer' && align > (param.align ?? param.type.align) ? { ...param, align } : param,
        ];
      });
      return [name, { ...signature, params: Object.fromEntries(params) }];
    } catch (error) {
      if (error instanceof ImportError) return [name, signature];
      throw error;
    }
  });
  return { ...definition, kernels: Object.fromEntries(kernels) };
}

function constantsOf(defines: Settings['defines']): Record<string, number> | undefined {
  const constants = Object.entries(defines).map(([name, text]) => {
    const value = text === 'true' ? 1 : text === 'false' ? 0 : Number(text.trim() || Number.NaN);
    if (Number.isFinite(value)) return [name, value];
    throw new UsageError(`-D ${name}=${text}: the value of a WGSL override must be a number, true or false`);
  });
  return constants.length > 0 ? Object.fromEntries(constants) : undefined;
}

/** Refuses, before anything is written, what is wrong with the command line and not with one file's code. */
export function checkSources(files: readonly string[], { defines }: Settings): void {
  if (files.some((file) => extname(file).toLowerCase() === '.wgsl')) constantsOf(defines);
}

export function readSource(file: string, settings: Settings): WrapSource {
  const { architectures, includeDirs, defines, options, compiler, fallback } = settings;
  const name = basename(file);
  const text = plainText(readFileSync(file, 'utf8'));
  if (text.slice(0, 4).includes('\0')) throw new Error(`${file} is UTF-16 or binary; save it as UTF-8`);
  const reading = { file, includeDirs, defines };
  switch (extname(file).toLowerCase()) {
    case '.ptx':
      return { name, inputs: [text, fallback], describe: async () => ({ ...describePtx(text, { file }), fallback }) };
    case '.wgsl': {
      const constants = constantsOf(defines);
      return { name, inputs: [text, constants], describe: async () => describeWgsl(text, { file, constants }) };
    }
    case '.cl': {
      const describe = async () => {
        const definition = describeOpenCL(text, { ...reading, options: options.length > 0 ? options : undefined });
        const canImport = fallback && !options.some(changesMeaning);
        return canImport ? { ...alignedAsImported(definition), fallback } : { ...definition, fallback: false };
      };
      return { name, inputs: [selfContained(text, reading), options, fallback], describe };
    }
    default: {
      const whole = selfContained(text, reading);
      const macros = Object.entries(defines).map(([macro, value]) => `-D${macro}=${value}`);
      const describe = async () => {
        const folders = [dirname(file), ...includeDirs].map((folder) => `-I${resolve(folder)}`);
        const job = { file, text: whole, architectures, options: [...macros, ...folders, ...options] };
        const { code, preprocessed } = await compileWith(compiler, job);
        const ptx = Object.values(code).find((each) => typeof each === 'string')!;
        if (!ptx.includes('.entry'))
          throw new Error('it defines no `__global__` function, or instantiates no template of one');
        return { ...describeCuda(ptx, preprocessed ?? whole, preprocessed !== undefined), code, fallback };
      };
      return { name, inputs: [whole, macros, options, architectures, fallback], describe };
    }
  }
}
