/** Kernels from a map of targets. Nothing is parsed or compiled until a kernel's first launch. */
import { layOutArguments } from '@lockstep-gpu/compiler';
import {
  ArgumentError,
  type DataType,
  defineKernel,
  type Extent,
  type Kernel,
  KernelError,
  type NativeKernel,
  type NativeModule,
  type Params,
} from '@lockstep-gpu/core';
import { listPtx, type PtxListing } from '../ptx/signatures.ts';
import { plainText } from './c-source.ts';
import { binaryLanguage, mismatchOf } from './cuda-code.ts';
import { importFallback } from './fallback.ts';
import { argumentsOf, sharedElementBytes } from './params.ts';
import { bindWgsl } from './wgsl-bindings.ts';

/** PTX is a string, and a cubin or a fatbin is bytes. */
export interface NativeCode {
  readonly [architecture: `sm_${string}` | `compute_${string}`]: string | Uint8Array;
  readonly fatbin?: Uint8Array;
  /** CUDA C++, for NVRTC. */
  readonly cuda?: string;
  readonly opencl?: string;
  readonly wgsl?: string;
}

/** How one kernel of a native module is called. */
export interface NativeSignature {
  /** In the order of the code's own. In WGSL, named as its bindings. */
  readonly params: Params;
  /** Its name in the code, if that is not its key: a mangled name, or for CUDA C++ one such as `scale<float>`. */
  readonly entry?: string | undefined;
  readonly groupSize?: Extent | undefined;
}

type Signatures = Readonly<Record<string, NativeSignature>>;

/** What `nativeModule` takes. */
export interface NativeModuleDefinition<K extends Signatures = Signatures> {
  readonly code: NativeCode;
  readonly kernels: K;
  /** For NVRTC and for the OpenCL compiler. */
  readonly options?: { readonly cuda?: readonly string[]; readonly opencl?: readonly string[] } | undefined;
  /** Where no code runs natively, as in a job, import the PTX or the OpenCL C. */
  readonly fallback?: boolean | undefined;
  /** For WGSL's `override` declarations. */
  readonly constants?: Readonly<Record<string, number>> | undefined;
}

const TARGET = /^((sm|compute)_\d+[af]?|fatbin|cuda|opencl|wgsl)$/;
const BACKENDS = { ptx: 'cuda', cubin: 'cuda', fatbin: 'cuda', cuda: 'cuda', opencl: 'opencl', wgsl: 'webgpu' };

type Code = Pick<NativeModule, 'target' | 'language' | 'code'>;

function codeOf(target: string, code: unknown): Code {
  if (!TARGET.test(target)) {
    const targets = 'an architecture such as sm_90 or compute_75, fatbin, cuda, opencl or wgsl';
    throw new ArgumentError(`\`${target}\` is not a target of native code; name ${targets}`);
  }
  const isSource = target === 'cuda' || target === 'opencl' || target === 'wgsl';
  if (!isSource && code instanceof Uint8Array) {
    return { target, language: binaryLanguage(target, code), code: new Uint8Array(code) };
  }
  if (typeof code === 'string' && target !== 'fatbin') {
    return { target, language: isSource ? target : 'ptx', code: plainText(code) };
  }
  const form = isSource ? 'a string' : target === 'fatbin' ? 'a Uint8Array' : 'a string of PTX or a Uint8Array';
  throw new ArgumentError(`the code for \`${target}\` must be ${form}`);
}

/** OpenCL passes a vector of three lanes as one of four. */
const openCLBytes = (type: DataType) =>
  type.kind === 'vector' && type.size === 3 * type.component.size ? 4 * type.component.size : type.size;

/** Kernels that each backend runs untouched, from the best of `code` that its device and driver accept. */
export function nativeModule<const K extends Signatures>(
  definition: NativeModuleDefinition<K>,
): { readonly [Name in keyof K]: Kernel<K[Name]['params']> } {
  const {
    code = {},
    kernels = {} as K,
    options = {},
    constants,
    fallback,
  } = Object(definition) as Partial<NativeModuleDefinition<K>>;
  const codes = Object.entries(code).map(([target, text]) => codeOf(target, text));
  if (codes.length === 0 || Object.keys(kernels).length === 0) {
    throw new ArgumentError('nativeModule() takes { code, kernels }, with at least one target and one kernel');
  }
  for (const list of Object.values(options)) {
    if (list === undefined || (Array.isArray(list) && list.every((option) => typeof option === 'string'))) continue;
    throw new ArgumentError('nativeModule() takes `options` as lists of strings, as in { cuda: ["--fmad=false"] }');
  }
  const entries = Object.entries(kernels).map(([name, signature]) => signature?.entry ?? name);
  const backends = [...new Set(codes.map(({ language }) => BACKENDS[language]))];
  const listings = new Map<Code, PtxListing | undefined>();

  /** PTX that Lockstep cannot read is left for the driver to judge. */
  function listingOf(ptx: Code): PtxListing | undefined {
    if (listings.has(ptx)) return listings.get(ptx);
    try {
      listings.set(ptx, listPtx(ptx.code as string));
    } catch {
      listings.set(ptx, undefined);
    }
    return listings.get(ptx);
  }

  function nativeOn(backend: string, kernel: Kernel, entry: string): NativeKernel {
    const { name, params } = kernel;
    const own = codes.filter(({ language }) => BACKENDS[language] === backend);
    const args = argumentsOf(name, params, backend === 'opencl' ? openCLBytes : undefined);
    let isChecked = false;
    for (const ptx of own.filter(({ language }) => language === 'ptx')) {
      const listed = listingOf(ptx)?.entries.find(({ name }) => name === entry);
      const mismatch = listed && mismatchOf(listed, args);
      if (mismatch) throw new KernelError(name, `the PTX for \`${ptx.target}\` has another signature: ${mismatch}`);
      isChecked ||= listed !== undefined;
    }
    const modules = own.map((module) => {
      const { language } = module;
      const flags = language === 'cuda' || language === 'opencl' ? options[language] : undefined;
      return { ...module, entry, entries, options: flags ?? [], isChecked };
    });
    const bound =
      backend === 'webgpu' ? bindWgsl(own[0]!.code as string, entry, constants, kernel, args) : { arguments: args };
    return { name, modules, ...bound, argumentWords: layOutArguments(params).words };
  }

  const defined = Object.entries(kernels).map(([name, signature], i) => {
    let imported: Kernel | undefined;
    const kernel: Kernel = defineKernel({
      name,
      params: signature?.params,
      groupSize: signature?.groupSize,
      native: Object.fromEntries(backends.map((backend) => [backend, () => nativeOn(backend, kernel, entries[i]!)])),
      fixedParams: Object.entries(signature?.params ?? {}).flatMap(([key, param]) =>
        sharedElementBytes(Object(param)) ? key : [],
      ),
      translate(shape) {
        if (!fallback) {
          throw new KernelError(
            name,
            `it is native code, which runs only in a plain launch on ${backends.join(' or ')}`,
            {
              fix: 'For other backends, jobs and the sanitizer, use importPtx(), importOpenCL() or the option `fallback`.',
            },
          );
        }
        imported ??= importFallback(kernel, entries[i]!, codes, options.opencl);
        return imported.translate(shape);
      },
    });
    return [name, kernel];
  });
  return Object.fromEntries(defined);
}
