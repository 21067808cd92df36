/** `printf`, `assert` and `trap`. */
import { constant, type Value } from '@lockstep-gpu/compiler';
import { int } from '@lockstep-gpu/compiler/passes';
import { displace } from '../../shared/pointers.ts';
import type { Lifts, Site } from './site.ts';

const SPECIFIER = /%[-+ #0]*\d*(?:\.\d+)?(l{0,2}|h{1,2}|z)([\s\S]?)/g;

function stringAt(i: Site, index: number): string | undefined {
  const { variable, offset } = i.m.plan.places.placeOf(i.operand(index)) ?? {};
  if (!variable?.initializer || offset === undefined) return undefined;
  const bytes = variable.initializer.slice(offset).map((item) => (item.kind === 'integer' ? Number(item.value) : 0));
  return new TextDecoder().decode(Uint8Array.from(bytes)).split('\0', 1)[0];
}

function fail({ b }: Site, text: string): void {
  b.emit({
    kind: 'check',
    reason: 'assertion',
    condition: constant('bool', false),
    message: { parts: [text], values: [] },
  });
}

export const REPORT_LIFTS: Lifts = {
  trap: (i) => fail(i, 'the kernel reached `trap`'),

  __assertfail(i) {
    i.operand(4);
    fail(i, stringAt(i, 0) ?? 'an assertion');
  },

  /** A log line shows each number in full, whatever width and precision the format asks for. */
  vprintf(i) {
    const { b, m } = i;
    const format = stringAt(i, 1)?.replace(/\n$/, '');
    if (format === undefined) throw m.refusal('the format of `printf` must be a string literal');
    const args = m.address({ kind: 'address', items: [i.operand(2)], offset: 0 }, 8, ['local']);
    const parts = [''];
    const values: Value[] = [];
    let [position, offset] = [0, 0];
    for (const { 0: specifier, 1: length, 2: letter, index } of format.matchAll(SPECIFIER)) {
      parts[parts.length - 1] += format.slice(position, index) + (letter === '%' ? '%' : '');
      position = index + specifier.length;
      if (letter === '%') continue;
      if (!/[diufeg]/i.test(letter!)) {
        throw m.refusal(`\`${specifier}\` is not supported in \`printf\``, 'Print numbers with %d, %u or %f.');
      }
      const size = /[feg]/i.test(letter!) || /[lz]/.test(length!) ? 8 : 4;
      offset = Math.ceil(offset / size) * size;
      const type = /[feg]/i.test(letter!) ? 'f64' : (`${letter === 'u' ? 'u' : 'i'}${size === 8 ? 64 : 32}` as const);
      values.push(m.space.load(displace(args, offset), type)[0]!);
      parts.push('');
      offset += size;
    }
    parts[parts.length - 1] += format.slice(position);
    b.emit({ kind: 'log', message: { parts, values } });
    i.write(int(values.length), 's32');
  },
};
