/** For generators of wrappers: from source text to what `nativeModule` takes. */
export { plainText, selfContained } from './c-source.ts';
export { describeCuda } from './cuda-source.ts';
export { changesMeaning } from './fallback.ts';
export { describeOpenCL } from './opencl.ts';
export { sharedElementBytes } from './params.ts';
export { describePtx } from './ptx.ts';
export { describeWgsl } from './wgsl.ts';
