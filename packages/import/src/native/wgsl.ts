import type { Kernel } from '@lockstep-gpu/core';
import { checkArguments } from '../shared/options.ts';
import { plainText } from './c-source.ts';
import { type NativeModuleDefinition, nativeModule } from './module.ts';
import { type Constants, listWgsl } from './wgsl-bindings.ts';

/** For `nativeWgsl`. */
export interface NativeWgslOptions<Name extends string = string> {
  readonly file?: string | undefined;
  /** The entry points to take; by default all. */
  readonly kernels?: readonly Name[] | undefined;
  /** Values for `override` declarations. */
  readonly constants?: Constants | undefined;
}

/** What `nativeWgsl` passes to `nativeModule`. */
export function describeWgsl(source: string, options: NativeWgslOptions = {}): NativeModuleDefinition {
  checkArguments('nativeWgsl', 'WGSL', source, options, ['file', 'kernels', 'constants']);
  const { file, kernels, constants } = options;
  const wgsl = plainText(source);
  const entries = listWgsl(wgsl, constants, file, kernels).map(({ name, groupSize, bindings }) => [
    name,
    { params: Object.fromEntries(bindings.map(({ name, param }) => [name, param])), groupSize },
  ]);
  return { code: { wgsl }, kernels: Object.fromEntries(entries), constants };
}

/** The compute entry points of a WGSL module, by name. Their parameters are the bindings that they use. */
export const nativeWgsl = <const Name extends string = string>(
  source: string,
  options?: NativeWgslOptions<Name>,
): Record<Name, Kernel> => nativeModule(describeWgsl(source, options)) as Record<Name, Kernel>;
