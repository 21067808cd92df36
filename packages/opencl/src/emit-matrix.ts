/** Matrix products and the loads and copies that feed them, as inline PTX. */
import type { Address, Dialect, Spell, Value } from '@lockstep-gpu/compiler';
import { COMMIT_COPIES_TEXT, copyText, matrixLoadText, mmaText, waitCopiesText } from '@lockstep-gpu/native';
import { TYPES } from './emit-ops.ts';

const CONSTRAINTS: Readonly<Record<string, string>> = { float: 'f', double: 'd', uint: 'r', ulong: 'l' };
const LANES = ['x', 'y', 'z', 'w'];

type Operand = readonly [type: string, expression: string];

interface Assembly {
  readonly name: string;
  /** The type of its four results, if it has any. */
  readonly result?: string;
  readonly operands: readonly Operand[];
  /** Given the names of the results and of the operands, which it may take from the front. */
  readonly text: (results: string[], operands: string[]) => readonly string[];
  readonly touchesMemory: boolean;
}

/** `definitions` collects the functions that the printed statements call. `pointer` gives an address as an expression. */
export function matrixPrimitives(
  sm: number,
  definitions: Set<string>,
  pointer: (address: Address, spell: Spell) => string,
): Partial<Dialect['primitives']> {
  function call({ name, result, operands, text, touchesMemory }: Assembly): string {
    const outputs = result ? LANES.map((lane) => `"=${CONSTRAINTS[result]}"(${lane})`) : [];
    const inputs = operands.map(([type], i) => `"${CONSTRAINTS[type]}"(a${i})`);
    const names = [...outputs, ...inputs].map((_, i) => `%${i}`);
    const ptx = text(names.splice(0, outputs.length), names).join('; ');
    const params = operands.map(([type], i) => `${type} a${i}`).join(', ') || 'void';
    const lines = [
      `${result ? `${result}4` : 'void'} ptx_${name}(${params}) {`,
      result && `  ${result} ${LANES.join(', ')};`,
      `  asm volatile("${ptx};" : ${outputs.join(', ')} : ${inputs.join(', ')}${touchesMemory ? ' : "memory"' : ''});`,
      result && `  return (${result}4)(${LANES.join(', ')});`,
      '}',
    ];
    definitions.add(lines.filter(Boolean).join('\n'));
    return `ptx_${name}(${operands.map(([, expression]) => expression).join(', ')})`;
  }
  const inShared = (address: Address, spell: Spell): Operand => ['uint', `(uint)(ulong)${pointer(address, spell)}`];
  const order = (name: string, text: string) => call({ name, operands: [], text: () => [text], touchesMemory: true });

  return {
    mma({ format, left, right, sum }, spell) {
      const operand = (value: Value): Operand => [TYPES[value.type], spell(value)];
      const factor = (value: Value): Operand =>
        format === 'tf32' ? ['uint', `as_uint(${spell(value)})`] : operand(value);
      return call({
        name: `mma_${format}_${left.length}`,
        result: TYPES[sum[0]!.type],
        operands: [...[...left, ...right].map(factor), ...sum.map(operand)],
        text(results, names) {
          const [a, b] = [names.splice(0, left.length), names.splice(0, right.length)];
          return mmaText(format, sm, { results, left: a, right: b, sum: names });
        },
        touchesMemory: false,
      });
    },
    matrixLoad: ({ source, transposed, results }, spell) =>
      call({
        name: `matrix_load_${results[0]!.type}${transposed ? '_transposed' : ''}`,
        result: TYPES[results[0]!.type],
        operands: [inShared(source, spell)],
        text: (names, [address]) => [matrixLoadText(transposed, names, `[${address}]`)],
        touchesMemory: true,
      }),
    copy: ({ target, source, bytes, reads }, spell) =>
      call({
        name: `copy_${bytes}${reads ? '_or_zero' : ''}`,
        operands: [
          inShared(target, spell),
          ['ulong', `(ulong)${pointer(source, spell)}`],
          ...(reads ? [['uint', `${spell(reads)} ? ${bytes} : 0`] as const] : []),
        ],
        // Under this driver, copies that pass by the cache get half the bandwidth.
        text: (_, [to, from, bytesRead]) => [copyText(bytes, false, `[${to}]`, `[${from}]`, bytesRead)],
        touchesMemory: true,
      }),
    commitCopies: () => order('commit_copies', COMMIT_COPIES_TEXT),
    waitCopies: ({ pending }) => order(`wait_copies_${pending}`, waitCopiesText(pending)),
  };
}
