/** What each command's help says after its options. */
import { indent, paint } from './terminal.ts';

interface Help {
  /** Arguments, and what they are for. */
  readonly examples: Readonly<Record<string, string>>;
  /** What exit code 1 means. */
  readonly failure: string;
}

const HELP: Readonly<Record<string, Help>> = {
  lockstep: {
    examples: {
      devices: 'What can this machine run?',
      conform: 'Does it give the right answers?',
      bench: 'Which backend is fastest on it?',
      'conform --help': "A command's options and examples",
    },
    failure: 'a check, or the work, failed',
  },
  devices: {
    examples: {
      devices: 'Every backend',
      'devices --backend cuda --json': "In a script: CUDA's limits and features, or exit code 1",
    },
    failure: 'a named backend has no device',
  },
  conform: {
    examples: {
      conform: 'Every case, on every backend present',
      "conform 'matmul,ops/*/f64' --backend cuda,webgpu": 'Some cases, on these backends',
      'conform --kernels src/kernels.ts --backend sanitizer': 'Look for races in your own kernels',
      'conform --junit junit.xml --html report.html': 'Keep reports, as in CI',
    },
    failure: 'a case failed, a named backend is missing, or nothing passed',
  },
  bench: {
    examples: {
      'bench --chart bench.svg': 'Every workload on every backend present, with a chart to keep',
      'bench matmul,fft --backend cuda,webgpu': 'Some workloads, on these backends',
    },
    failure: 'a workload failed or gave a wrong result, or a named backend is missing',
  },
  compile: {
    examples: {
      'compile src/kernels.ts --target wgsl': 'Every kernel that the module exports',
      'compile src/kernels.ts -t ptx -k blur --arch sm_90 > blur.ptx': 'One kernel, for one architecture',
    },
    failure: "a kernel is refused, or the target's package is not installed",
  },
  wrap: {
    examples: {
      'wrap kernels/*.cu --arch sm_80,sm_90': 'Write kernels/mul.cu.ts, and so on',
      'wrap blur.cl -I include -D RADIUS=3 -o src/blur.ts': 'OpenCL C, with a folder of headers and a macro',
      'wrap kernels/*.cu --arch sm_80,sm_90 --check': 'In CI: fail if a wrapper is out of date',
    },
    failure: 'a file cannot be wrapped, or --check found a wrapper out of date',
  },
  schedule: {
    examples: {
      'schedule &': 'Jobs in all of your processes find it by themselves',
      'schedule --socket /run/user/1000/render.sock': 'For the jobs that have this path in LOCKSTEP_SCHEDULER',
    },
    failure: 'it cannot listen there',
  },
  worker: {
    examples: {
      'worker --store /shared/jobs': 'Serve the best GPU, with Redis on this machine',
      'worker -b cuda -d 1 --store s3://jobs/run7 --save-every 10': 'Serve the second CUDA device, and save often',
    },
    failure: 'it cannot use the device, Redis or the store',
  },
};

export function helpFor(command: string): string {
  const { examples, failure } = HELP[command]!;
  const shown = Object.entries(examples).map(([args, why]) => `${paint('dim', `# ${why}`)}\nlockstep ${args}`);
  const codes = `0  success\n1  ${failure}\n2  the command line, or a file that it names, is wrong`;
  return `\nExamples:\n${indent(shown.join('\n'), 2)}\n\nExit codes:\n${indent(codes, 2)}`;
}
