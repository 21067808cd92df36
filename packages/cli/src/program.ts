/** The command line. Each command loads when it runs, so that `--help` costs no more than starting Node. */
import { createRequire } from 'node:module';
import { Command, Option } from 'commander';
import { backendOption, deviceOption, integerFrom, numberThat, oneOf, repeated, seconds } from './arguments.ts';
import { BACKEND_NAMES, TARGET_BACKENDS } from './backends.ts';
import { helpFor } from './help.ts';

const PRESENT = `from ${BACKEND_NAMES.join(', ')} (default: every one present)`;
const TARGETS = Object.keys(TARGET_BACKENDS);

export const program = new Command('lockstep')
  .description('Write a GPU kernel once, in TypeScript, and run it on CUDA, OpenCL and WebGPU.')
  .version(createRequire(import.meta.url)('../package.json').version)
  .configureOutput({ outputError() {} })
  .exitOverride();

program
  .command('devices')
  .description("list each backend's devices, or what to install")
  .addOption(backendOption('only these, and fail if one has no device'))
  .option('--json', 'print JSON, with every limit and feature')
  .action(async (options) => (await import('./commands/devices.ts')).devices(options));

program
  .command('conform')
  .summary('check backends, or your kernels, for one meaning')
  .description('run the conformance suite, or compare your own kernels across backends')
  .argument('[filter]', 'parts of case addresses, separated by commas; * stands for any text')
  .addOption(backendOption(PRESENT))
  .addOption(deviceOption())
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
  .option('--junit <file>', 'also write JUnit XML')
  .option('--html <file>', 'also write a report that stands alone in one page')
  .action(async (filter, options) => (await import('./commands/conform.ts')).conform(filter, options));

program
  .command('bench')
  .summary("compare this machine's backends")
  .description("compare this machine's backends on a few checked workloads, in about half a minute")
  .argument('[workloads]', 'from launch, copy, elementwise, reduce, scan, sort, matmul, fft')
  .addOption(backendOption(PRESENT))
  .addOption(deviceOption())
  .option('--plugin <module>', 'time the Backend that this module exports')
  .option('--chart <file>', 'also draw the chart in a .svg or .html file')
  .option('--json', 'print JSON')
  .action(async (list, options) => (await import('./commands/bench.ts')).bench(list, options));

program
  .command('compile')
  .summary('print the code generated for your kernels')
  .description("print the code generated for a module's kernels; needs no driver")
  .argument('<module>', 'a .ts or .js file that exports kernels')
  .requiredOption('-t, --target <language>', TARGETS.join(', '), oneOf('target', TARGETS))
  .option('-k, --kernel <name>', 'only this kernel')
  .option('--arch <architecture>', 'such as sm_90; it also picks the entry of a launch box')
  .option('--group-size <threads>', 'for kernels that state none', integerFrom(1, 2 ** 16))
  .option('--json', 'print JSON')
  .action(async (module, options) => (await import('./commands/compile.ts')).compile(module, options));

program
  .command('wrap')
  .summary('make typed modules of existing kernels')
  .description('generate typed TypeScript modules for existing kernels; needs no device')
  .argument('<files...>', '.cu, .ptx, .cl or .wgsl files')
  .option('-o, --out <path>', 'a folder, or one .ts file for them all (default: mul.cu.ts beside mul.cu)')
  .option('--arch <list>', 'for .cu: sm_90 embeds a cubin and PTX, compute_75 only PTX (default: compute_75)', repeated)
  .option('-I, --include <folder>', 'where else to look for includes', repeated)
  .option('-D, --define <name[=value]>', 'a macro, or the value of a WGSL override', repeated)
  .option('-X, --compiler-option <option>', 'passed to nvcc, NVRTC or the OpenCL driver', repeated)
  .option(
    '--compiler <name>',
    'for .cu: nvcc or nvrtc (default: nvcc if it is on the path)',
    oneOf('compiler', ['nvcc', 'nvrtc']),
  )
  .option('--no-fallback', 'never import the code where it cannot run natively')
  .option('--check', 'write nothing, and fail if a wrapper is missing, stale or edited; needs no compiler')
  .option('--json', 'print JSON')
  .action(async (files, options) => (await import('./commands/wrap.ts')).wrap(files, options));

program
  .command('schedule')
  .summary('let urgent work preempt other processes')
  .description("let urgent work in one of your processes preempt the others' background jobs; runs until it is stopped")
  .option('--socket <path>', 'where to listen; jobs then need it in LOCKSTEP_SCHEDULER')
  .action(async (options) => (await import('./commands/schedule.ts')).schedule(options));

program
  .command('worker')
  .summary("run a cluster's jobs on one device")
  .description("run a cluster's jobs on one device; on SIGTERM it saves its job and hands it back")
  .addOption(backendOption('the first of these that has a device (default: cuda,opencl,webgpu)'))
  .addOption(deviceOption())
  .option('--redis <url>', 'default: $LOCKSTEP_REDIS, which keeps a password out of `ps`, else redis://127.0.0.1:6379')
  .addOption(
    new Option('--store <place>', 'a shared folder, or s3://bucket/prefix').env('LOCKSTEP_STORE').makeOptionMandatory(),
  )
  .option('--queue <name>', 'serve only the jobs submitted to this queue')
  .option('--save-every <seconds>', "the time between a job's snapshots", seconds, 60)
  .option('--lease <seconds>', 'the silence after which other workers take its job', seconds, 30)
  .option('--max-job-size <MiB>', 'leave larger jobs to others (default: a quarter of memory)', integerFrom(1, 2 ** 30))
  .option('--allow-lossy-redis', 'accept a Redis that may evict jobs, or lose them in a crash')
  .action(async (options) => (await import('./commands/worker.ts')).worker(options));

for (const command of [program, ...program.commands]) command.addHelpText('after', () => helpFor(command.name()));
