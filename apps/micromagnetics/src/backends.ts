import { cpu } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';

/** In order of preference. */
export const BACKENDS = [cuda, opencl, webgpu, cpu];
export const BACKEND_NAMES = BACKENDS.map(({ name }) => name);
