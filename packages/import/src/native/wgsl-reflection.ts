/** All that Lockstep asks of wgsl_reflect. */
import type { Dim3 } from '@lockstep-gpu/compiler';
// @ts-expect-error The package's main file exports nothing under Node, and this one has no types.
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { ImportError } from '../shared/errors.ts';
import { COMMENT } from './c-source.ts';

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
const MOST_INDIRECTIONS = 16;

/** Follows names, which the library does not do for overrides. NaN for anything but a name or an integer. */
function integerOf(spelling: string, code: string, constants: Readonly<Record<string, number>>): number {
  let text = spelling.trim();
  for (let i = 0; i < MOST_INDIRECTIONS && /^[\p{L}_][\p{L}\w]*$/u.test(text); i++) {
    const declared = [
      ...code.matchAll(
        new RegExp(`(?:@id\\((\\d+)\\)\\s*)?\\b(const|override)\\s+${text}\\s*(?::\\s*\\w+\\s*)?(?:=([^;]*))?;`, 'gu'),
      ),
    ];
    if (declared.length !== 1) break;
    const [, id, keyword, value = '?'] = declared[0]!;
    if (keyword === 'override' && Object.hasOwn(constants, id ?? text)) return constants[id ?? text]!;
    text = value.trim();
  }
  return /^(\d+|0x[\da-f]+)[iu]?$/i.test(text) ? Number(text.replace(/[iu]$/, '')) : Number.NaN;
}

export function reflectWgsl(
  source: string,
  constants: Readonly<Record<string, number>>,
  file: string,
  only: readonly string[] | undefined,
): { name: string; groupSize: Dim3; bindings: WgslBinding[] }[] {
  const refuse = (cause: string, fix?: string) => new ImportError(`${file} ${cause}`, [], undefined, fix);
  let entries: readonly ReflectedFunction[];
  try {
    entries = new WgslReflect(source).entry.compute;
  } catch (error) {
    throw refuse(`does not parse: ${(error as Error).message ?? error}`);
  }
  const missing = only?.find((name) => !entries.some((entry) => entry.name === name));
  if (missing !== undefined || entries.length === 0)
    throw refuse(`has no compute entry point${missing ? ` \`${missing}\`` : ''}`);

  const code = source.replace(COMMENT, ' ');
  return entries
    .filter(({ name }) => only?.includes(name) ?? true)
    .map(({ name, attributes, resources }) => {
      const axes = [attributes.find((attribute) => attribute.name === 'workgroup_size')?.value ?? '?'].flat();
      const [x = 1, y = 1, z = 1] = axes.map((axis) => integerOf(axis, code, constants));
      if (!(x * y * z >= 1)) {
        const fix = 'Write integers, or names of constants or overrides that are integers.';
        throw refuse(`gives \`${name}\` a @workgroup_size that cannot be read`, fix);
      }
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
