export { cuda } from './backend.ts';
