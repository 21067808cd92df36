export {
  ANNOTATION,
  type Annotation,
  type AnyFunction,
  type CapturedFunction,
  capture,
  type FunctionDefinition,
  helper,
  type Origin,
} from './capture.ts';
export { Fingerprint } from './fingerprint.ts';
export { type NamedSource, nameSource } from './named-sources.ts';
export { GLOBALS } from './parse.ts';
export { type KernelShape, type KernelSource, translateKernel } from './translate.ts';
