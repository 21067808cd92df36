import { extname } from 'node:path';
import { Remote } from '@lockstep-gpu/cli/remote';
import type { Service } from './worker-main.ts';

const ENTRY = new URL(`./worker-main${extname(import.meta.url)}`, import.meta.url);
/** Random kernels never come again, so drivers should not spend time and disk on keeping them. */
const NO_CACHES = { CUDA_CACHE_DISABLE: '1', POCL_KERNEL_CACHE: '0', __GL_SHADER_DISK_CACHE: '0' };

/** The parent's side of a worker process. */
export class Worker extends Remote<Service> {
  constructor() {
    super(ENTRY, { ...NO_CACHES, ...process.env });
  }
}
