/** Analyses and building blocks for passes that live in other packages. They change along with the IR. */
export { cloneBody } from './ir/clone.ts';
export { addBoundsChecks } from './lower/bounds.ts';
export { findDependences, neededUniform } from './lower/dependences.ts';
export { atomic, broadcast, countedLoop, endThread, int, uint, wordAt } from './lower/emit.ts';
export { fitToGrid } from './lower/grid.ts';
export { specialize } from './lower/specialize.ts';
export { resolveTileProducts } from './lower/tile-products.ts';
export { ensureUniformity, whyItVaries } from './lower/uniformity.ts';
export { analyzeAlignment, analyzeRanges, eliminateDeadCode, inlineCalls, optimize } from './optimize/index.ts';
