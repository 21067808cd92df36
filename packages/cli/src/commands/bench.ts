import { writeFileSync } from 'node:fs';
import { SURVEY, type SurveyName } from '@lockstep-gpu/benchmarks';
import { type BackendOptions, type BackendSource, chooseBackends, labelOf } from '../backends.ts';
import type { Machine, Measurement } from '../bench/results.ts';
import { drawRow } from '../bench/text-chart.ts';
import { Child, OPEN_SECONDS } from '../child.ts';
import { whyMissing } from '../diagnosis.ts';
import { prepareToWrite } from '../files.ts';
import { Progress } from '../progress.ts';
import { suggest } from '../suggest.ts';
import { table } from '../table.ts';
import { ExitCode, isUsageError, messageOf, paint, printable, printJson, UsageError } from '../terminal.ts';

interface Options extends BackendOptions {
  readonly chart?: string;
  readonly json?: boolean;
}

/** Nearly all of it is for a slow driver's compiler. */
const WORKLOAD_SECONDS = 120;

function workloadsOf(list: string | undefined): SurveyName[] {
  const all = Object.keys(SURVEY);
  const names = list?.split(',').map((name) => name.trim()) ?? all;
  const unknown = names.find((name) => !all.includes(name));
  if (unknown === undefined) return [...new Set(names)] as SurveyName[];
  throw new UsageError(`there is no workload "${unknown}"; choose from ${all.join(', ')}.${suggest(unknown, all)}`);
}

interface Contender extends Machine {
  measure(workload: SurveyName): Promise<Measurement>;
}

/** Its process stays until the command ends, and is replaced after a failure, which may have spoiled the driver. */
async function open(source: BackendSource, wanted: Options['device']): Promise<Contender> {
  let child: Child | undefined;
  const start = () => {
    child = new Child();
    return child.call(OPEN_SECONDS, 'openSurvey', source, wanted);
  };
  const machine = await start();
  const measure = async (workload: SurveyName): Promise<Measurement> => {
    const names = { workload, backend: machine.backend, device: machine.device };
    try {
      if (!child) await start();
      const rate = await child!.call(WORKLOAD_SECONDS, 'survey', workload);
      return { ...names, status: 'pass', ...rate, unit: SURVEY[workload].unit };
    } catch (error) {
      child?.stop();
      child = undefined;
      return { ...names, status: 'fail', reason: messageOf(error) };
    }
  };
  return { ...machine, measure };
}

export async function bench(list: string | undefined, options: Options): Promise<void> {
  const { chart, json } = options;
  const workloads = workloadsOf(list);
  if (chart !== undefined && !/\.(svg|html?)$/i.test(chart))
    throw new UsageError(`--chart: "${chart}" must end in .svg or .html`);
  prepareToWrite('--chart', chart);

  const { sources, areNamed } = chooseBackends(options);
  const progress = new Progress('opening devices');
  const say = (text: string) => json || progress.print(text);
  const attempts = await Promise.allSettled(sources.map((source) => open(source, options.device)));
  for (const attempt of attempts) {
    if (attempt.status === 'fulfilled' || !isUsageError(attempt.reason)) continue;
    progress.stop();
    throw attempt.reason;
  }
  const machines = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? attempt.value : []));
  const missing = attempts.flatMap((attempt, i) =>
    attempt.status === 'rejected' ? { backend: labelOf(sources[i]!), reason: messageOf(attempt.reason) } : [],
  );
  say(
    table([
      ...machines.map(({ backend, device }) => [paint('bold', printable(backend)), printable(device)]),
      ...missing.map(({ backend, reason }) => [
        paint('bold', backend),
        `${paint(areNamed ? 'red' : 'yellow', 'not available')}: ${printable(whyMissing(backend, reason))}`,
      ]),
    ]),
  );

  // One at a time, since backends may share a device or the cores.
  const rows: Measurement[][] = [];
  for (const workload of machines.length > 0 ? workloads : []) {
    const row: Measurement[] = [];
    for (const { backend, measure } of machines) {
      const done = rows.length * machines.length + row.length;
      progress.update(done, workloads.length * machines.length, `${workload} on ${backend}`);
      row.push(await measure(workload));
    }
    rows.push(row);
    say(`\n${drawRow(row)}`);
  }
  progress.stop();

  const results = rows.flat();
  if (chart && rows.length > 0) {
    const { formatHtml, formatSvg } = await import('../bench/chart.ts');
    writeFileSync(chart, (/\.svg$/i.test(chart) ? formatSvg : formatHtml)(machines, rows));
  }
  if (json) printJson({ backends: machines, missing, results });
  const isIncomplete = machines.length === 0 || (areNamed && missing.length > 0);
  if (isIncomplete || results.some(({ status }) => status === 'fail')) process.exitCode = ExitCode.failure;
}
