/** Executes the PTX that the cuda backend prints, with no GPU. */
import { testConformance } from './conformance-suite.ts';
import { throughPtx } from './through-ptx.ts';

await testConformance('PTX, printed and imported again', throughPtx);
