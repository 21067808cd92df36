import { openDevice } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { afterAll, expect, test } from 'vitest';
import { Problem, readProblem, shippedProblem } from './problem.ts';
import { initialState, simulate } from './simulation.ts';

const device = await openDevice(cpu);
afterAll(() => device.close());

const PERMALLOY = { saturation: 8e5, exchange: 13e-12, damping: 0.02, initial: [1, 0.1, 0] };
const GAMMA = 1.7595e11;

async function run(from, shouldStop = () => false) {
  for await (const progress of simulate(device, from)) {
    if (shouldStop(progress) || (progress.phase === 'running' && progress.fraction === 1)) return progress.state();
  }
}

const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

test('a cube precesses and sinks toward the field as a damped macrospin does', async () => {
  const [damping, field, duration, samples] = [0.1, 0.1, 1e-9, 8];
  const cube = { cells: [1, 1, 1], size: [5e-9, 5e-9, 5e-9], initial: [1, 0, 0] };
  const { table, clock } = await run(
    initialState(Problem.parse({ ...PERMALLOY, ...cube, damping, field: [0, 0, field], duration, samples })),
  );
  const expected = Array.from({ length: samples + 1 }, (_, row) => {
    const angle = (GAMMA * field * duration * row) / samples / (1 + damping ** 2);
    const across = 1 / Math.cosh(damping * angle);
    return [across * Math.cos(angle), across * Math.sin(angle), Math.tanh(damping * angle)];
  });
  expect([...table]).toEqual(near(expected.flat(), 4));
  // The first step is so short that 1,400 like it would be needed.
  expect(clock.steps).toBeLessThan(100);
});

test.each([0, 1, 2])('a spin wave along axis %i turns at the frequency of its exchange field', async (axis) => {
  // So weak a magnet has no demagnetising field to speak of.
  const [saturation, exchange, side, count, duration, tilt] = [1, 1e-18, 2e-9, 4, 4e-11, 1e-3];
  const cells = [1, 1, 1].with(axis, count);
  const size = cells.map((n) => n * side);
  const problem = Problem.parse({
    saturation,
    exchange,
    damping: 0,
    initial: [0, 0, 1],
    cells,
    size,
    duration,
    tolerance: 1e-7,
    samples: 20,
  });
  const wave = Array.from({ length: count }, (_, i) => Math.cos((Math.PI * (i + 0.5)) / count));
  const start = Float32Array.from([...wave.map((a) => a * tilt), ...wave.map(() => 0), ...wave.map(() => 1)]);
  const { m } = await run({ ...initialState(problem), m: start });

  const angle = ((GAMMA * duration * 2 * exchange) / saturation / side ** 2) * (2 - 2 * Math.cos(Math.PI / count));
  const expected = [Math.cos(angle), Math.sin(angle)].flatMap((part) => wave.map((a) => a * part));
  expect([...m.subarray(0, 2 * count)].map((value) => value / tilt)).toEqual(near(expected, 3));
});

test('standard problem 4 relaxes as it does in mumax3', async () => {
  const problem = await readProblem(shippedProblem('standard-problem-4'));
  const { table } = await run(initialState(problem), ({ phase }) => phase === 'running');
  expect([...table]).toEqual(near([0.96697, 0.12527, 0], 3));
});

const BAR = Problem.parse({
  ...PERMALLOY,
  cells: [4, 2, 1],
  size: [16e-9, 6e-9, 3e-9],
  initial: [1, 1, 1],
  relax: true,
  field: [-0.3, 0.1, 0],
  duration: 2e-11,
  samples: 4,
});

test('a small bar relaxes to lie along its length', async () => {
  const { table } = await run(initialState(BAR));
  expect([...table.subarray(0, 3)]).toEqual([expect.closeTo(1, 2), ...near([0, 0], 4)]);
});

test.each(['relaxing', 'running'])('a run that is stopped while %s ends on the same bits', async (phase) => {
  const whole = await run(initialState(BAR));
  const stopped = await run(initialState(BAR), (progress) => progress.phase === phase && progress.steps >= 2);
  expect(stopped.table.length).toBeLessThan(whole.table.length);
  expect(await run(stopped)).toEqual(whole);
});
