import type { Param } from '@lockstep-gpu/compiler';
import { ArgumentError, type Kernel, type Params, struct, u8, u32 } from '@lockstep-gpu/core';
import { importPtx } from '../ptx/import.ts';
import { scalarFor } from '../ptx/parameters.ts';
import { SHARED_BYTES } from '../ptx/plan.ts';
import { listPtx, type PtxEntry, type PtxParameter } from '../ptx/signatures.ts';
import { ImportError } from '../shared/errors.ts';
import { checkArguments } from '../shared/options.ts';
import { type NativeModuleDefinition, nativeModule } from './module.ts';
import { anySign, pointer, sharedElementBytes, sharedLength } from './params.ts';

/** For `nativePtx`. */
export interface NativePtxOptions {
  readonly file?: string | undefined;
  /** By entry, its parameters in order: new names for those that are inferred, or names with types. */
  readonly params?: Readonly<Record<string, Params | readonly string[]>> | undefined;
}

/** From the declaration alone. A wrong guess refuses the right argument, and so cannot go unnoticed. */
function guess({ type, bytes, isArray }: PtxParameter): Param {
  if (isArray) {
    const unit = bytes % 4 === 0 ? u32 : u8;
    return struct(Object.fromEntries(Array.from({ length: bytes / unit.size }, (_, i) => [i, unit])));
  }
  if (type === 'f32' || type === 'f64') return scalarFor(type);
  return bytes === 8 ? pointer() : anySign(scalarFor(`u${bytes * 8}`));
}

/** The importer sees which parameters reach an address, if it supports the entry. */
function inferParams(text: string, { name, params }: PtxEntry): [string, Param][] {
  let imported: Kernel | undefined;
  try {
    imported = importPtx(text, { kernels: [name] })[name];
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
  }
  const inferred = params.map((declared): [string, Param] => {
    const param = declared.isArray ? undefined : imported?.params[declared.name];
    if (param?.kind !== 'buffer') return [declared.name, param && param.name !== 'f16' ? param : guess(declared)];
    return [declared.name, pointer(param.type, { accepts: 'any', ...(param.align && { align: param.align }) })];
  });
  const isDynamic = imported ? SHARED_BYTES in imported.params : /\.extern\s+\.shared/.test(text);
  return isDynamic ? [...inferred, [SHARED_BYTES, sharedLength(1)]] : inferred;
}

function paramsOf(text: string, entry: PtxEntry, stated: Params | readonly string[] | undefined): Params {
  const inferred = inferParams(text, entry);
  const count = entry.params.length;
  if (stated === undefined) return Object.fromEntries(inferred);
  if (Array.isArray(stated)) {
    if (new Set(stated).size === count && stated.length === count) {
      return Object.fromEntries(inferred.map(([name, param], i) => [stated[i] ?? name, param]));
    }
    throw new ArgumentError(`the \`params\` for \`${entry.name}\` must be ${count} different names`);
  }
  const typed = stated as Params;
  if (Object.values(typed).some((param) => sharedElementBytes(Object(param)))) return typed;
  return inferred.length > count || SHARED_BYTES in typed ? { ...typed, [SHARED_BYTES]: sharedLength(1) } : typed;
}

/** What `nativePtx` passes to `nativeModule`. */
export function describePtx(text: string, options: NativePtxOptions = {}): NativeModuleDefinition {
  checkArguments('nativePtx', 'PTX', text, options, ['file', 'params']);
  const { file, params = {} } = options;
  const { target, entries } = listPtx(text, { file });
  const unknown = Object.keys(params).find((name) => !entries.some((entry) => entry.name === name));
  if (unknown !== undefined || entries.length === 0) {
    const known = entries.map(({ name }) => name).join(', ');
    throw new ArgumentError(`${file ?? 'the PTX'} has no entry${known && ` \`${unknown}\`; it has ${known}`}`);
  }
  const kernels = entries.map((entry) => {
    const { name, groupSize } = entry;
    return [name, { params: paramsOf(text, entry, Object.hasOwn(params, name) ? params[name] : undefined), groupSize }];
  });
  return { code: { [target]: text }, kernels: Object.fromEntries(kernels) };
}

/** The entries of a PTX module, by name, for the CUDA driver to run as they are. */
export const nativePtx = (text: string, options?: NativePtxOptions): Record<string, Kernel> =>
  nativeModule(describePtx(text, options));
