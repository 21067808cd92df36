/** What would not do as it reads is refused, on every backend alike, with the line that is at fault. */
import { type BodyParams, f32, type Gpu, i32, KernelError, u32, vec2 } from '@lockstep-gpu/compiler';
import { inout, kernel } from '@lockstep-gpu/core';
import type { Case } from '../case.ts';
import { expectError } from '../expect.ts';

const params = { ints: inout(i32), floats: inout(f32), points: inout(vec2(f32)), n: i32, u: u32, x: f32 };
const unlisted = [Math.sqrt(2)];

const REFUSED: Record<string, (args: BodyParams<typeof params>, gpu: Gpu) => void> = {
  'integer-division'({ floats, n }) {
    floats[0] = n / 2;
  },
  'float-into-integer'({ ints, x }) {
    ints[0] = x;
  },
  'float-into-integer-variable'({ ints, n, x }) {
    let sum = n;
    sum += x;
    ints[0] = sum;
  },
  'fraction-as-index'({ floats, x }) {
    floats[x] = 1;
  },
  'mixed-signs'({ floats, n, u }) {
    const sum = n + u;
    floats[0] = sum;
  },
  'run-time-integer-exponent'({ ints, n }) {
    ints[0] = n ** n;
  },
  'negative-integer-exponent'({ ints, n }) {
    ints[0] = n ** -1;
  },
  'vector-operator'({ points }) {
    points[0] = ((points[1] as never as number) + (points[2] as never as number)) as never;
  },
  'change-through-alias'({ points }) {
    const p = points[0]!;
    p.x += 1;
  },
  'barrier-in-branch'({ ints }, gpu) {
    if (gpu.localId.x < 3) gpu.barrier();
    ints[0] = 1;
  },
  'barrier-after-return'({ n }, gpu) {
    if (gpu.globalId.x >= n) return;
    gpu.barrier();
  },
  'barrier-in-uneven-loop'(_, gpu) {
    for (let i = 0; i < gpu.localId.x; i++) gpu.barrier();
  },
  'barrier-on-shared-value'(_, gpu) {
    const flag = gpu.shared(gpu.i32, 1);
    if (gpu.atomicAdd(flag, 0, 1) > 0) gpu.barrier();
  },
  'subgroup-operation-in-branch'({ ints, n }, gpu) {
    if (gpu.lane === 0) ints[0] = gpu.subgroupReduce(n);
  },
  'name-missing-from-uses'({ floats }) {
    floats[0] = unlisted[0]!;
  },
  recursion({ ints, n }) {
    const countdown = (left: number): number => (left > 0 ? countdown(left - 1) : 0);
    ints[0] = countdown(n);
  },
  'unsupported-syntax'({ n }) {
    if (n > 0) throw new Error('no');
  },
  'endless-unrolling'({ ints }, gpu) {
    for (const i of gpu.unroll(1e9)) ints[i] = i;
  },
};

export const refusalCases: Case[] = Object.entries(REFUSED).map(([name, body]) => ({
  address: `refusals/${name}`,
  async run({ device, poisoned }) {
    const args = { ints: poisoned(i32, 4), floats: poisoned(f32, 4), points: poisoned(vec2(f32), 4), n: 1, u: 1, x: 1 };
    const launch = () => device.launch(kernel({ name, params, groupSize: 8, body }), args, { groups: 1 });
    await expectError(launch, KernelError, name, '^');
  },
}));
