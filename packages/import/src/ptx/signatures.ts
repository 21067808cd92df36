/** What a module offers, for those who run it untouched. */
import type { Dim3 } from '@lockstep-gpu/compiler';
import { checkArguments } from '../shared/options.ts';
import { Refusal, reporting } from '../shared/refusal.ts';
import { parsePtx } from './syntax/parse.ts';
import type { PtxFunction, PtxModule, Variable } from './syntax/tree.ts';

/** A parameter as PTX declares it. */
export interface PtxParameter {
  readonly name: string;
  /** As declared, without the dot: `u64`, `f32`, or `b8` for the bytes of a struct. */
  readonly type: string;
  readonly isArray: boolean;
  readonly bytes: number;
  readonly align: number;
}

/** A kernel as PTX declares it. */
export interface PtxEntry {
  readonly name: string;
  readonly params: readonly PtxParameter[];
  /** From `.reqntid`. */
  readonly groupSize: Dim3 | undefined;
}

/** What `listPtx` finds in a module. */
export interface PtxListing {
  /** Of the PTX language, such as `7.5`. */
  readonly version: string;
  /** Such as `sm_50`. */
  readonly target: string;
  readonly entries: readonly PtxEntry[];
}

export const entriesOf = (module: PtxModule): PtxFunction[] =>
  [...module.functions.values()].filter(({ isEntry, body }) => isEntry && body);

export function parametersOf({ params, at }: PtxFunction): Variable[] {
  return params.map((param) => {
    if (param.kind === 'variable' && param.space === 'param') return param;
    throw new Refusal(`a kernel's parameter \`${param.name}\` must be declared \`.param\``, at);
  });
}

export function requiredGroupSize({ directives, at }: PtxFunction): Dim3 | undefined {
  const required = directives.get('reqntid');
  if (!required) return undefined;
  const [x = 0, y = 1, z = 1] = required;
  if (x * y * z < 1 || x * y * z > 1024) throw new Refusal('`.reqntid` must give from 1 to 1024 threads', at);
  return [x, y, z];
}

/** Lists the kernels of any PTX module, whether or not `importPtx` supports its instructions. */
export function listPtx(text: string, options: { readonly file?: string | undefined } = {}): PtxListing {
  checkArguments('listPtx', 'PTX', text, options, ['file']);
  return reporting([{ text, file: options.file ?? '<ptx>' }], undefined, () => {
    const module = parsePtx(text);
    const entries = entriesOf(module).map((entry) => ({
      name: entry.name,
      params: parametersOf(entry).map(({ name, type, isArray, bytes, align }) => ({
        name,
        type,
        isArray,
        bytes,
        align,
      })),
      groupSize: requiredGroupSize(entry),
    }));
    return { version: module.version, target: module.target, entries };
  });
}
