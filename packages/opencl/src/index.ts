/**
 * The backend for OpenCL drivers.
 * @module opencl
 */
export { opencl } from './backend.ts';
