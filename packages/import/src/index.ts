export { type NativeCode, type NativeModuleDefinition, type NativeSignature, nativeModule } from './native/module.ts';
export { type NativeOpenCLOptions, nativeOpenCL } from './native/opencl.ts';
export { constPointer, type PointerParam, pointer, sharedLength } from './native/params.ts';
export { type NativePtxOptions, nativePtx } from './native/ptx.ts';
export { importOpenCL, type OpenCLOptions, openCLSignatures } from './opencl/index.ts';
export type { OpenCLParam, OpenCLSignature } from './opencl/signatures.ts';
export { type ImportedPtx, type ImportPtxOptions, importPtx } from './ptx/import.ts';
export { listPtx, type PtxEntry, type PtxListing, type PtxParameter } from './ptx/signatures.ts';
export { ImportError } from './shared/errors.ts';
