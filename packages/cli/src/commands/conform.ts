import { availableParallelism } from 'node:os';
import { type Result, selectCases } from '@lockstep-gpu/conformance';
import { type BackendName, DEFAULT_BACKENDS } from '../backends.ts';
import { loadCases } from '../cases.ts';
import { runInChildren } from '../pool.ts';
import { type Column, formatReport } from '../report.ts';
import type { BackendSource } from '../service.ts';
import { ExitCode, messageOf, printJson, showProgress, UsageError } from '../terminal.ts';

interface Options {
  readonly backend?: readonly BackendName[];
  readonly device?: string;
  readonly plugin?: string;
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
}

/** Each process holds a driver's context, and so some of the device's memory. */
const MOST_DEFAULT_JOBS = 4;
const DEFAULT_STOPS = 1024;

export async function conform(filter: string | undefined, options: Options): Promise<void> {
  const { plugin, kernels, tolerance, seed, device } = options;
  if (tolerance !== undefined && kernels === undefined) throw new UsageError('--tolerance applies only with --kernels');
  if (options.stops !== undefined && !options.checkpoint)
    throw new UsageError('--stops applies only with --checkpoint');
  const suite = { kernels, tolerance, stops: options.checkpoint ? (options.stops ?? DEFAULT_STOPS) : undefined };
  const cases = selectCases(await loadCases(suite), filter);
  if (cases.length === 0)
    throw new UsageError(`no case matches "${filter ?? ''}"; \`lockstep conform --list\` prints them`);
  if (options.list) {
    const addresses = cases.map(({ address }) => address);
    return options.json ? printJson({ cases: addresses }) : console.log(addresses.join('\n'));
  }

  const named = options.backend !== undefined || plugin !== undefined;
  const sources: BackendSource[] = (named ? (options.backend ?? []) : DEFAULT_BACKENDS).map((name) => ({ name }));
  if (plugin !== undefined) sources.push({ plugin });
  const share = Math.floor(availableParallelism() / sources.length);
  const done = new Map<string, number>();
  let failed = 0;
  const onResult = ({ backend, status }: Result) => {
    done.set(backend, (done.get(backend) ?? 0) + 1);
    if (status === 'fail') failed++;
    const counts = [...done].map(([name, count]) => `${name} ${count}/${cases.length}`);
    showProgress([...counts, failed ? `${failed} failed` : ''].join('  '));
  };

  const runColumn = async (source: BackendSource): Promise<Column> => {
    try {
      const results = await runInChildren(source, cases, {
        suite,
        jobs: options.jobs ?? Math.max(1, Math.min(share, MOST_DEFAULT_JOBS)),
        timeoutSeconds: options.timeout,
        device: device !== undefined && /^\d+$/.test(device) ? Number(device) : device,
        seed,
        onResult,
      });
      return { opened: true, results };
    } catch (error) {
      const backend = 'name' in source ? source.name : source.plugin;
      const status = named ? 'fail' : 'skip';
      return { opened: false, results: [{ case: 'open', backend, device: '', status, reason: messageOf(error) }] };
    }
  };
  showProgress('Opening devices');
  const columns = await Promise.all(sources.map(runColumn));
  showProgress('');

  const results = columns.flatMap((column) => column.results);
  if (options.json) printJson({ results });
  else console.log(formatReport(columns, options.verbose ?? false));
  if (results.some(({ status }) => status === 'fail')) process.exitCode = ExitCode.failure;
  else if (!results.some(({ status }) => status === 'pass')) throw new Error('no case passed');
}
