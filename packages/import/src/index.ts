/**
 * Kernels from OpenCL C, PTX, CUDA C++ and WGSL.
 * @module import
 */
export { fromBase64 } from './native/cuda-code.ts';
export { type NativeCode, type NativeModuleDefinition, type NativeSignature, nativeModule } from './native/module.ts';
export { type NativeOpenCLOptions, nativeOpenCL } from './native/opencl.ts';
export { anySign, constPointer, type PointerParam, pointer, sharedLength, structAt } from './native/params.ts';
export { type NativePtxOptions, nativePtx } from './native/ptx.ts';
export { type NativeWgslOptions, nativeWgsl } from './native/wgsl.ts';
export { importOpenCL, type OpenCLOptions, openCLSignatures } from './opencl/index.ts';
export type { OpenCLParam, OpenCLSignature } from './opencl/signatures.ts';
export { type ImportedPtx, type ImportPtxOptions, importPtx } from './ptx/import.ts';
export { listPtx, type PtxEntry, type PtxListing, type PtxParameter } from './ptx/signatures.ts';
export { ImportError } from './shared/errors.ts';
