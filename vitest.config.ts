import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['lockstep-source', 'node'] } },
  test: {
    include: ['{packages,apps,tools}/*/{src,test}/**/*.test.ts', 'kernels/src/**/*.test.ts', 'test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
