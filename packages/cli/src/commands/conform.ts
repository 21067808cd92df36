import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { type Case, type Result, selectCases } from '@lockstep-gpu/conformance';
import { type BackendOptions, type BackendSource, chooseBackends, labelOf } from '../backends.ts';
import { loadCases, type SuiteSource } from '../conform/cases.ts';
import { runInChildren } from '../conform/pool.ts';
import { type Column, countOf, resultsOf } from '../conform/results.ts';
import { formatSummary, streamTable } from '../conform/text-report.ts';
import { prepareToWrite } from '../files.ts';
import { Progress } from '../progress.ts';
import { suggest } from '../suggest.ts';
import { ExitCode, isUsageError, messageOf, print, printFailure, printJson, UsageError } from '../terminal.ts';

interface Options extends BackendOptions {
  readonly kernels?: string;
  readonly tolerance?: number;
  readonly checkpoint?: boolean;
  readonly stops?: number;
  readonly seed: number;
  readonly jobs?: number;
  readonly timeout: number;
  readonly list?: boolean;
  readonly verbose?: boolean;
  readonly json?: boolean;
  readonly junit?: string;
  readonly html?: string;
}

/** Each process holds a driver's context, and so some of the device's memory. */
const MOST_DEFAULT_JOBS = 4;
const DEFAULT_STOPS = 1024;

function suiteOf({ kernels, tolerance, checkpoint, stops }: Options): SuiteSource {
  if (tolerance !== undefined && kernels === undefined) throw new UsageError('--tolerance applies only with --kernels');
  if (stops !== undefined && !checkpoint) throw new UsageError('--stops applies only with --checkpoint');
  return { kernels, tolerance, stops: checkpoint ? (stops ?? DEFAULT_STOPS) : undefined };
}

/** Each part of the filter must match, or a typing error would pass as a clean run. */
function choose(all: readonly Case[], filter: string | undefined): readonly Case[] {
  const idle = filter?.split(',').find((part) => selectCases(all, part).length === 0);
  if (idle === undefined) return selectCases(all, filter);
  if (/\.[cm]?[jt]s$/.test(idle)) throw new UsageError(`to compare the kernels of ${idle}, put --kernels before it`);
  const words = [...new Set(all.flatMap(({ address }) => [address, ...address.split('/')]))];
  throw new UsageError(`no case matches "${idle}"; \`lockstep conform --list\` prints them.${suggest(idle, words)}`);
}

async function runEverywhere(cases: readonly Case[], suite: SuiteSource, options: Options): Promise<Column[]> {
  const { sources, areNamed } = chooseBackends(options);
  const columns = sources.map((): Column => ({ results: new Map() }));
  const progress = new Progress('opening devices');
  const addresses = cases.map(({ address }) => address);
  const printRows = streamTable(addresses, columns, options.verbose ?? false, (text) => progress.print(text));
  let failed = 0;
  const show = () => {
    const running = columns.flatMap(({ results, missing }, i) =>
      missing ? [] : [[labelOf(sources[i]!), results.size] as const],
    );
    const done = running.reduce((total, [, count]) => total + count, 0);
    const counts = running.map(([name, count]) => `${name} ${count}`).join(', ');
    progress.update(
      done,
      running.length * cases.length,
      `${failed ? `${failed} failed; ` : ''}${counts} of ${cases.length}`,
    );
    if (!options.json) printRows();
  };
  const share = Math.floor(availableParallelism() / sources.length);
  const jobs = options.jobs ?? Math.max(1, Math.min(share, MOST_DEFAULT_JOBS));

  const fill = async (column: Column, source: BackendSource) => {
    const onResult = (result: Result) => {
      column.results.set(result.case, result);
      if (result.status === 'fail') failed++;
      show();
    };
    const { timeout: timeoutSeconds, device, seed } = options;
    await runInChildren(source, cases, { suite, jobs, timeoutSeconds, device, seed, onResult }).catch((error) => {
      if (isUsageError(error)) throw error;
      const status = areNamed ? 'fail' : 'skip';
      column.missing = { case: 'open', backend: labelOf(source), device: '', status, reason: messageOf(error) };
      show();
    });
  };
  await Promise.all(sources.map((source, i) => fill(columns[i]!, source))).finally(() => progress.stop());
  return columns;
}

export async function conform(filter: string | undefined, options: Options): Promise<void> {
  const { junit, html, seed } = options;
  const suite = suiteOf(options);
  const cases = choose(await loadCases(suite), filter);
  const addresses = cases.map(({ address }) => address);
  if (options.list) return options.json ? printJson({ cases: addresses }) : print(addresses.join('\n'));
  prepareToWrite('--junit', junit);
  prepareToWrite('--html', html);

  const columns = await runEverywhere(cases, suite, options);
  const backends = columns.map((column) => resultsOf(column, addresses));
  const results = backends.flat();
  if (junit) writeFileSync(junit, (await import('../conform/junit-report.ts')).formatJUnit(backends, seed));
  if (html) writeFileSync(html, (await import('../conform/html-report.ts')).formatHtml(addresses, columns, seed));
  if (options.json) printJson({ results });
  else print(formatSummary(addresses, columns));
  if (countOf(results, 'fail') > 0) process.exitCode = ExitCode.failure;
  else if (countOf(results, 'pass') === 0) printFailure('no case passed');
}
