import { webgpu } from '@lockstep-gpu/webgpu';
import { testConformance } from './conformance-suite.ts';

await testConformance('webgpu', webgpu);
