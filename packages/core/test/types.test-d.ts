/** Checked by `tsc`, and never run. */
import {
  type Buffer,
  type DataType,
  type Device,
  f16,
  f32,
  f64,
  i64,
  inout,
  input,
  type Kernel,
  kernel,
  optional,
  output,
  type ScalarType,
  struct,
  u32,
  vec3,
} from '../src/index.ts';

type Equal<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<A>(value: A): { is<B>(...proof: Equal<A, B> extends true ? [] : [never]): void };
declare const device: Device;

const particle = struct({ at: vec3(f32), id: i64 });
const floats = device.upload(Float32Array.of(1));
const particles = device.upload(particle, [{ at: { x: 0, y: 0, z: 0 }, id: 1n }]);

typeOf(floats).is<Buffer<typeof f32>>();
typeOf(device.upload(new BigInt64Array(1))).is<Buffer<typeof i64>>();
typeOf(await floats.read()).is<Float32Array<ArrayBuffer>>();
typeOf(await device.alloc(f16, 1).read()).is<Float32Array<ArrayBuffer>>();
typeOf(await device.upload(vec3(f64), [1, 2, 3]).read()).is<Float64Array<ArrayBuffer>>();
typeOf((await particles.read())[0]!.id).is<bigint>();
[floats, particles] satisfies Buffer[];
[floats, device.alloc(u32, 1)] satisfies Buffer<ScalarType>[];
// @ts-expect-error: the wrong typed array
floats.write(new Float64Array(1));
// @ts-expect-error: the wrong typed array
floats.readInto(new Int32Array(1));
// @ts-expect-error: another element type
floats.copyFrom(device.alloc(u32, 1));
// @ts-expect-error: numbers for bigints
device.upload(i64, [1]);
// @ts-expect-error: a number for a struct
particles.fill(0);

const step = kernel({
  name: 'step',
  params: { particles: inout(particle), mass: optional(input(f32)), dt: f32, seed: i64 },
  launchBox: { default: { nt: 128, tile: 4, wide: true }, sm_90: { vt: 2, wide: false } },
  body({ particles, mass, seed }, _gpu, box) {
    typeOf(box.tile).is<number>();
    typeOf(box.wide).is<boolean>();
    typeOf(box.vt0).is<number>();
    typeOf(seed).is<bigint>();
    particles[0]!.at.x = mass ? mass[0]! : 1;
    // @ts-expect-error: not in the box
    box.depth;
    // @ts-expect-error: an input is read-only
    mass![0] = 1;
  },
});
typeOf(step.boxFor(device.info).tile).is<number>();

kernel({
  name: 'byTarget',
  params: {},
  launchBox: ({ features }) => ({ default: { nt: 64, tile: features.f64 ? 8 : 2 }, webgpu: { tile: 1 } }),
  body: (_params, _gpu, box) => void (box.tile satisfies number),
});
// @ts-expect-error: an entry's value differs in type from the default's
kernel({ name: 'bad', params: {}, launchBox: { default: { nt: 1, tile: 2 }, cpu: { tile: 'x' } }, body() {} });

const args = { particles, dt: 1, seed: 1n };
device.launch(step, args, { items: 1 });
device.launch(step, { ...args, mass: floats }, { threads: [1, 2], groupSize: 128 });
device.launch(step as Kernel, { anything: 1 }, { groups: 1 });
// @ts-expect-error: a missing argument
device.launch(step, { particles, dt: 1 }, { items: 1 });
// @ts-expect-error: an unknown argument
device.launch(step, { ...args, speed: 1 }, { items: 1 });
// @ts-expect-error: a buffer of another type
device.launch(step, { ...args, mass: device.alloc(f64, 1) }, { items: 1 });
// @ts-expect-error: a number for a bigint
device.launch(step, { ...args, seed: 1 }, { items: 1 });
// @ts-expect-error: two sizes
device.launch(step, args, { threads: 1, groups: 1 });
// @ts-expect-error: a buffer for a scalar
device.launch(step, { ...args, dt: floats }, { items: 1 });

const recording = device.record({ dt: f32 }, ({ dt }) => {
  device.launch(step, { ...args, dt }, { items: 1 });
  // @ts-expect-error: a variable of another type
  device.launch(step, { ...args, seed: dt }, { items: 1 });
});
recording.replay({ dt: 0.5 });
// @ts-expect-error: a bigint for a number
recording.replay({ dt: 1n });

export function copyOf<T extends DataType>(source: Buffer<T>): Buffer<T> {
  const copy = kernel({ name: 'copy', params: { out: output(source.type), source: input(source.type) }, body() {} });
  const out = source.device.alloc(source.type, source.length);
  source.device.launch(copy, { out, source }, { threads: source.length });
  return out;
}
