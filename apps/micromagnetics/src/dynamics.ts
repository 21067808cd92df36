/**
 * The Landau-Lifshitz equation by Dormand and Prince's Runge-Kutta pair. The device itself accepts or rejects each step,
 * chooses the next and fills in the table, so the host can queue any number of steps without waiting for one.
 */
import {
  f32,
  f64,
  i32,
  inout,
  input,
  kernel,
  optional,
  output,
  struct,
  type ValueOf,
  vec3,
  vec4,
} from '@lockstep-gpu/core';
import { type Magnet, ownCell, TERMS, TORQUE_PARAMS, torques } from './magnet.ts';
import { volumeOf } from './problem.ts';

/** Row n weighs slopes 0 to n, to reach the point where slope n + 1 is taken. The last point is the step's end. */
const POINTS = [
  [1 / 5],
  [3 / 40, 9 / 40],
  [44 / 45, -56 / 15, 32 / 9],
  [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729],
  [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656],
  [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84],
];
/** The fifth-order step less the fourth-order one. */
const ERROR = [71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40];
const LAST = POINTS.length;

/**
 * Times are multiplied by gamma. `left` runs to the table's next `row`, and `dt` divides it into `stepsToRow` equal
 * steps. `accepted` is 1 if the latest step was.
 */
const CLOCK = struct({ left: f64, dt: f32, stepsToRow: f32, row: i32, steps: i32, rejected: i32, accepted: i32 });
export type Clock = ValueOf<typeof CLOCK>;

/** Takes slope `n` at `trial`. From it comes the next point, or after the last slope the step's error. */
const slopeKernel = (n: number, weights: number[]) =>
  kernel({
    name: `slope${n}`,
    params: {
      ...TORQUE_PARAMS,
      m: input(f32),
      slopes: inout(f32),
      clock: input(CLOCK),
      damping: f32,
      next: optional(output(f32)),
      terms: optional(TERMS),
    },
    uses: () => [n, weights, torques],
    body(args, gpu) {
      const { slopes, clock, damping, next, terms } = args;
      const { cell, m, turn, pull } = torques(args);
      const slope = gpu.mul(gpu.sub(gpu.mul(pull, damping), turn), 1 / (1 + damping * damping));
      let sum = gpu.mul(slope, weights[n]!);
      for (const k of gpu.unroll(n)) if (weights[k]) sum = gpu.add(sum, gpu.mul(cell.get(slopes, k), weights[k]!));
      const change = gpu.mul(sum, clock[0]!.dt);
      if (next) cell.set(next, gpu.normalize(gpu.add(cell.get(args.m), change)));
      if (terms) terms[cell.index] = { ...m, w: gpu.length(change) };
      cell.set(slopes, slope, n);
    },
  });

const SLOPES = [...POINTS.slice(1), ERROR].map((weights, k) => slopeKernel(k + 1, weights));

const control = kernel({
  name: 'control',
  params: {
    clock: inout(CLOCK),
    table: inout(vec3(f32)),
    totals: input(vec4(f32)),
    cellCount: f32,
    interval: f64,
    tolerance: f32,
    shortest: f32,
  },
  body({ clock, table, totals, cellCount, interval, tolerance, shortest }, gpu) {
    const now = { ...clock[0]! };
    const { x, y, z, w: error } = totals[0]!;
    now.accepted = now.row < table.length && error <= tolerance ? 1 : 0;
    if (now.row < table.length) {
      now.steps++;
      now.rejected += 1 - now.accepted;
      if (now.accepted && now.stepsToRow > 1) now.left -= now.dt;
      else if (now.accepted) {
        table[now.row++] = gpu.div(gpu.vec3(x, y, z), cellCount);
        now.left = interval;
      }
      const growth = Number.isFinite(error) ? 0.8 * (tolerance / Math.max(error, 1e-6 * tolerance)) ** 0.2 : 0;
      const wanted = now.dt * gpu.clamp(growth, 0.2, 2);
      gpu.assert(now.accepted || wanted > shortest, 'the time step has collapsed: check the units of the problem');
      now.stepsToRow = Math.ceil(gpu.f32(now.left) / wanted);
      now.dt = gpu.f32(now.left) / now.stepsToRow;
    }
    clock[0] = now;
  },
});

/** Keeps the step's end if it was accepted, whose slope is then the next step's first, and finds that step's first point. */
const commit = kernel({
  name: 'commit',
  params: {
    m: inout(f32),
    slopes: inout(f32),
    end: input(f32),
    next: output(f32),
    cells: vec3(i32),
    clock: input(CLOCK),
  },
  uses: () => [ownCell, POINTS, LAST],
  body({ m, slopes, end, next, cells, clock }, gpu) {
    const cell = ownCell(cells);
    const { accepted, dt } = clock[0]!;
    const [start, slope] = accepted ? [cell.get(end), cell.get(slopes, LAST)] : [cell.get(m), cell.get(slopes)];
    cell.set(m, start!);
    cell.set(slopes, slope!);
    cell.set(next, gpu.normalize(gpu.add(start!, gpu.mul(slope!, dt * POINTS[0]![0]!))));
  },
});

/** Fields computed for each step. */
export const EVALUATIONS = SLOPES.length;

/** `rows` holds ⟨m⟩ at the times so far, from 0 on. */
export function startDynamics(magnet: Magnet, saved: Clock | undefined, rows: Float32Array) {
  const { device, problem, m, cells, terms, everyCell } = magnet;
  const { samples, damping, field, tolerance } = problem;
  const interval = (problem.gamma * problem.duration) / samples;
  const period = 1 / (magnet.strongestField + Math.hypot(...field));
  const stepsToRow = Math.ceil(interval / (0.1 * period));
  const first = { left: interval, dt: interval / stepsToRow, stepsToRow, row: 1, steps: 0, rejected: 0 };
  const clock = device.upload(CLOCK, [{ ...(saved ?? first), accepted: 1 }]);
  const table = device.alloc(vec3(f32), samples + 1).write(rows);
  const slopes = magnet.newField(LAST + 1);
  // A slope reads its point's neighbours, so points alternate between two fields. The sixth lies in `even`.
  const [odd, even] = [magnet.newField(), magnet.newField().copyFrom(m)];

  const takeSlope = (n: number) => {
    const [trial, next] = n % 2 ? [odd, even] : [even, odd];
    const args = { ...magnet.fieldsOf(trial, field), m, slopes, clock, damping, ...(n < LAST ? { next } : { terms }) };
    device.launch(SLOPES[n - 1]!, args, everyCell);
  };
  const endStep = () => device.launch(commit, { m, slopes, end: even, next: odd, cells, clock }, everyCell);

  // As if a step had just ended at m.
  takeSlope(LAST);
  endStep();
  return {
    step: device.record(() => {
      for (let n = 1; n <= LAST; n++) takeSlope(n);
      const limits = { cellCount: volumeOf(problem.cells), interval, tolerance, shortest: 1e-6 * period };
      device.launch(control, { clock, table, totals: magnet.total(), ...limits }, { threads: 1 });
      endStep();
    }),
    table,
    async read() {
      const now = (await clock.read())[0]!;
      const timeLeft = now.row > samples ? 0 : now.left + (samples - now.row) * interval;
      // Steps may yet grow, and those queued past the end are wasted.
      return { clock: now, fraction: 1 - timeLeft / (samples * interval), stepsLeft: Math.ceil(timeLeft / now.dt / 2) };
    },
  };
}
