export { cuda } from './backend.ts';
export { compileCuda } from './native.ts';
