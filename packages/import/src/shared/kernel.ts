/** Makes a `Kernel` of imported code. */

import {
  type BufferParam,
  constant,
  type DataType,
  type Dim3,
  type IrKernel,
  layOutArguments,
  leavesOf,
  type Param,
  type Params,
  type Source,
  u32,
  type Value,
} from '@lockstep-gpu/compiler';
import { eliminateDeadCode } from '@lockstep-gpu/compiler/passes';
import { defineKernel, type Kernel, type KernelShape } from '@lockstep-gpu/core';
import { AddressSpace, type MemoryUse, PointerFacts } from './address-space.ts';
import { trustBarriers } from './barriers.ts';
import { TracingBuilder } from './builder.ts';
import { ImportError } from './errors.ts';
import { checkFences } from './fences.ts';
import { NULL_POINTER, type Pointer } from './pointers.ts';
import { reporting } from './refusal.ts';

export type ImportedParam = { readonly name: string } & (
  | { readonly kind: 'value'; readonly type: DataType }
  /** Whether it is writable, and whether it may be left out, is found from the code. */
  | { readonly kind: 'buffer'; readonly type: DataType; readonly accepts?: BufferParam['accepts'] }
  /** Shared memory whose length in elements is the launch's argument. */
  | { readonly kind: 'shared'; readonly elementSize: number }
);

/** One pass over a kernel's source. */
export interface Reading {
  readonly builder: TracingBuilder;
  readonly space: AddressSpace;
  readonly shape: KernelShape;
  readonly checked: boolean;
  /** For the `buffer` and `shared` parameters, by name. A buffer that the launch leaves out is null. */
  readonly pointers: ReadonlyMap<string, Pointer>;
  /** For the `value` parameters, by name: their scalars in the order of `leavesOf`, narrow ones as i32 or f32. */
  readonly values: ReadonlyMap<string, readonly Value[]>;
}

export interface ImportedKernel {
  readonly name: string;
  readonly params: readonly ImportedParam[];
  /** Present if the source requires one. */
  readonly groupSize?: Dim3 | undefined;
  /** For code that assumes a subgroup size, whatever the device's is. */
  subgroupSizeFor?(shape: KernelShape): number;
  readonly checked: boolean;
  readonly sources: readonly Source[];
  /** Emits the body. It is called afresh for each shape, and again whenever it has learnt more about its pointers. */
  read(reading: Reading): void;
}

/** Any shape finds the same errors and the same uses. */
const SURVEY_SHAPE: KernelShape = { groupSize: [32, 2, 2], subgroupSize: 32, occupancy: 0, box: {}, absent: [] };

/** Each further reading follows one more assignment backwards around a loop. */
const MOST_READINGS = 64;

function valueArgument(b: TracingBuilder, type: DataType, firstWord: number): Value[] {
  let word = firstWord;
  return leavesOf(type).map(({ type: { name } }) => {
    if (name === 'i64' || name === 'u64' || name === 'f64') {
      return b.fromWords([b.argument(word++, 'u32'), b.argument(word++, 'u32')], name);
    }
    return b.argument(word++, name === 'f16' || name === 'f32' ? 'f32' : name === 'u32' ? 'u32' : 'i32');
  });
}

function startReading(kernel: ImportedKernel, params: Params, shape: KernelShape, facts: PointerFacts): Reading {
  const builder = new TracingBuilder();
  const space = new AddressSpace(builder, facts, kernel.checked);
  const pointers = new Map<string, Pointer>();
  const values = new Map<string, readonly Value[]>();
  const { firstWord } = layOutArguments(params);
  for (const imported of kernel.params) {
    const { name } = imported;
    const param = params[name]!;
    const word = firstWord.get(name)!;
    if (imported.kind === 'shared') {
      const length = shape.fixed?.[name] ?? 1;
      pointers.set(name, space.add({ name, space: 'shared', elementSize: imported.elementSize, length: length || 1 }));
      values.set(name, [constant('u32', length)]);
    } else if (param.kind !== 'buffer') values.set(name, valueArgument(builder, param, word));
    else if (shape.absent.includes(name)) pointers.set(name, NULL_POINTER);
    else {
      const { type, access, align = type.align } = param;
      const writable = access !== 'input';
      pointers.set(
        name,
        space.add({ name, space: 'buffer', elementSize: type.size, writable, lengthWord: word, align }),
      );
    }
  }
  return { builder, space, shape, checked: kernel.checked, pointers, values };
}

function readUntilStable(kernel: ImportedKernel, params: Params, shape: KernelShape): Reading {
  const facts = new PointerFacts();
  for (let round = 0; round < MOST_READINGS; round++) {
    facts.startReading();
    const reading = startReading(kernel, params, shape, facts);
    const { builder, space } = reading;
    reporting(kernel.sources, kernel.name, () => {
      kernel.read(reading);
      checkFences(space.fences, builder.body, space.memories);
    });
    if (!facts.outdated) return reading;
  }
  const cause = `its pointers are handed from one variable to the next more than ${MOST_READINGS} times around a loop`;
  throw new ImportError(`in kernel ${JSON.stringify(kernel.name)}: ${cause}`, kernel.sources, undefined);
}

function toParam(param: ImportedParam, use: MemoryUse | undefined): Param {
  if (param.kind !== 'buffer') return param.kind === 'value' ? param.type : u32;
  const { type, accepts } = param;
  const optional = use !== undefined && (use.isComparedWithNull || use.widestAccess === 0);
  return {
    kind: 'buffer',
    type,
    access: use?.isWritten ? 'inout' : 'input',
    optional,
    ...(optional && { nullable: true }),
    ...(accepts && { accepts }),
    ...(use && use.widestAccess > type.align && { align: use.widestAccess }),
  };
}

/** Reads the source once now, so that its errors are thrown here and not at a launch. */
export function defineImportedKernel(kernel: ImportedKernel): Kernel {
  const { name, checked, sources } = kernel;
  const paramsFor = (useOf: (name: string) => MemoryUse | undefined): Params =>
    Object.fromEntries(kernel.params.map((param) => [param.name, toParam(param, useOf(param.name))]));
  const unknownUses = paramsFor(() => undefined);
  const { space, pointers } = readUntilStable(kernel, unknownUses, SURVEY_SHAPE);
  const params = paramsFor((param) => space.uses[(pointers.get(param)?.targets[0] ?? 0) - 1]);

  const translate = (shape: KernelShape): IrKernel => {
    const { builder, space } = readUntilStable(kernel, params, shape);
    const { groupSize, occupancy } = shape;
    const ir = eliminateDeadCode({
      name,
      groupSize,
      subgroupSize: kernel.subgroupSizeFor?.(shape) ?? shape.subgroupSize,
      occupancy,
      checked,
      argumentWords: layOutArguments(params).words,
      memories: space.memories,
      functions: [],
      body: builder.body,
      sources,
      nextId: builder.nextId,
    });
    return trustBarriers(ir);
  };
  const fixedParams = kernel.params.flatMap((param) => (param.kind === 'shared' ? [param.name] : []));
  return defineKernel({ name, params, groupSize: kernel.groupSize, fixedParams, translate });
}
