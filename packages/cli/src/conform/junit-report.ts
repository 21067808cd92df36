import type { Result } from '@lockstep-gpu/conformance';
import { XMLBuilder } from 'fast-xml-parser';
import { printable } from '../terminal.ts';
import { countOf } from './results.ts';

function caseOf({ case: address, backend, status, reason }: Result) {
  const text = printable(reason);
  const detail = { '@_message': text.split('\n', 1)[0], '#text': text };
  return {
    '@_name': printable(address),
    '@_classname': printable(`${backend}.${address.split('/', 1)[0]}`),
    ...(status !== 'pass' && { [status === 'fail' ? 'failure' : 'skipped']: detail }),
  };
}

const totalsOf = (results: readonly Result[]) => ({
  '@_tests': results.length,
  '@_failures': countOf(results, 'fail'),
  '@_errors': 0,
});

/** A suite for each backend. */
export function formatJUnit(backends: readonly (readonly Result[])[], seed: number): string {
  const testsuite = backends.map((results) => {
    const { backend, device } = results[0]!;
    const facts = Object.entries({ device: printable(device), seed });
    return {
      '@_name': printable(backend),
      ...totalsOf(results),
      '@_skipped': countOf(results, 'skip'),
      properties: { property: facts.map(([name, value]) => ({ '@_name': name, '@_value': value })) },
      testcase: results.map(caseOf),
    };
  });
  const options = { ignoreAttributes: false, format: true, suppressEmptyNode: true, suppressBooleanAttributes: false };
  return new XMLBuilder(options).build({
    '?xml': { '@_version': '1.0', '@_encoding': 'UTF-8' },
    testsuites: { '@_name': 'lockstep conform', ...totalsOf(backends.flat()), testsuite },
  });
}
