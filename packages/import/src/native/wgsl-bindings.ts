/** Reads the signatures of a WGSL module's compute entry points. */
import { type Dim3, type Param, SCALAR_TYPES } from '@lockstep-gpu/compiler';
import {
  type DataType,
  inout,
  input,
  type Kernel,
  KernelError,
  type NativeArgument,
  type NativeKernel,
  type ScalarType,
  u32,
  vec2,
  vec3,
  vec4,
} from '@lockstep-gpu/core';
import { ImportError } from '../shared/errors.ts';
import { structAt } from './params.ts';
import { reflectWgsl, type WgslBinding, type WgslType } from './wgsl-reflection.ts';

export type Constants = Readonly<Record<string, number>>;

export interface WgslEntry {
  readonly name: string;
  readonly groupSize: Dim3;
  readonly bindings: readonly { name: string; param: Param; slot: [number, number] }[];
}

const VECTORS = [vec2, vec3, vec4];
const SUFFIXES: Readonly<Record<string, 'f32' | 'f16' | 'i32' | 'u32'>> = { f: 'f32', h: 'f16', i: 'i32', u: 'u32' };
/** A larger type is passed as words. */
const MOST_DESCRIBED_BYTES = 16384;

function listOf(element: DataType, count: number, stride: number): DataType {
  const offsets = Array.from({ length: count }, (_, i) => i * stride);
  const name = `${element.name}[${count}]${stride === element.size ? '' : ` by ${stride}`}`;
  return structAt(Object.fromEntries(offsets.map((_, i) => [i, element])), { offsets, size: count * stride, name });
}

/** Undefined for a type whose size depends on its buffer, or that is too large to spell out. */
function dataTypeOf(type: WgslType): DataType | undefined {
  if (!(type.size > 0 && type.size <= MOST_DESCRIBED_BYTES)) return undefined;
  if (type.members) {
    const fields = type.members.map((member) => [member.name, dataTypeOf(member.type)] as const);
    if (!fields.every(([, field]) => field)) return undefined;
    const offsets = type.members.map(({ offset }) => offset);
    return structAt(Object.fromEntries(fields) as Record<string, DataType>, { offsets, size: type.size });
  }
  const inner = type.format && dataTypeOf(type.format);
  if (type.name === 'array') return inner && type.count! > 0 ? listOf(inner, type.count!, type.stride!) : undefined;
  if (type.name === 'atomic') return inner ?? undefined;
  const [, columns, rows, suffix] = /^(?:vec|mat([2-4])x)([2-4])([fhiu]?)$/.exec(type.name) ?? [];
  if (!rows) return /^(f16|[fiu]32)$/.test(type.name) ? SCALAR_TYPES[type.name as 'f32'] : undefined;
  const lane = suffix ? SCALAR_TYPES[SUFFIXES[suffix]!] : (inner as ScalarType);
  const vector = VECTORS[Number(rows) - 2]!(lane);
  return columns ? listOf(vector, Number(columns), lane.size * (rows === '2' ? 2 : 4)) : vector;
}

function paramOf({ type, space, isWritable }: WgslBinding): Param | undefined {
  if (space !== 'storage') return space === 'uniform' ? dataTypeOf(type) : undefined;
  const buffer = isWritable ? inout : input;
  const element = dataTypeOf(type.name === 'array' ? type.format! : type);
  if (!element) return { ...buffer(u32), accepts: 'any' };
  if (element.kind !== 'vector') return buffer(element);
  // In an array, a vector of three lanes takes the room of four.
  const padded = type.name === 'array' && type.stride !== element.size ? vec4(element.component) : element;
  return { ...buffer(padded), accepts: [element.component.name] };
}

/** With `only`, other entry points may bind what they like. */
export function listWgsl(
  source: string,
  constants: Constants = {},
  file = 'the WGSL',
  only?: readonly string[],
): WgslEntry[] {
  return reflectWgsl(source, constants, file, only).map(({ name, groupSize, bindings }) => ({
    name,
    groupSize,
    bindings: bindings.map((binding) => {
      const param = paramOf(binding);
      if (param) return { name: binding.name, param, slot: binding.slot };
      const cause = `in ${file}, \`${name}\` binds \`${binding.name}\` (${binding.type.name}), for which no argument can be passed`;
      throw new ImportError(
        cause,
        [],
        undefined,
        `Kernels take storage buffers, and uniforms of up to ${MOST_DESCRIBED_BYTES} bytes.`,
      );
    }),
  }));
}

const spell = (param: Param | undefined): string => {
  if (param?.kind !== 'buffer') return param?.name ?? 'missing';
  return `a buffer of ${param.type.name} to ${param.access === 'input' ? 'read' : 'write'}${param.optional || param.nullable ? ', or none' : ''}`;
};

/** Gives each argument the place of the binding of its name. Parameters that the entry point does not use get none. */
export function bindWgsl(
  source: string,
  entry: string,
  constants: Constants | undefined,
  { name, params, groupSize }: Kernel,
  all: readonly NativeArgument[],
): Pick<NativeKernel, 'arguments' | 'constants'> {
  const [listed] = listWgsl(source, constants, undefined, [entry]);
  if (String(groupSize) !== String(listed!.groupSize)) {
    throw new KernelError(name, `its \`groupSize\` must be the WGSL's [${listed!.groupSize.join(', ')}]`);
  }
  for (const binding of listed!.bindings) {
    const [declared, given] = [binding.param, Object.hasOwn(params, binding.name) ? params[binding.name] : undefined];
    const isUntyped = declared.kind === 'buffer' && declared.accepts === 'any' && given?.kind === 'buffer';
    if (spell(isUntyped ? { ...declared, type: given.type } : declared) === spell(given)) continue;
    throw new KernelError(
      name,
      `the WGSL's \`${binding.name}\` is ${spell(declared)}, and in \`params\` it is ${spell(given)}`,
    );
  }
  const slotOf = (argument: NativeArgument) => listed!.bindings.find((binding) => binding.name === argument.name)?.slot;
  return { arguments: all.map((argument) => ({ ...argument, slot: slotOf(argument) })), constants };
}
