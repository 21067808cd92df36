export { listPtx, type PtxEntry, type PtxListing, type PtxParameter } from './ptx/signatures.ts';
export { ImportError } from './shared/errors.ts';
