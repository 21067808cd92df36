/**
 * `mma` on subgroup matrices. Those do not say which thread holds which element, and can only be loaded and stored, so
 * the tiles pass through shared memory.
 */
import { type Dialect, type IrKernel, threadsIn } from '@lockstep-gpu/compiler';

export const MATRIX_FEATURE = 'chromium-experimental-subgroup-matrix' as GPUFeatureName;

/** The one product that is printed. */
export const MATRIX_CONFIG = { componentType: 'f16', resultComponentType: 'f32', M: 16, N: 8, K: 16 } as const;

/** What a device with that product can do. Each thread stages twelve f16 and four f32. */
export const MATRIX_FEATURES = { matrixFormats: ['f16'], matrixStagingBytes: 40 } as const;

export const MATRIX_DIRECTIVES = ['enable f16;', 'enable chromium_experimental_subgroup_matrix;'];
/** The one source of a subgroup's place that WGSL accepts in a matrix's address. */
export const SUBGROUP_PARAMETER = '@builtin(subgroup_id) subgroupId: u32';

export const matrixDefinitions = (threads: number): string => `var<workgroup> left_tiles: array<f16, ${8 * threads}>;
var<workgroup> right_tiles: array<f16, ${4 * threads}>;
var<workgroup> sum_tiles: array<f32, ${4 * threads}>;

fn mma(subgroup: u32, thread: u32, left: vec4<u32>, right: vec2<u32>, sum: vec4<f32>) -> vec4<f32> {
  let first = 32 * subgroup;
  let line = (thread >> 2) & 7;
  let pair = (thread & 3) * 2;
  let factor = line * 16 + pair;
  let total = 4 * first + line * 8 + pair;
  for (var i = 0u; i < 2; i++) {
    for (var half = 0u; half < 2; half++) {
      left_tiles[8 * first + factor + 8 * half + i] = bitcast<vec2<f16>>(left[2 * half])[i];
      left_tiles[8 * first + factor + 8 * half + 128 + i] = bitcast<vec2<f16>>(left[2 * half + 1])[i];
      right_tiles[4 * first + factor + 8 * half + i] = bitcast<vec2<f16>>(right[half])[i];
      sum_tiles[total + 64 * half + i] = sum[2 * half + i];
    }
  }
  workgroupBarrier();
  let product = subgroupMatrixMultiplyAccumulate(
    subgroupMatrixLoad<subgroup_matrix_left<f16, 16, 16>, row_major>(&left_tiles, 8 * first, 16u),
    subgroupMatrixLoad<subgroup_matrix_right<f16, 8, 16>, col_major>(&right_tiles, 4 * first, 16u),
    subgroupMatrixLoad<subgroup_matrix_result<f32, 8, 16>, row_major>(&sum_tiles, 4 * first, 8u));
  subgroupMatrixStore<row_major>(&sum_tiles, 4 * first, product, 8u);
  workgroupBarrier();
  return vec4(sum_tiles[total], sum_tiles[total + 1], sum_tiles[total + 64], sum_tiles[total + 65]);
}`;

/** Subgroup matrices need whole subgroups along x, so the group is printed as one line of threads. */
export function inOneLine(dialect: Dialect, { groupSize }: IrKernel): Dialect {
  const { primitives } = dialect;
  const strides = [1, groupSize[0], threadsIn(groupSize) / groupSize[2]];
  return {
    ...dialect,
    primitives: {
      ...primitives,
      builtin: (s, spell) =>
        s.name === 'localId' && groupSize[s.axis] > 1
          ? `i32(localId.x / ${strides[s.axis]} % ${groupSize[s.axis]})`
          : primitives.builtin(s, spell),
      mma: ({ left, right, sum }, spell) =>
        `mma(subgroupId, localId.x, ${[left, right, sum].map((tile) => `vec${tile.length}(${tile.map(spell).join(', ')})`).join(', ')})`,
    },
  };
}
