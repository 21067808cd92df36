import type { IrKernel, Value } from '../ir/types.ts';
import { eliminateDeadCode } from './dead-code.ts';
import { inlineSmallCalls } from './inline.ts';

export { eliminateDeadCode } from './dead-code.ts';
export { inlineCalls } from './inline.ts';

export const optimize = (kernel: IrKernel): IrKernel => eliminateDeadCode(inlineSmallCalls(kernel));

export const foldAddresses = (kernel: IrKernel): IrKernel => kernel;

export const analyzeAlignment =
  (_kernel: IrKernel) =>
  (value: Value): number =>
    value.kind === 'constant' ? (Number(value.value) & -Number(value.value)) >>> 0 || 2 ** 32 : 1;

export const analyzeRanges =
  (_kernel: IrKernel) =>
  (value: Value): readonly [min: number, max: number] => {
    if (value.kind === 'constant') return [Number(value.value), Number(value.value)];
    return value.type === 'u32' ? [0, 2 ** 32 - 1] : [-(2 ** 31), 2 ** 31 - 1];
  };
