/**
 * Relaxation to the nearest energy minimum in no applied field: steepest descent with Barzilai and Borwein's step
 * lengths, as in Exl and others (2014). It takes some hundred times fewer fields than damping the motion would.
 */
import { f32, i32, inout, input, kernel, struct, type ValueOf, vec3, vec4 } from '@lockstep-gpu/core';
import { type Magnet, ownCell, TERMS, TORQUE_PARAMS, torques } from './magnet.ts';

/** `length` is that of the next step, per tesla of pull. `torque` is the greatest in any cell, and `settled` is 0 or 1. */
const DESCENT = struct({ length: f32, torque: f32, steps: i32, settled: i32 });
export type Descent = ValueOf<typeof DESCENT>;

const descend = kernel({
  name: 'descend',
  params: { trial: inout(f32), m: input(f32), pulls: input(f32), cells: vec3(i32), descent: input(DESCENT) },
  uses: () => [ownCell],
  body({ trial, m, pulls, cells, descent }, gpu) {
    if (descent[0]!.settled) return;
    const cell = ownCell(cells);
    cell.set(trial, gpu.normalize(gpu.add(cell.get(m), gpu.mul(cell.get(pulls), descent[0]!.length))));
  },
});

/** Moves to `trial`, and measures how the pull changed on the way. */
const arrive = kernel({
  name: 'arrive',
  params: { ...TORQUE_PARAMS, m: inout(f32), pulls: inout(f32), terms: TERMS },
  uses: () => [torques],
  body(args, gpu) {
    const { cell, m, pull } = torques(args);
    const [move, change] = [gpu.sub(m, cell.get(args.m)), gpu.sub(cell.get(args.pulls), pull)];
    cell.set(args.m, m);
    cell.set(args.pulls, pull);
    args.terms[cell.index] = gpu.vec4(
      gpu.dot(move, move),
      gpu.dot(move, change),
      gpu.dot(change, change),
      gpu.length(pull),
    );
  },
});

/** In radians. Longer steps could leap to another minimum. */
const WIDEST_TURN = 0.1;

const chooseLength = kernel({
  name: 'chooseLength',
  params: { descent: inout(DESCENT), totals: input(vec4(f32)), goal: f32 },
  uses: () => [WIDEST_TURN],
  body({ descent, totals, goal }, gpu) {
    const { length, steps, settled } = descent[0]!;
    if (settled) return;
    const { x: moves, y: both, z: changes, w: torque } = totals[0]!;
    gpu.assert(Number.isFinite(torque), 'the torque is beyond the range of f32: check the units of the problem');
    // Where the energy curves downward the estimates mean nothing, and the steps grow instead.
    const estimate = both <= 0 || changes === 0 ? 2 * length : steps % 2 === 0 ? moves / both : both / changes;
    const next = Math.min(estimate, WIDEST_TURN / Math.max(torque, goal));
    // The goal eases slowly, so that a magnet whose rounding noise lies above it settles too.
    descent[0] = { length: next, torque, steps: steps + 1, settled: torque <= goal * (1 + steps * 5e-4) ? 1 : 0 };
  },
});

/** Rounding m to f32 alone leaves a torque of some 1e-7 of the strongest field. */
const GOAL = 4e-7;

export function startRelaxation(magnet: Magnet, saved: Descent | undefined) {
  const { device, m, cells, terms, everyCell, strongestField } = magnet;
  const goal = GOAL * strongestField;
  const first = { length: WIDEST_TURN / strongestField, torque: strongestField, steps: 0, settled: 0 };
  const descent = device.upload(DESCENT, [saved ?? first]);
  const [trial, pulls] = [magnet.newField().copyFrom(m), magnet.newField()];
  const moveToTrial = () => device.launch(arrive, { ...magnet.fieldsOf(trial, [0, 0, 0]), m, pulls, terms }, everyCell);
  moveToTrial();
  return {
    step: device.record(() => {
      device.launch(descend, { trial, m, pulls, cells, descent }, everyCell);
      moveToTrial();
      device.launch(chooseLength, { descent, totals: magnet.total(), goal }, { threads: 1 });
    }),
    buffers: [descent, trial, pulls],
    async read() {
      const now = (await descent.read())[0]!;
      const fraction = now.settled ? 1 : Math.log(strongestField / now.torque) / -Math.log(GOAL);
      return { descent: now, fraction, stepsLeft: now.settled ? 0 : 32 };
    },
  };
}
