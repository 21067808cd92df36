import { expect, test } from 'vitest';
import { foldOp, OPS } from './ops.ts';

function bound({ ulp, approximate, types }, relaxedUlp?) {
  if (approximate) return approximate;
  if (relaxedUlp ?? ulp) return `${relaxedUlp ?? ulp} ULP`;
  return types.some((type) => type.startsWith('f')) ? 'exact or correctly rounded' : 'exact';
}

test('docs/operations.md is the table of operations (vitest -u rewrites it)', async () => {
  const rows = Object.entries(OPS).map(([name, op]) => {
    const cells = [
      `\`${name}\``,
      op.types.join(' '),
      op.summary,
      bound(op),
      op.relaxedUlp ? bound(op, op.relaxedUlp) : '',
    ];
    return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  });
  const page = `# Operations

Every operator and function of [the language](language.md) becomes these operations. \`Math.sin\` is \`sin\`, \`Math.min\`
on floats is \`fmin\`, \`%\` on floats is \`fmod\`, \`gpu.fast.sin\` is \`fastSin\`, and so on. This page is generated from the
compiler's table, which the conformance suite also takes its bounds from.

A bound holds for results in the normal range; f32 subnormals may flush to zero. The last column is the bound for f32
where it is wider: on WebGPU, and on OpenCL devices without correctly rounded division (\`features.ieeeF32\` is false).
Those compilers may also fuse and reassociate f32 arithmetic and drop the sign of a zero. f64 has one bound everywhere.

| Operation | Types | Meaning | Error | Relaxed f32 |
|---|---|---|---|---|
${rows.join('\n')}

\`gpu.fast.exp\`, \`log\` and \`pow\` are \`fastExp2\` and \`fastLog2\` with a multiplication.
`;
  await expect(page).toMatchFileSnapshot('../../../../docs/operations.md');
});

test.each([
  ['div', [7, 0], 'i32', 'i32', 7],
  ['div', [-(2 ** 31), -1], 'i32', 'i32', -(2 ** 31)],
  ['rem', [-7, 3], 'i32', 'i32', -1],
  ['shl', [1, 33], 'u32', 'u32', 2],
  ['saturate', [1e20], 'f32', 'u32', 2 ** 32 - 1],
  ['convert', [2n ** 60n + 2n ** 36n + 1n], 'i64', 'f32', 2 ** 60 + 2 ** 37],
  ['toHalf', [65519.99], 'f64', 'i32', 0x7bff],
  ['toHalf', [2 ** -25], 'f64', 'i32', 0],
])('folds %s of %s', (op, args, type, resultType, expected) => {
  expect(foldOp(op, args, type, resultType)).toBe(expected);
});
