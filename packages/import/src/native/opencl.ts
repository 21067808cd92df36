import type { Param } from '@lockstep-gpu/compiler';
import type { Kernel } from '@lockstep-gpu/core';
import { type OpenCLOptions, openCLSignatures, READING_OPTIONS } from '../opencl/index.ts';
import type { OpenCLParam } from '../opencl/signatures.ts';
import { ImportError } from '../shared/errors.ts';
import { checkArguments } from '../shared/options.ts';
import { selfContained } from './c-source.ts';
import { type NativeModuleDefinition, nativeModule } from './module.ts';
import { constPointer, pointer, sharedLength } from './params.ts';

/** For `nativeOpenCL`. */
export interface NativeOpenCLOptions<Name extends string = string> extends Omit<OpenCLOptions<Name>, 'checked'> {
  /** For the driver's compiler, such as `-cl-fast-relaxed-math`. */
  readonly options?: readonly string[] | undefined;
}

function paramOf(kernel: string, param: OpenCLParam): Param {
  switch (param.kind) {
    case 'value':
      return param.type;
    case 'shared':
      return sharedLength(param.elementSize);
    case 'buffer': {
      const { type, accepts } = param;
      // A vector is aligned to its whole size.
      const align = /\d\*$/.test(param.declaration) && accepts?.length === 1 ? type.size : undefined;
      return (param.isReadOnly ? constPointer : pointer)(type, {
        ...(accepts && { accepts }),
        ...(align && { align }),
      });
    }
    default: {
      const cause = `in kernel ${JSON.stringify(kernel)}: no argument can be passed for \`${param.declaration} ${param.name}\``;
      throw new ImportError(cause, [], undefined, "Take the file's other kernels with the option `kernels`.");
    }
  }
}

/** What `nativeOpenCL` passes to `nativeModule`. */
export function describeOpenCL(source: string, given: NativeOpenCLOptions = {}): NativeModuleDefinition {
  checkArguments('nativeOpenCL', 'OpenCL C', source, given, [...READING_OPTIONS, 'options']);
  const { options, ...reading } = given;
  const kernels = openCLSignatures(source, reading).map(({ name, params, groupSize }) => [
    name,
    { params: Object.fromEntries(params.map((param) => [param.name, paramOf(name, param)])), groupSize },
  ]);
  const code = { opencl: selfContained(source, reading) };
  return { code, kernels: Object.fromEntries(kernels), options: options && { opencl: options } };
}

/** The kernels of an OpenCL C program, by name, for the OpenCL driver to compile as they are. */
export const nativeOpenCL = <const Name extends string = string>(
  source: string,
  options?: NativeOpenCLOptions<Name>,
): Record<Name, Kernel> => nativeModule(describeOpenCL(source, options)) as Record<Name, Kernel>;
