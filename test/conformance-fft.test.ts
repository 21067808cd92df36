/** Each length compiles its own kernels, so most of the FFT's cases are thorough. One backend can afford the short ones. */
import { selectCases, suite } from '@lockstep-gpu/conformance';
import { cpu } from '@lockstep-gpu/cpu';
import { testConformance } from './conformance-suite.ts';

const cases = selectCases(suite, 'fft/,convolve/').filter(
  ({ address, thorough }) => thorough && !/\/(long|planes|many-short-lines)$/.test(address),
);

await testConformance('cpu, in more shapes of FFT', cpu, cases);
