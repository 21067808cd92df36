export {
  type AnyFunction,
  type CapturedFunction,
  capture,
  type FunctionDefinition,
  helper,
  type Origin,
} from './capture.ts';
export * from './translate.ts';
