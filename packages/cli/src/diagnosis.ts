/** From what a backend and its driver said, to the part that is missing and how to get it. */
import { installCommand, notInstalled } from './packages.ts';

export interface Diagnosis {
  readonly problem: string;
  /** Alternatives: the hardware or system that each is for, and what to do there. */
  readonly fixes: readonly (readonly [when: string, action: string])[];
}

interface Rule extends Diagnosis {
  readonly backend: string;
  readonly sign: RegExp;
  readonly platform?: NodeJS.Platform;
}

const NVIDIA_DRIVER: Diagnosis['fixes'] = [
  ['Ubuntu', 'sudo ubuntu-drivers install'],
  ['Debian', 'sudo apt install nvidia-driver libcuda1'],
  ['In a container', 'docker run --gpus all'],
  ['Elsewhere', 'https://www.nvidia.com/drivers'],
];
const NVIDIA_FOR = (capability: string) =>
  ['NVIDIA', `its driver has one; in a container, add ${capability} to NVIDIA_DRIVER_CAPABILITIES`] as const;
const VENDOR_DRIVER: Diagnosis['fixes'] = [['Any GPU', "install or update its maker's graphics driver"]];

/** The first that matches holds. */
const RULES: readonly Rule[] = [
  {
    backend: 'cuda',
    platform: 'darwin',
    sign: /./,
    problem: 'macOS has no CUDA',
    fixes: [['Any Mac', 'use the webgpu backend']],
  },
  {
    backend: 'cuda',
    sign: /libcuda\.so|nvcuda\.dll|toolkit's stub/,
    problem: 'no NVIDIA driver is installed',
    fixes: NVIDIA_DRIVER,
  },
  {
    backend: 'cuda',
    sign: /NO_DEVICE|lists no device/,
    problem: 'the NVIDIA driver sees no GPU',
    fixes: [
      ['If nvidia-smi lists one', 'unset CUDA_VISIBLE_DEVICES'],
      ['In a container', 'docker run --gpus all'],
    ],
  },
  {
    backend: 'cuda',
    sign: /DRIVER_MISMATCH/,
    problem: "the NVIDIA driver's library and kernel module differ in version",
    fixes: [['After an upgrade', 'restart the machine']],
  },
  {
    backend: 'opencl',
    sign: /libOpenCL\.so/,
    problem: 'the OpenCL loader is not installed',
    fixes: [
      ['Debian, Ubuntu', 'sudo apt install ocl-icd-libopencl1'],
      ['Fedora', 'sudo dnf install ocl-icd'],
    ],
  },
  {
    backend: 'opencl',
    platform: 'linux',
    sign: /PLATFORM_NOT_FOUND|lists no device/,
    problem: 'no OpenCL driver (ICD) in /etc/OpenCL/vendors offers a device',
    fixes: [
      NVIDIA_FOR('compute'),
      ['AMD', 'sudo apt install mesa-opencl-icd, and set RUSTICL_ENABLE=radeonsi'],
      ['Intel', 'sudo apt install intel-opencl-icd'],
      ['No GPU', 'sudo apt install pocl-opencl-icd'],
    ],
  },
  {
    backend: 'opencl',
    sign: /OpenCL\.dll|PLATFORM_NOT_FOUND|lists no device/,
    problem: 'no OpenCL driver is installed',
    fixes: VENDOR_DRIVER,
  },
  {
    backend: 'webgpu',
    platform: 'linux',
    sign: /Couldn't load Vulkan/,
    problem: 'the Vulkan loader is not installed',
    fixes: [
      ['Debian, Ubuntu', 'sudo apt install libvulkan1'],
      ['Fedora', 'sudo dnf install vulkan-loader'],
    ],
  },
  {
    backend: 'webgpu',
    platform: 'linux',
    sign: /found no adapter/,
    problem: 'no Vulkan driver offers a device that WebGPU can use',
    fixes: [
      NVIDIA_FOR('graphics'),
      ['AMD, Intel', 'sudo apt install mesa-vulkan-drivers'],
      [
        'No GPU',
        'sudo apt install chromium-common, and set\nVK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json',
      ],
    ],
  },
  { backend: 'webgpu', sign: /found no adapter/, problem: 'no graphics driver offers WebGPU', fixes: VENDOR_DRIVER },
];

/** Undefined where the backend's own words say it all, as they do for an addon that must be built. */
export function diagnose(backend: string, said: string, platform = process.platform): Diagnosis | undefined {
  if (said.includes(notInstalled(backend)))
    return { problem: notInstalled(backend), fixes: [['In your project', installCommand(backend)]] };
  return RULES.find(
    (rule) => rule.backend === backend && (rule.platform ?? platform) === platform && rule.sign.test(said),
  );
}

/** For commands that run on whatever is present. */
export function whyMissing(backend: string, reason: string): string {
  const diagnosis = diagnose(backend, reason);
  return diagnosis ? `${diagnosis.problem}; \`lockstep devices\` says what to do` : reason;
}
