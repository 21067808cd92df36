import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { BACKENDS, type BackendName } from './backends.ts';
import { splitIntoBatches } from './batch.ts';
import { type Plan, runCampaign } from './campaign.ts';
import { FAMILY_SIZE } from './generate/family.ts';
import { describe, summarize } from './summary.ts';
import { Worker } from './worker.ts';

const USAGE = `Usage: pnpm fuzz [options]

  --backend a,b    any of ${Object.keys(BACKENDS).join(', ')} (cpu)
  --seed n         the first seed (0)
  --count n        kernels on each backend (1000)
  --jobs n         worker processes in all (one for each core)
  --fuse n         kernels in one compilation, at most ${FAMILY_SIZE} (${FAMILY_SIZE})
  --time-limit s   start no more batches after this long
  --timeout s      after which a batch counts as hung (120)
  --shrink s       time for shrinking one failure (60)
  --checkpoint     run each launch as a job, stopped at every yield point and then at random ones
  --print          print the kernels as the first backend would get them, and run nothing
  --json           print the summary as JSON`;

function readOptions() {
  const text = (value: string | number) => ({ type: 'string', default: String(value) }) as const;
  const flag = { type: 'boolean' } as const;
  const { values } = parseArgs({
    options: {
      backend: text('cpu'),
      seed: text(0),
      count: text(1000),
      jobs: text(availableParallelism()),
      fuse: text(FAMILY_SIZE),
      'time-limit': text(1e6),
      timeout: text(120),
      shrink: text(60),
      checkpoint: flag,
      print: flag,
      json: flag,
      help: flag,
    },
  });
  const whole = (name: keyof typeof values, least: number, most = 1e6) => {
    const value = Number(values[name]);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new Error(`--${name} is ${values[name]}, but must be a whole number from ${least} to ${most}`);
  };
  const backends = values.backend.split(',') as BackendName[];
  const unknown = backends.find((name) => !Object.hasOwn(BACKENDS, name));
  if (unknown !== undefined) throw new Error(`there is no backend "${unknown}"`);
  const plan: Plan = {
    backends,
    seed: whole('seed', 0, 2 ** 31),
    count: whole('count', 1, 1e7),
    jobs: whole('jobs', 1, 1024),
    fuse: whole('fuse', 1, FAMILY_SIZE),
    checkpoint: values.checkpoint,
    timeLimit: whole('time-limit', 1),
    timeout: whole('timeout', 1),
    shrink: whole('shrink', 0),
  };
  return { ...values, plan };
}

async function printKernels(plan: Plan): Promise<void> {
  const worker = new Worker();
  await worker.call(plan.timeout, 'open', plan.backends[0]!);
  for (const batch of splitIntoBatches(plan, FAMILY_SIZE)) {
    console.log(`${(await worker.call(plan.timeout, 'sources', batch)).join('\n\n')}\n`);
  }
  worker.stop();
}

async function fuzz(plan: Plan, asJson?: boolean): Promise<void> {
  const interrupted = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal))).then(() => {
    process.exitCode = 130;
    // Once the summary is out. Exiting stops the workers, even one that is stuck in a driver.
    setImmediate(() => process.stdout.write('', () => process.exit()));
  });
  const results = (await runCampaign(plan, interrupted)).map(summarize);
  console.log(asJson ? JSON.stringify({ results }) : results.map((result) => describe(result, plan.count)).join('\n'));
  if (results.some(({ error, failures, kernels }) => error || failures.length > 0 || kernels === 0))
    process.exitCode = 1;
}

try {
  const { plan, help, print, json } = readOptions();
  if (help) console.log(USAGE);
  else await (print ? printKernels(plan) : fuzz(plan, json));
} catch (error) {
  console.error(`${(error as Error).message}\nFor the options, pass --help.`);
  process.exitCode = 2;
}
