import { cpu } from '@lockstep-gpu/cpu';
import { testConformance } from './conformance-suite.ts';

await testConformance('cpu', cpu);
