/** One row at one size on one device: first run, compiled and checked, then timed beside its floor. */
import { Buffer, type Device } from '@lockstep-gpu/core';
import { type DeviceData, dataOf, type Shape } from './data.ts';
import { type Floors, prepareFloors } from './floors.ts';
import { type Numbers, ownLoops } from './loops.ts';
import type { Host, Plain } from './row.ts';
import { ROWS } from './rows.ts';
import { bestTime } from './timing.ts';

/** Every length is odd, and the first is a multiple of 3 with small factors, for the vector fields and transforms. */
const SHAPES = {
  small: [21, 13, 11],
  large: [315, 259, 247],
  largeOnCpu: [75, 47, 43],
  overBus: [105, 131, 147],
} as const;
const BATCH_MS = { gpu: 3, cpu: 8 };
/** A call with a wider gap is timed for up to this much longer, as V8 may not have finished optimising it. */
const SECOND_LOOK = { gap: 3, gpu: 10, cpu: 400 };
/** Of a large result, this many elements at each end are compared between the backends. */
const SAMPLE = 32;

export interface Measurement {
  readonly row: string;
  readonly backend: string;
  readonly length: number;
  readonly milliseconds: number;
  readonly floor: number;
  /** What sets the floor. */
  readonly bound: string;
  readonly sample: readonly number[];
  readonly isExact: boolean;
}

/** Floats may differ as sums in another order do; integers may not. */
export function firstDifference(
  got: ArrayLike<number>,
  wanted: ArrayLike<number>,
  isExact: boolean,
): string | undefined {
  for (let i = 0; i < Math.max(got.length, wanted.length); i++) {
    const tolerance = isExact ? 0 : 1e-3 * Math.max(Math.abs(wanted[i]!), 1);
    if (!(Math.abs(got[i]! - wanted[i]!) <= tolerance)) return `element ${i} is ${got[i]}, not ${wanted[i]}`;
  }
  return undefined;
}

const buffersIn = (result: unknown): Buffer[] =>
  result instanceof Buffer
    ? [result]
    : ArrayBuffer.isView(result) || typeof result !== 'object'
      ? []
      : Object.values(result ?? {}).filter((value) => value instanceof Buffer);

function dispose(result: unknown): void {
  for (const buffer of buffersIn(result)) buffer.dispose();
}

/** A call that does the job into `out`, or gives its result in an array of its own. */
function plainCall(plain: Plain, data: DeviceData, out: Numbers): () => Numbers {
  const host: Host = Object.assign(Object.create(data.host), ownLoops());
  return () => {
    const result: unknown = plain(host, out);
    if (typeof result === 'function') host.each(out, result as never);
    if (typeof result === 'number') out[0] = result;
    return ArrayBuffer.isView(result) ? (result as Numbers) : out;
  };
}

/** Rejects if the result is wrong. */
async function prepareTrial(row: string, data: DeviceData, inputs: Set<Buffer>) {
  const [run, plain, { prepare, bytes, flops, host, peer = 'JavaScript' } = {}] = ROWS[row]!;
  const { device, n } = data;
  const { backend } = device.info;
  const prepared = (await prepare?.(data)) as never;
  inputs.clear();
  const outcome = run(data, prepared);
  const result = await outcome;
  const traffic = bytes ? bytes * n : [...inputs, ...buffersIn(result)].reduce((sum, each) => sum + each.byteLength, 0);

  // On a GPU the large size would keep plain JavaScript busy for minutes.
  const usesPlain = Boolean(host) || backend === 'cpu';
  const isChecked = usesPlain || data.shape === SHAPES.small;
  const [first] = buffersIn(result);
  const isExact = !first || /^[iu]\d/.test(first.type.name);
  const read = async (start?: number, end?: number) => (await first?.read(start, end)) as Numbers;
  const got = !first
    ? ArrayBuffer.isView(result)
      ? (result as Numbers)
      : new Float64Array()
    : isChecked
      ? await read()
      : undefined;
  const plainly = got && plainCall(plain, data, got.slice().fill(0));
  const difference = got && firstDifference(got, plainly!(), isExact);
  if (difference) throw new Error(difference);
  const sample = got
    ? []
    : [...(await read(0, Math.min(SAMPLE, first!.length))), ...(await read(Math.max(first!.length - SAMPLE, 0)))];
  dispose(result);

  const waits = outcome instanceof Promise;
  const call = waits ? async () => dispose(await run(data, prepared)) : () => dispose(run(data, prepared));
  const kind = backend === 'cpu' ? 'cpu' : 'gpu';
  const batchMs = BATCH_MS[kind];
  // V8 optimises in the background, while later rows are prepared.
  if (backend === 'cpu' || data.shape === SHAPES.small) await bestTime(call, batchMs, device);
  if (usesPlain) await bestTime(plainly!, BATCH_MS.gpu);
  return async (floors: Floors): Promise<Measurement> => {
    let milliseconds = await bestTime(call, batchMs, device);
    const work = usesPlain
      ? { [peer]: await bestTime(plainly!, BATCH_MS.gpu) }
      : { copy: traffic / floors.bytesPerMs, arithmetic: (flops?.(data) ?? 0) / floors.flopsPerMs };
    const bounds = Object.entries({ ...work, ...(waits ? { wait: floors.wait } : { launch: floors.launch }) });
    const [bound, floor] = bounds.sort(([, a], [, b]) => b - a)[0]!;
    const deadline = performance.now() + SECOND_LOOK[kind];
    while (milliseconds > SECOND_LOOK.gap * floor && performance.now() < deadline) {
      milliseconds = Math.min(milliseconds, await bestTime(call, batchMs, device));
    }
    return { row, backend, length: n, milliseconds, floor, bound, sample, isExact };
  };
}

/** Compiles and checks the rows at both sizes, and gives the way to time them. A row that fails goes to `onError`. */
export async function prepareRows(device: Device, rows: readonly string[], onError: (message: string) => void) {
  const { backend } = device.info;
  const inputs = new Set<Buffer>();
  const dataFor = (shape: Shape) => dataOf(device, shape, (input) => inputs.add(input));
  const [small, large] = [dataFor(SHAPES.small), dataFor(backend === 'cpu' ? SHAPES.largeOnCpu : SHAPES.large)];
  const overBus = backend === 'cpu' ? large : dataFor(SHAPES.overBus);
  const trials: Awaited<ReturnType<typeof prepareTrial>>[] = [];
  for (const row of rows.filter((name) => backend === 'cpu' || ROWS[name]![2]?.host !== 'only')) {
    for (const data of [small, ROWS[row]![2]?.host ? overBus : large]) {
      await prepareTrial(row, data, inputs).then(
        (trial) => trials.push(trial),
        (error) => onError(`${row} of ${data.n} on ${backend}: ${error}`),
      );
    }
  }
  const measureFloors = await prepareFloors(device, large.n);
  return async function* (): AsyncGenerator<Measurement> {
    const floors = await measureFloors();
    for (const trial of trials) yield await trial(floors);
  };
}
