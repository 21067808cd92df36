import type { Failure } from './batch.ts';
import type { Result } from './campaign.ts';
import { ALL_PARTS } from './coverage.ts';
import { TIGHT_ULP } from './evaluate/reals.ts';

const MOST_MISSING_SHOWN = 40;

export function summarize({ statistics: { counts, parts }, ...result }: Result) {
  return { ...result, ...counts, missing: ALL_PARTS.filter((part) => !parts.has(part)) };
}

type Summary = ReturnType<typeof summarize>;

function describeFailure(backend: string, { seed, count, detail, source }: Failure): string {
  const replay = `--backend ${backend} --seed ${seed} --count ${count}${count > 1 ? ` --fuse ${count}` : ''}`;
  return source
    ? `FAIL ${replay}\n${detail}\n${source}\n`
    : `FAIL ${replay}: ${detail.split('\n').slice(0, 3).join(' ')}`;
}

export function describe(summary: Summary, planned: number): string {
  const { backend, device, error, failures, kernels, exact, tight, loose, any, missing } = summary;
  if (!device) return `${backend}: ${error ?? 'the time limit came before its turn'}`;
  const floats = exact + tight + loose + any;
  const share = (count: number) => `${((100 * count) / (floats || 1)).toFixed(1)}%`;
  const each = (milliseconds: number) => (milliseconds / (kernels || 1)).toFixed(1);
  const shown = [...missing.slice(0, MOST_MISSING_SHOWN), ...(missing.length > MOST_MISSING_SHOWN ? ['…'] : [])];
  return [
    ...failures.map((failure) => describeFailure(backend, failure)),
    `${backend} (${device}): ${kernels} of ${planned} kernels in ${summary.compilations} compilations, ` +
      `${summary.seconds.toFixed(1)} s, ${failures.length} failures`,
    ...(error ? [`  stopped: ${error}`] : []),
    `  checked: ${summary.integers} integers, ${floats} floats, ${summary.logLines} log lines, ` +
      `${summary.faults} launches that must fail`,
    `  floats: ${share(exact)} exact, ${share(tight)} within ${TIGHT_ULP} ULP, ${share(loose)} wider, ` +
      `${share(any)} unconstrained`,
    `  ms a kernel: ${each(summary.generating)} generating, ${each(summary.compiling - summary.inDriver)} in the ` +
      `compiler, ${each(summary.inDriver)} in the backend's compile, ${each(summary.running)} waiting`,
    `  IR coverage: ${ALL_PARTS.length - missing.length} of ${ALL_PARTS.length}` +
      (missing.length > 0 ? `; missing ${shown.join(' ')}` : ''),
  ].join('\n');
}
