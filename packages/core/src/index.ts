/**
 * Kernels, devices, buffers, streams and tuning, and the contract that a backend keeps.
 * @module core
 */
export type {
  BodyParams,
  BufferParam,
  DataType,
  Dim3,
  FastMath,
  Features,
  Fragment,
  FragmentElement,
  FragmentRole,
  FragmentType,
  Gpu,
  KernelArray,
  MatrixFormat,
  MatrixLayout,
  NamedSource,
  Param,
  Params,
  ReadonlyKernelArray,
  ScalarName,
  ScalarType,
  SourceLocation,
  StructType,
  ValueOf,
  Vec2,
  Vec3,
  Vec4,
  VectorType,
} from '@lockstep-gpu/compiler';
export {
  Fingerprint,
  f16,
  f32,
  f64,
  gpu,
  helper,
  i8,
  i16,
  i32,
  i64,
  inout,
  input,
  isDataType,
  KernelError,
  LockstepError,
  nameSource,
  optional,
  output,
  struct,
  u8,
  u16,
  u32,
  u64,
  vec2,
  vec3,
  vec4,
} from '@lockstep-gpu/compiler';
export * from './api.ts';
export type * from './backend.ts';
export type { CacheOptions } from './cache/store.ts';
export { defineKernel } from './define-kernel.ts';
export { type EmitOptions, emitKernel } from './emit.ts';
export * from './errors.ts';
export type { ElementOf, HostArray, HostValues, TypedArray, TypedArrayOf } from './host-data.ts';
export { type Extent, isKernel, type Kernel, type KernelShape, type KernelSignature } from './kernel.ts';
export type { Box, BoxDefaults, LaunchBox, LaunchBoxTable, StandardBox } from './launch-box.ts';
export { type LaunchPlan, planLaunch } from './launch-plan.ts';
export { type DeviceOptions, isBackend, openDevice } from './open-device.ts';
export { checkOptionNames, checkOptions, OPTION_RULES, type OptionRules } from './options.ts';
export type { MemoryStatistics } from './pool.ts';
export type { Profile, ProfiledCommand, ProfileRow } from './profiler.ts';
export { placeOf, readTogether } from './raw-buffers.ts';
export { type Support, supportOf } from './support.ts';
export type { Trial, TuneProgress } from './tuning/progress.ts';
export type { Space } from './tuning/space.ts';
export { type TuneOptions, type Tuning, tune } from './tuning/tune.ts';
export { type KernelDefinition, kernel } from './typescript-kernel.ts';
