/** Damaged PTX must give an `ImportError` or valid IR. LOCKSTEP_MUTATIONS sets how many inputs are tried. */
import { validate } from '@lockstep-gpu/compiler';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ptxKernel, SAMPLES } from '../../test/ptx-samples.ts';
import { ImportError } from '../shared/errors.ts';
import { importPtx } from './import.ts';

const ARITHMETIC = ptxKernel(
  `.reg .f32 %f<3>; .reg .f64 %g; .reg .b16 %h; .loc 1 2 3
  cvt.rz.f32.s32 %f0, %x; fma.rm.ftz.f32 %f1, %f0, 0f3F000000, 1.5; cvt.f64.f32 %g, %f1; div.rp.f64 %g, %g, 0d4008000000000000;
  cvt.rn.f16.f64 %h, %g; max.f16 %h, %h, %h; mov.b32 %r0, {%h, %h}; ex2.approx.f32 %f2, %f1; testp.finite.f32 %p0, %f2;
  bfe.s32 %r1, %r0, 3, %t; prmt.b32 %r2, %r1, %x, 0x7531; lop3.b32 %r3, %r2, %x, %t, 0x96; shf.l.wrap.b32 %r4, %r3, %x, %t;
  add.cc.u32 %r5, %r4, %x; madc.hi.u32 %r6, %r5, %x, 0; set.lt.and.u32.f32 %r7, %f1, %f2, %p0; slct.b32.s32 %y, %r6, %r7, %x;
  cp.async.ca.shared.global [stage], [%data], 8, %t; cp.async.wait_all; ld.global.f32 %f0, [grid+4];`,
  '.file 1 "a.cu" .extern .shared .b8 stage[]; .global .f32 grid[2][2] = {{1.0}, {0f40000000, 3}};',
);
const tokensOf = (text: string) => text.match(/\s+|\.?[\w%$]+|./g);
const SEEDS = [ARITHMETIC, ...Object.values(SAMPLES).map(({ ptx }) => ptx)].map(tokensOf);
const ODDITIES =
  '.pred .b128 .f16x2 .bf16 .s8 .v2 .param .reg .wide -1 0 99999999999 1e999 {} [] () ! | _ \0 é /* constructor';
const WORDS = [...new Set([...SEEDS.flat(), ...ODDITIES.split(' ')])];
/** Swapping a token for one of its own kind usually gets past the parser. */
const kindOf = (token: string) =>
  token.replace(/^([.%]?)(?:(\d)|\w).*/s, (_, mark, digit) => mark + (digit ? '0' : 'a'));

function mutate(seed: string[], edits: number[][]): string {
  const tokens = [...seed];
  for (const [kind, place, choice] of edits) {
    const at = place % tokens.length;
    const alike = (kind < 6 ? seed : WORDS).filter((word) => kindOf(word) === kindOf(tokens[at]));
    if (kind < 10) tokens[at] = alike[choice % alike.length] ?? '';
    else if (kind === 10) tokens.splice(at, 0, WORDS[choice % WORDS.length]);
    else if (kind === 11) tokens.splice(at, 1 + (choice % 12), ' ');
    else tokens.splice(at, 0, ...seed.slice(choice % seed.length).slice(0, 30));
  }
  return tokens.join('');
}

test('mutated modules give nothing worse than a clear error', { timeout: 0 }, () => {
  const numRuns = Number(process.env.LOCKSTEP_MUTATIONS ?? 1500);
  const edit = fc.noBias(fc.tuple(fc.nat(12), fc.nat(), fc.nat()));
  let imported = 0;
  const property = fc.property(
    fc.constantFrom(...SEEDS),
    fc.array(edit, { minLength: 1, maxLength: 4 }),
    (seed, edits) => {
      const text = mutate(seed, edits);
      try {
        for (const kernel of Object.values(importPtx(text))) {
          validate(kernel.translate({ groupSize: [48, 1, 1], subgroupSize: 16, occupancy: 0, box: {}, absent: [] }));
        }
        imported++;
      } catch (error) {
        if (!(error instanceof ImportError)) throw new Error(`${error.stack}\n${text}`);
      }
    },
  );
  fc.assert(property, { seed: 11, numRuns });
  expect(imported).toBeGreaterThan(numRuns / 20);
});
