import { f32, i32, inout, input, kernel, optional, output, struct } from '@lockstep-gpu/core';
import { expectTypeOf } from 'vitest';
import { connect } from '../src/index.ts';

const step = kernel({
  name: 'step',
  params: {
    out: output(f32),
    cells: inout(struct({ age: i32 })),
    spare: optional(output(i32)),
    values: input(f32),
    by: f32,
  },
  body() {},
});
interface Expected {
  out: Float32Array<ArrayBuffer>;
  cells: { age: number }[];
  spare: Int32Array<ArrayBuffer> | undefined;
}

const cluster = await connect();
const args = { out: { zeros: 1 }, cells: [{ age: 1 }], values: Float32Array.of(1), by: 2 };
const config = { threads: 1 };

const result = await (await cluster.submit(step, args, config)).result();
expectTypeOf(result).toExtend<Expected>();
expectTypeOf<keyof typeof result>().toEqualTypeOf<keyof Expected>();
expectTypeOf(await (await cluster.submitSweep(step, [args], config)).results()).toEqualTypeOf<(typeof result)[]>();
expectTypeOf(await (await cluster.attach('id', step))!.result()).toEqualTypeOf<typeof result>();
expectTypeOf(await (await cluster.attach('id'))!.result()).toEqualTypeOf<Record<string, unknown>>();
const sequence = await cluster.submitSequence([{ kernel: step, args, config }]);
expectTypeOf(await sequence.result()).toEqualTypeOf<[typeof result]>();
expectTypeOf(await (await cluster.attachSequence('id', [step]))!.result()).toEqualTypeOf<[typeof result]>();

// @ts-expect-error: the wrong kind of array
await cluster.submit(step, { ...args, values: Float64Array.of(1) }, config);
// @ts-expect-error: a missing argument
await cluster.submitSweep(step, [{ out: { zeros: 1 }, cells: [], by: 2 }], config);
// @ts-expect-error: a buffer for a value
await cluster.submitSequence([{ kernel: step, args: { ...args, by: { zeros: 1 } }, config }]);
