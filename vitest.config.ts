import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['lockstep-source', 'node'] } },
  test: {
    include: ['{packages,apps,tools}/*/{src,test}/**/*.test.ts', 'kernels/src/**/*.test.ts', 'test/**/*.test.ts'],
    // Tests leave the user's cache alone, in child processes too. Those of the cache name a directory of their own.
    env: { LOCKSTEP_CACHE: 'off' },
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
