/**
 * The cases that every backend must pass, and their runner.
 * @module conformance
 */
export { type Case, type Context, selectCases } from './case.ts';
export { checkpointCases, type StopCounts } from './checkpoints.ts';
export { type Result, Runner, type RunOptions } from './runner.ts';
export { quickSuite, suite } from './suite.ts';
export { type KernelExample, type KernelExamples, userKernelCases } from './user-kernels.ts';
export { wrapBackend } from './wrap-backend.ts';
