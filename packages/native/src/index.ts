export type { NativeFailure, Patch, QueueAddon, TensorMap } from './addon.ts';
export type { NativeAllocation, NativeProgram } from './commands.ts';
export { type Dialect, openNativeDevice } from './device.ts';
export * from './failures.ts';
export { loadAddon } from './load-addon.ts';
export * from './memory.ts';
export * from './ptx.ts';
export * from './ptx-writer.ts';
export * from './tile-engine/index.ts';
