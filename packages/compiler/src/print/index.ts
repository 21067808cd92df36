export type { Dialect, OpTable, OpTemplate, Spell } from './dialect.ts';
export { asOperand, callTemplate, floatDigits } from './dialect.ts';
export { findFencedResults } from './fences.ts';
export { definitionsUsedBy, joinSections, memoryName, printKernel } from './printer.ts';
export { lowerToWords } from './words.ts';
