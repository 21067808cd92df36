import { quickSuite, Runner } from '@lockstep-gpu/conformance';
import { BackendUnavailableError } from '@lockstep-gpu/core';
import { afterAll, describe, test } from 'vitest';
import { isRequired } from './environment.ts';

/** One test for each case. A backend that is missing is one named skip, or a failure if LOCKSTEP_REQUIRE lists it. */
export async function testConformance(name, backend, cases = quickSuite) {
  let runner: Runner;
  try {
    runner = await Runner.open(backend);
  } catch (error) {
    test(`conformance on ${name}`, ({ skip }) => {
      if (isRequired(name) || !(error instanceof BackendUnavailableError)) throw error;
      skip(error.message);
    });
    return;
  }
  describe(`conformance on ${name}`, () => {
    afterAll(() => runner.close());
    for (const entry of cases) {
      // The runner has its own deadline, after which it carries on with a new device.
      test(entry.address, { timeout: 0 }, async ({ skip }) => {
        const { status, reason } = await runner.run(entry);
        if (status === 'skip' && !isRequired(name)) skip(reason);
        if (status !== 'pass') throw new Error(reason);
      });
    }
  });
}
