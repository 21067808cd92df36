import { expect, test } from 'vitest';
import { withAbsoluteLinks } from './readme-links.ts';

test('links that leave a package lead into the repository, and nothing else changes', () => {
  const tree = 'https://example.com/blob/abc';
  const rest = '[c](#here) [d](https://example.org/) `kernels[0](x)`';
  const text = `[a](../../docs/cli.md#bench) [b](../native/README.md) ${rest}`;
  expect(withAbsoluteLinks(text, `${tree}/packages/cuda/README.md`)).toBe(
    `[a](${tree}/docs/cli.md#bench) [b](${tree}/packages/native/README.md) ${rest}`,
  );
});
