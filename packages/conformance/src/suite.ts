import type { Case } from './case.ts';
import { conversionCases } from './cases/conversions.ts';
import { floatCases } from './cases/floats.ts';
import { integerCases } from './cases/integers.ts';

/** Every case. The cases of a batch stand together. */
export const suite: readonly Case[] = [...integerCases, ...floatCases, ...conversionCases];
