import { type Param, SCALAR_TYPES, type ScalarName } from '@lockstep-gpu/compiler';
import { ArgumentError, type Kernel, type Params, struct, u8 } from '@lockstep-gpu/core';
import { listPtx, type PtxParameter } from '../ptx/signatures.ts';
import { type NativeModuleDefinition, nativeModule } from './module.ts';
import { pointer } from './params.ts';

export interface NativePtxOptions {
  readonly file?: string | undefined;
  /** By entry, its parameters in order, in place of those that are guessed. */
  readonly params?: Readonly<Record<string, Params>> | undefined;
}

/** PTX keeps neither signs nor pointers. A wrong guess refuses the right argument, and so cannot go unnoticed. */
function guess({ type, bytes, isArray }: PtxParameter): Param {
  if (isArray) return struct(Object.fromEntries(Array.from({ length: bytes }, (_, i) => [i, u8])));
  if (type === 'f32' || type === 'f64') return SCALAR_TYPES[type];
  return bytes === 8 ? pointer() : SCALAR_TYPES[`i${bytes * 8}` as ScalarName];
}

/** What `nativePtx` passes to `nativeModule`. */
export function describePtx(text: string, { file, params = {} }: NativePtxOptions = {}): NativeModuleDefinition {
  const { target, entries } = listPtx(text, { file });
  const unknown = Object.keys(params).find((name) => !entries.some((entry) => entry.name === name));
  if (unknown !== undefined || entries.length === 0) {
    const known = entries.map(({ name }) => name).join(', ');
    throw new ArgumentError(`${file ?? 'the PTX'} has no entry${known && ` \`${unknown}\`; it has ${known}`}`);
  }
  const kernels = entries.map(({ name, params: declared, groupSize }) => {
    const guessed = () => Object.fromEntries(declared.map((param) => [param.name, guess(param)]));
    return [name, { params: Object.hasOwn(params, name) ? params[name] : guessed(), groupSize }];
  });
  return { code: { [target]: text }, kernels: Object.fromEntries(kernels) };
}

/** The entries of a PTX module, by name, for the CUDA driver to run as they are. */
export const nativePtx = (text: string, options?: NativePtxOptions): Record<string, Kernel> =>
  nativeModule(describePtx(text, options));
