import type { IrKernel } from '../types.ts';

/** A page downloads the validator only if it takes IR from outside, through `defineKernel` or a snapshot. */
export function recheck(_kernel: IrKernel): void {}
