/** What the visitor's code imports. The bundler gives it the same instance of Lockstep as the workers have. */
export * from '@lockstep-gpu/core';
