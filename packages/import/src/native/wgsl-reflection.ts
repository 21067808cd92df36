/** All that Lockstep asks of wgsl_reflect. */
import type { Dim3 } from '@lockstep-gpu/compiler';
// @ts-expect-error The package's main file exports nothing under Node, and this one has no types.
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { ImportError } from '../shared/errors.ts';
import { foldAttributes } from './wgsl-integers.ts';

export interface WgslType {
  readonly name: string;
  readonly size: number;
  readonly members?: readonly { readonly name: string; readonly type: WgslType; readonly offset: number }[];
  /** The element of an array, a vector or an atomic. */
  readonly format?: WgslType | null;
  readonly count?: number;
  readonly stride?: number;
}

export interface WgslBinding {
  readonly name: string;
  readonly type: WgslType;
  readonly space: 'uniform' | 'storage' | undefined;
  readonly isWritable: boolean;
  readonly slot: [group: number, binding: number];
}

interface ReflectedFunction {
  readonly name: string;
  readonly attributes: readonly { readonly name: string; readonly value: string | string[] | null }[];
  readonly resources: readonly (Pick<WgslBinding, 'name' | 'type'> & {
    readonly group: number;
    readonly binding: number;
    readonly resourceType: number;
    readonly access: string;
  })[];
}

const SPACES = ['uniform', 'storage'] as const;

/** Keeps the lines. WGSL's block comments nest. */
function withoutComments(source: string): string {
  let [depth, isInLine] = [0, false];
  return source.replace(/\/\/|\/\*|\*\/|\n|[^/*\n]+|./g, (piece) => {
    const wasHidden = depth > 0 || isInLine;
    if (piece === '\n') isInLine = false;
    else if (piece === '//') isInLine ||= depth === 0;
    else if (piece === '/*' && !isInLine) depth++;
    else if (piece === '*/' && depth > 0) depth--;
    return piece !== '\n' && (wasHidden || depth > 0 || isInLine) ? ' ' : piece;
  });
}

export function reflectWgsl(
  source: string,
  constants: Readonly<Record<string, number>>,
  file: string,
  only: readonly string[] | undefined,
): { name: string; groupSize: Dim3; bindings: WgslBinding[] }[] {
  const refuse = (cause: string, fix?: string) => new ImportError(`${file} ${cause}`, [], undefined, fix);
  const code = foldAttributes(withoutComments(source), constants, (attribute) =>
    refuse(
      `has \`${attribute}\`, whose value cannot be worked out`,
      'Use arithmetic on integers, constants and overrides that have values.',
    ),
  );
  let entries: readonly ReflectedFunction[];
  let overrides: readonly { readonly name: string }[];
  try {
    const reflection = new WgslReflect(code);
    [entries, overrides] = [reflection.entry.compute, reflection.overrides];
  } catch (error) {
    throw refuse(`does not parse: ${(error as Error).message ?? error}`);
  }
  const names = overrides.map(({ name }) => name);
  // A key of digits is an `@id`.
  const stray = Object.keys(constants).find((key) => /\D/.test(key) && !names.includes(key));
  if (stray) throw refuse(`has no override \`${stray}\``, `It has ${names.join(', ') || 'none'}.`);
  const missing = only?.find((name) => !entries.some((entry) => entry.name === name));
  if (missing !== undefined || entries.length === 0)
    throw refuse(`has no compute entry point${missing ? ` \`${missing}\`` : ''}`);

  return entries
    .filter(({ name }) => only?.includes(name) ?? true)
    .map(({ name, attributes, resources }) => {
      const axes = [attributes.find((attribute) => attribute.name === 'workgroup_size')?.value ?? '?'].flat();
      const [x = 1, y = 1, z = 1] = axes.map(Number);
      if (!(x * y * z >= 1)) throw refuse(`gives \`${name}\` no @workgroup_size of 1 or more`);
      const bindings = resources
        .toSorted((a, b) => a.group - b.group || a.binding - b.binding)
        .map(({ name, type, group, binding, resourceType, access }): WgslBinding => {
          return {
            name,
            type,
            space: SPACES[resourceType],
            isWritable: access === 'read_write',
            slot: [group, binding],
          };
        });
      return { name, groupSize: [x, y, z], bindings };
    });
}
