#!/usr/bin/env node
/** The command line. Each command loads when it runs, so that `--help` costs no more than starting Node. */
import { createRequire } from 'node:module';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { BACKEND_NAMES, TARGET_BACKENDS } from './backends.ts';
import { ExitCode, messageOf, paint, UsageError } from './terminal.ts';

const numberThat = (isValid: (value: number) => boolean, what: string) => (text: string) => {
  if (text.trim() === '' || !isValid(Number(text))) throw new InvalidArgumentError(`Expected ${what}.`);
  return Number(text);
};
const integerFrom = (least: number, most: number) =>
  numberThat((n) => Number.isInteger(n) && n >= least && n <= most, `a whole number from ${least} to ${most}`);

function backendList(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim());
  const unknown = names.find((name) => !(BACKEND_NAMES as readonly string[]).includes(name));
  if (unknown === undefined) return [...new Set([...earlier, ...names])];
  throw new InvalidArgumentError(`There is no backend "${unknown}". Choose from ${BACKEND_NAMES.join(', ')}.`);
}

const repeated = (text: string, earlier: readonly string[] = []) => [...earlier, text];

const program = new Command('lockstep')
  .description('Write a GPU kernel once, in TypeScript, and run it on CUDA, OpenCL and WebGPU.')
  .version(createRequire(import.meta.url)('../package.json').version)
  .exitOverride();

program
  .command('devices')
  .description('list the devices of every backend, or why it has none')
  .option('--json', 'print JSON, with every limit and feature')
  .action(async (options) => (await import('./commands/devices.ts')).devices(options));

program
  .command('conform')
  .description('run the conformance suite, or compare your own kernels across backends')
  .argument('[filter]', 'parts of case addresses, separated by commas; * stands for any text')
  .option('-b, --backend <names>', `from ${BACKEND_NAMES.join(', ')} (default: every one present)`, backendList)
  .option('-d, --device <device>', "a device's index, or part of its name")
  .option('--plugin <module>', 'test the Backend that this module exports')
  .option('--kernels <module>', 'compare the kernels that this module exports with their results on cpu')
  .option(
    '--tolerance <share>',
    'with --kernels: how far floats may differ (default: 1e-4 for f32, 1e-12 for f64)',
    numberThat((share) => share >= 0 && Number.isFinite(share), 'a number of 0 or more'),
  )
  .option('--checkpoint', 'run every launch as a job, stopped at every yield point and again at random ones')
  .option(
    '--stops <n>',
    'with --checkpoint: the most stops in a row at every point (default: 1024)',
    integerFrom(1, 2 ** 24),
  )
  .option('--seed <n>', 'the seed of every random input', integerFrom(0, 2 ** 32 - 1), 1)
  .option('-j, --jobs <n>', 'processes for each backend (default: by the number of cores)', integerFrom(1, 64))
  .option('--timeout <seconds>', 'how long one case may take', integerFrom(1, 86_400), 120)
  .option('--list', 'print the addresses of the cases, and run none')
  .option('--verbose', 'give every case a row, not each family of cases')
  .option('--json', 'print JSON')
  .action(async (filter, options) => (await import('./commands/conform.ts')).conform(filter, options));

program
  .command('compile')
  .description("print the code generated for a module's kernels; needs no driver")
  .argument('<module>', 'a .ts or .js file that exports kernels')
  .addOption(new Option('-t, --target <language>').choices(Object.keys(TARGET_BACKENDS)).makeOptionMandatory())
  .option('-k, --kernel <name>', 'only this kernel')
  .option('--arch <architecture>', 'such as sm_90; it also picks the entry of a launch box')
  .option('--group-size <threads>', 'for kernels that state none', integerFrom(1, 2 ** 16))
  .option('--json', 'print JSON')
  .action(async (module, options) => (await import('./commands/compile.ts')).compile(module, options));

program
  .command('wrap')
  .description('generate typed TypeScript modules for existing kernels; needs no device')
  .argument('<files...>', '.cu, .ptx, .cl or .wgsl files')
  .option('-o, --out <path>', 'a folder, or one .ts file for them all (default: mul.cu.ts beside mul.cu)')
  .option('--arch <list>', 'for .cu: sm_90 embeds a cubin and PTX, compute_75 only PTX (default: compute_75)', repeated)
  .option('-I, --include <folder>', 'where else to look for includes', repeated)
  .option('-D, --define <name[=value]>', 'a macro, or the value of a WGSL override', repeated)
  .option('-X, --compiler-option <option>', 'passed to nvcc, NVRTC or the OpenCL driver', repeated)
  .addOption(new Option('--compiler <name>', 'for .cu (default: nvcc if it is on the path)').choices(['nvcc', 'nvrtc']))
  .option('--no-fallback', 'never import the code where it cannot run natively')
  .option('--check', 'write nothing, and fail if a wrapper is missing, stale or edited; needs no compiler')
  .action(async (files, options) => (await import('./commands/wrap.ts')).wrap(files, options));

program
  .command('schedule')
  .description("let urgent work in one of your processes preempt the others' background jobs; runs until it is stopped")
  .option('--socket <path>', 'where to listen; jobs then need it in LOCKSTEP_SCHEDULER')
  .action(async (options) => (await import('./commands/schedule.ts')).schedule(options));

const seconds = numberThat((n) => n >= 0.1 && n <= 86_400, 'a number from 0.1 to 86400');

program
  .command('worker')
  .description("run a cluster's jobs on one device; on SIGTERM it saves its job and hands it back")
  .option('-b, --backend <names>', 'the first of these that has a device (default: cuda,opencl,webgpu)', backendList)
  .option('-d, --device <device>', "a device's index, or part of its name")
  .option('--redis <url>', 'default: $LOCKSTEP_REDIS, which keeps a password out of `ps`, else redis://127.0.0.1:6379')
  .option('--store <place>', 'a shared folder, or s3://bucket/prefix (default: $LOCKSTEP_STORE)')
  .option('--queue <name>', 'serve only the jobs submitted to this queue')
  .option('--save-every <seconds>', "the time between a job's snapshots", seconds, 60)
  .option('--lease <seconds>', 'the silence after which other workers take its job', seconds, 30)
  .option('--max-job-size <MiB>', 'leave larger jobs to others (default: a quarter of memory)', integerFrom(1, 2 ** 30))
  .option('--allow-lossy-redis', 'accept a Redis that may evict jobs, or lose them in a crash')
  .action(async (options) => (await import('./commands/worker.ts')).worker(options));

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && ExitCode.usage;
  } else {
    console.error(`${paint('red', 'error:', process.stderr)} ${messageOf(error)}`);
    process.exitCode = error instanceof UsageError ? ExitCode.usage : ExitCode.failure;
  }
}
// A user's module may have left a timer or a server behind, so the process ends once its output has drained.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));
