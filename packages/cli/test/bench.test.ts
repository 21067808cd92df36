import { SURVEY } from '@lockstep-gpu/benchmarks';
import { XMLValidator } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { figureOf } from '../src/bench/results.ts';
import { program } from '../src/program.ts';
import { project } from './lockstep.ts';

const lockstep = project({
  'wrong.js': `import { cpu } from '@lockstep-gpu/cpu';
    const open = async (info) => Object.assign(await cpu.open(info), { launch() {} });
    export default { ...cpu, name: 'a<b>&c', open };`,
});

test('a wrong result is a failure with no figure, and the chart keeps names as text', async () => {
  const run = await lockstep('bench', 'launch', '-b', 'cpu', '--plugin', 'wrong.js', '--chart', 'chart.svg', '--json');
  const [good, bad] = run.results;
  expect(good).toMatchObject({ workload: 'launch', backend: 'cpu', status: 'pass', unit: 'launches/s' });
  expect(good.rate * good.milliseconds).toBeCloseTo(1000);
  expect([run.code, bad.rate, bad.reason]).toEqual([1, undefined, expect.stringContaining('number of launches')]);
  const chart = lockstep.read('chart.svg');
  expect([XMLValidator.validate(chart), chart]).toEqual([true, expect.stringMatching(/a&lt;b&gt;&amp;c.*failed/s)]);
});

test('the help names every workload', () => {
  const [workloads] = program.commands.find((command) => command.name() === 'bench').registeredArguments;
  expect(workloads.description).toBe(`from ${Object.keys(SURVEY).join(', ')}`);
});

test.each([
  [999.7e9, 'B/s', '1.00 TB/s'],
  [2.5e10, 'FLOP/s', '25.0 GFLOP/s'],
  [425e3, 'keys/s', '425k keys/s'],
])('%d %s is shown as %s', (rate, unit, text) => {
  expect(figureOf({ status: 'pass', rate, unit })).toBe(text);
});
