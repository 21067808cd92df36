import type { Backend } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';

export function backendNamed(name: string): Backend {
  const backend = [cuda, opencl, webgpu, cpu].find((candidate) => candidate.name === name);
  if (!backend) throw new Error(`There is no backend "${name}": pick from cuda, opencl, webgpu and cpu`);
  return backend;
}
