export type * from './backend.ts';
export * from './errors.ts';
