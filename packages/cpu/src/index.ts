export { type CpuOptions, cpu, createCpu, sanitizer } from './backend.ts';
export { type Finding, SanitizerError } from './sanitizer/findings.ts';
