import { cuda } from '@lockstep-gpu/cuda';
import { testConformance } from './conformance-suite.ts';

await testConformance('cuda', cuda);
