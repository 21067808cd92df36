/** `printf`, `assert` and `trap`. */

import { constant } from '@lockstep-gpu/compiler';
import { int } from '@lockstep-gpu/compiler/passes';
import { displace } from '../../shared/pointers.ts';
import { emitPrintf } from '../../shared/printf.ts';
import type { Lifts, Site } from './site.ts';
import { extend } from './types.ts';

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

  vprintf(i) {
    const { b, m } = i;
    const args = m.address({ kind: 'address', items: [i.operand(2)], offset: 0 }, 8, ['local']);
    let offset = 0;
    const count = emitPrintf(b, stringAt(i, 1), {
      text: () => undefined,
      numbers({ kind, size, lanes, specifier }) {
        if (lanes !== 1) throw m.refusal(`\`${specifier}\` in \`printf\` is not supported`);
        // A narrow argument was promoted to an int.
        const bytes = Math.max(size, 4);
        const start = Math.ceil(offset / bytes) * bytes;
        offset = start + bytes;
        const type = kind === 'float' ? 'f64' : (`${kind === 'signed' ? 'i' : 'u'}${size === 8 ? 64 : 32}` as const);
        return m.space.load(displace(args, start), type).map((x) => extend(b, x, 8 * size, kind === 'signed'));
      },
    });
    i.write(int(count), 's32');
  },
};
