export { loadAddon, type NativeFailure, type QueueAddon } from './addon.ts';
export { type Dialect, type NativeAllocation, type NativeProgram, openNativeDevice } from './device.ts';
export * from './failures.ts';
export * from './memory.ts';
