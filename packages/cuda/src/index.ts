/**
 * The backend for NVIDIA's driver.
 * @module cuda
 */
export { cuda } from './backend.ts';
export { compileCuda } from './native.ts';
