import { sanitizer } from '@lockstep-gpu/cpu';
import { testConformance } from './conformance-suite.ts';

await testConformance('sanitizer', sanitizer);
