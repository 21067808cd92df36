export { ImportError } from './shared/errors.ts';
