export { opencl } from './backend.ts';
