import { expect, onTestFinished, test } from 'vitest';
import { f32, kernel, nameSource, output } from './index.ts';

const text = [
  'const half = (i: number) =>',
  '\ti / 2;',
  'return { uses: () => [half], body({ out }, gpu) { out[0] = half(gpu.globalId.x); } };',
].join('\r\n');
const code = text.replace(': number', '        ');

function refusal() {
  const shape = { groupSize: [1, 1, 1], subgroupSize: 1, occupancy: 0, box: {}, absent: [] };
  try {
    kernel({ name: 'halves', params: { out: output(f32) }, ...new Function(code)() }).translate(shape);
  } catch (error) {
    return error;
  }
}

test('an error in a named source has its place there, until the name is disposed', () => {
  const named = nameSource({ file: 'cell.ts', code: `// first\n${code}`, text: `// first\n${text}` });
  onTestFinished(named.dispose);
  expect(refusal().location).toEqual({ file: 'cell.ts', line: 3, column: 2, length: 5 });
  expect(refusal().message).toContain('at cell.ts:3:2');
  named.dispose();
  expect(refusal().location).toBeUndefined();
});

test('a text whose characters have moved is refused', () => {
  expect(() => nameSource({ file: 'cell.ts', code: 'let a', text: 'let a: 1' })).toThrow('Replace types with spaces');
  expect(() => nameSource({ file: 'cell.ts' })).toThrow('takes { file, code, text? }');
});
