/** Prints a lowered kernel as WGSL. */
import {
  contains,
  definitionsUsedBy,
  type IrKernel,
  joinSections,
  lowerToWords,
  type Memory,
  memoryName,
  printKernel,
  threadsIn,
} from '@lockstep-gpu/compiler';
import { assignBindings, type Bindings } from './bindings.ts';
import { createDialect, LANES_DEFINITIONS } from './dialect.ts';
import { chooseLayouts, elementCount, elementType, fitAccesses, type Layout } from './layout.ts';
import { branchBetweenLoads } from './loads.ts';
import { countLoops } from './loops.ts';
import { inOneLine, MATRIX_DIRECTIVES, matrixDefinitions, SUBGROUP_PARAMETER } from './matrix.ts';
import { deferConstantOps, keepNaNInChoices, OP_FUNCTIONS } from './ops.ts';

/** A module with one entry point, and what to bind for it. */
export interface Shader {
  readonly code: string;
  readonly bindings: Bindings;
}

/** Lowering has proved that whole groups reach each subgroup operation, where WGSL's own analysis might not. */
const SUBGROUP_DIRECTIVES = ['enable subgroups;', 'diagnostic(off, subgroup_uniformity);'];

const ID_PARAMETERS = '@builtin(local_invocation_id) localId: vec3<u32>, @builtin(workgroup_id) groupId: vec3<u32>';

export const declareWords = (count: number): string =>
  `@group(0) @binding(0) var<uniform> words: array<vec4<u32>, ${Math.ceil(count / 4)}>;`;

function declare(memory: Memory, layout: Layout, binding: number): string {
  const name = memoryName(memory.id);
  const count = elementCount(memory, layout);
  const array = `array<${elementType(layout)}${count ? `, ${count}` : ''}>`;
  switch (memory.space) {
    case 'buffer':
      return `@group(0) @binding(${binding}) var<storage, ${memory.writable ? 'read_write' : 'read'}> ${name}: ${array};`;
    case 'shared':
      return `var<workgroup> ${name}: ${array};`;
    case 'local':
      return `  var ${name}: ${array};`;
    case 'constant':
      return `const ${name} = ${array}(${memory.words.map((word) => word >>> 0).join(', ')});`;
  }
}

export function emitWgsl(lowered: IrKernel, vendor: string): Shader {
  const { kernel: bound, bindings } = assignBindings(lowered);
  const inWords = lowerToWords(bound);
  const layouts = chooseLayouts(inWords, vendor);
  const fitted = branchBetweenLoads(fitAccesses(inWords, layouts));
  const { kernel, trips } = countLoops(deferConstantOps(keepNaNInChoices(fitted)));
  const helpers = new Set<string>();
  const dialect = createDialect(kernel, layouts, trips, helpers);
  const usesMatrices = contains(kernel.body, ({ kind }) => kind === 'mma');
  const threads = threadsIn(kernel.groupSize);
  if (usesMatrices) helpers.add(matrixDefinitions(threads));
  const { functions, body } = printKernel(kernel, usesMatrices ? inOneLine(dialect, kernel) : dialect);

  // The buffers come first among the memories, so a memory's place gives its binding.
  const declarations = kernel.memories.map((memory, i) => declare(memory, layouts.get(memory.id)!, i + 1));
  const isLocal = (i: number) => kernel.memories[i]!.space === 'local';
  const usesSubgroups = contains(kernel.body, ({ kind }) => kind === 'shuffle' || kind === 'ballot');
  const code = joinSections(
    usesSubgroups || usesMatrices ? SUBGROUP_DIRECTIVES : [],
    usesMatrices ? MATRIX_DIRECTIVES : [],
    [declareWords(bindings.words), ...declarations.filter((_, i) => !isLocal(i))],
    definitionsUsedBy([...declarations, ...functions, body].join('\n'), { ...LANES_DEFINITIONS, ...OP_FUNCTIONS }),
    ...helpers,
    ...functions,
    [
      `@compute @workgroup_size(${usesMatrices ? threads : kernel.groupSize.join(', ')})`,
      `fn main(${ID_PARAMETERS}${usesMatrices ? `, ${SUBGROUP_PARAMETER}` : ''}) {`,
      ...declarations.filter((_, i) => isLocal(i)),
      body,
      '}',
    ],
  );
  return { code, bindings };
}
