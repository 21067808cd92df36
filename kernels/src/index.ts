export { type CropOptions, crop } from './crop.ts';
export { type MatmulOptions, matmul } from './matmul.ts';
export { mul } from './mul.ts';
export type { OutputOption } from './operands.ts';
