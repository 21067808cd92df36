import { opencl } from '@lockstep-gpu/opencl';
import { testConformance } from './conformance-suite.ts';

await testConformance('opencl', opencl);
