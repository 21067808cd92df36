/**
 * The backend that runs kernels as JavaScript, and the sanitizer.
 * @module cpu
 */
export { type CpuOptions, cpu, createCpu, sanitizer } from './backend.ts';
export { type Finding, SanitizerError } from './sanitizer/findings.ts';
