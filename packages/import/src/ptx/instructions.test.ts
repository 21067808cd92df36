/** Single instructions, against their definitions in plain arithmetic. */
import { f64, u64 } from '@lockstep-gpu/core';
import { cpu } from '@lockstep-gpu/cpu';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { deviceOrSkip } from '../../test/native-device.ts';
import { HEADER } from '../../test/ptx-samples.ts';
import { importPtx } from './import.ts';

const device = await deviceOrSkip(cpu);

/** `code` reads the operands a, b and c and writes d: as 64 bits in `%D`, as 32 in `%d`, or as 16 in `%dh`. */
async function evaluate(code: string, type, rows: unknown[][], options = {}) {
  const loads = [...'abc'].map((name, i) => {
    const wide = `%${name.toUpperCase()}`;
    return `ld.b64 ${wide}, [%row+${8 * i}]; cvt.u32.u64 %${name}, ${wide}; cvt.u16.u64 %${name}h, ${wide};`;
  });
  const widen = /%D/.test(code) ? '' : /%dh/.test(code) ? 'cvt.u64.u16 %D, %dh;' : 'cvt.u64.u32 %D, %d;';
  const { k } = importPtx(
    `${HEADER} .entry k(.param .u64 rows) {
      .reg .b64 %A, %B, %C, %D, %row; .reg .b32 %a, %b, %c, %d; .reg .b16 %ah, %bh, %ch, %dh; .reg .pred %p;
      ld.param.u64 %row, [rows]; mad.wide.u32 %row, %tid.x, 24, %row; ${loads.join(' ')}
      ${code}; ${widen} st.b64 [%row], %D; }`,
    options,
  );
  const buffer = device.upload(
    type,
    rows.flatMap(([a, b = a, c = a]) => [a, b, c]),
  );
  device.launch(k, { rows: buffer }, { groups: 1, groupSize: rows.length });
  return [...(await buffer.read())].filter((_, i) => i % 3 === 0);
}

const u = (x: bigint, bits = 32) => BigInt.asUintN(bits, x);
const s = (x: bigint, bits = 32) => BigInt.asIntN(bits, x);
const clamp = (x: bigint, min: bigint, max: bigint) => (x < min ? min : x > max ? max : x);
const cap = (x: bigint, max: bigint) => clamp(u(x), 0n, max);
const bytes = (x: bigint, count = 4) => Array.from({ length: count }, (_, i) => u(x >> BigInt(8 * i), 8));
const join = (parts: bigint[]) => parts.reduceRight((word, byte) => (word << 8n) | u(byte, 8), 0n);
const mask = (length: bigint) => (1n << length) - 1n;

const operand = fc.oneof(
  fc.bigInt(0n, 70n),
  fc.bigInt(0n, 2n ** 64n - 1n),
  fc.constantFrom(2n ** 31n, 2n ** 32n - 1n, 2n ** 63n, 2n ** 64n - 1n),
);
const ROWS = fc.sample(fc.tuple(operand, operand, operand), { seed: 3, numRuns: 400 });

test.each<[string, (a: bigint, b: bigint, c: bigint) => bigint]>([
  ['shl.b32 %d, %a, %b', (a, b) => a << cap(b, 32n)],
  ['shr.s64 %D, %A, %b', (a, b) => s(a, 64) >> cap(b, 64n)],
  ['shr.u16 %dh, %ah, %b', (a, b) => u(a, 16) >> cap(b, 16n)],
  ['shf.l.wrap.b32 %d, %a, %b, %c', (a, b, c) => (((b << 32n) | u(a)) << (c & 31n)) >> 32n],
  ['shf.r.clamp.b32 %d, %a, %b, %c', (a, b, c) => ((u(b) << 32n) | u(a)) >> cap(c, 32n)],
  ['add.sat.s32 %d, %a, %b', (a, b) => clamp(s(a) + s(b), -(2n ** 31n), 2n ** 31n - 1n)],
  ['mul.hi.s16 %dh, %ah, %bh', (a, b) => (s(a, 16) * s(b, 16)) >> 16n],
  ['mad.wide.s32 %D, %a, %b, %C', (a, b, c) => s(a) * s(b) + c],
  ['mul24.hi.s32 %d, %a, %b', (a, b) => (s(a, 24) * s(b, 24)) >> 16n],
  ['sad.s32 %d, %a, %b, %c', (a, b, c) => c + (s(a) < s(b) ? s(b) - s(a) : s(a) - s(b))],
  [
    'add.cc.u64 %A, %A, %B; addc.cc.u64 %A, %C, 0; addc.u64 %D, %A, 5',
    (a, b, c) => {
      const middle = c + ((a + b) >> 64n);
      return middle + 5n + (middle >> 64n);
    },
  ],
  ['sub.cc.u32 %a, %a, %b; subc.u32 %d, %c, 0', (a, b, c) => (((c << 32n) | u(a)) - u(b)) >> 32n],
  ['mad.lo.cc.u32 %c, %a, %b, %c; madc.hi.u32 %d, %a, %b, 0', (a, b, c) => (u(a) * u(b) + u(c)) >> 32n],
  ['bfe.u32 %d, %a, %b, %c', (a, b, c) => (u(a) >> u(b, 8)) & mask(u(c, 8))],
  ['bfe.s64 %D, %A, %b, %c', (a, b, c) => s(s(a, 64) >> u(b, 8), Number(u(c, 8)))],
  ['bfi.b32 %d, %a, %b, %c, 5', (a, b, c) => (b & ~(31n << u(c, 8))) | ((a & 31n) << u(c, 8))],
  ['bfind.s32 %d, %a', (a) => BigInt(31 - Math.clz32(Number(s(a) < 0n ? ~s(a) : s(a))))],
  ['bmsk.clamp.b32 %d, %a, %b', (a, b) => mask(cap(b, 32n)) << cap(a, 32n)],
  ['lop3.b32 %d, %a, %b, %c, (0xF0 & 0xCC) ^ ~0xAA', (a, b, c) => (a & b) ^ ~c],
  [
    'prmt.b32 %d, %a, %b, %c',
    (a, b, c) => {
      const pick = (selector: bigint) => s([...bytes(a), ...bytes(b)][Number(selector & 7n)], 8) >> (selector & 8n);
      return join([0n, 4n, 8n, 12n].map((at) => pick(c >> at)));
    },
  ],
  ['prmt.b32.f4e %d, %a, %b, %c', (a, b, c) => ((b << 32n) | u(a)) >> (8n * (c & 3n))],
  ['dp4a.s32.u32 %d, %a, %b, %c', (a, b, c) => bytes(a).reduce((sum, x, i) => sum + s(x, 8) * bytes(b)[i], c)],
  ['vsub4.u32.u32.u32.sat %d, %a, %b, %c', (a, b) => join(bytes(a).map((x, i) => clamp(x - bytes(b)[i], 0n, 255n)))],
  ['max.s16x2 %d, %a, 0', (a) => (clamp(s(a >> 16n, 16), 0n, 32767n) << 16n) | clamp(s(a, 16), 0n, 32767n)],
  ['cvt.sat.s8.s64 %d, %A', (a) => clamp(s(a, 64), -128n, 127n)],
  ['cvt.s64.s8 %D, %a', (a) => s(a, 8)],
  ['mov.b64 %D, {%ah, %bh, %ch, 1}', (a, b, c) => u(a, 16) | (u(b, 16) << 16n) | (u(c, 16) << 32n) | (1n << 48n)],
  [
    'setp.hi.s32 %p, %a, %b; set.lt.xor.u32.s16 %d, %ah, %ch, !%p',
    (a, b, c) => (s(a, 16) < s(c, 16) !== u(a) <= u(b) ? -1n : 0n),
  ],
])('%s', async (code, definition) => {
  const bits = /%D/.test(code) ? 64 : /%dh/.test(code) ? 16 : 32;
  expect(await evaluate(code, u64, ROWS)).toEqual(ROWS.map((row) => u(definition(...row), bits)));
});

const onSingles = (code: string) =>
  `${[...'abc'].map((name) => `cvt.rn.f32.f64 %${name}, %${name.toUpperCase()};`).join(' ')} ${code}; cvt.f64.f32 %D, %d`;

/** Rounds `top / bottom` to `digits` significant bits. */
function roundFraction(top: bigint, bottom: bigint, digits: number, mode: string): number {
  const isNegative = top < 0n !== bottom < 0n;
  const [x, y] = [top, bottom].map((n) => (n < 0n ? -n : n));
  const quotient = (x << 400n) / y;
  const dropped = BigInt(quotient.toString(2).length - digits);
  const kept = quotient >> dropped;
  const isInexact = (kept << dropped) * y !== x << 400n;
  const magnitude =
    Number(kept + (isInexact && mode === (isNegative ? 'rm' : 'rp') ? 1n : 0n)) * 2 ** (Number(dropped) - 400);
  return isNegative ? -magnitude : magnitude;
}

test.each(
  ['rz', 'rm', 'rp'].flatMap((mode) => [
    [mode, 'f32'],
    [mode, 'f64'],
  ]),
)('rounding .%s.%s', async (mode, type) => {
  const digits = type === 'f32' ? 24 : 53;
  const whole = fc.tuple(
    fc.bigInt(1n, 2n ** BigInt(digits) - 1n),
    fc.bigInt(0n, BigInt(digits + 12)),
    fc.constantFrom(1n, -1n),
  );
  const number = whole.map(([significand, shift, sign]) => sign * (significand << shift));
  const rows = fc.sample(fc.tuple(number, number, number), { seed: 5, numRuns: 200 }).filter(([a, b]) => a !== b);
  const definitions = {
    'sub %d, %a, %b': (a, b) => [a - b, 1n],
    'mul %d, %a, %b': (a, b) => [a * b, 1n],
    'div %d, %a, %b': (a, b) => [a, b],
    'fma %d, %a, %b, %c': (a, b, c) => [a * b + c, 1n],
  };
  for (const [form, exact] of Object.entries(definitions)) {
    const code = form.replace(' ', `.${mode}.${type} `);
    const typed = type === 'f32' ? onSingles(code) : code.replace(/%\w/g, (name) => name.toUpperCase());
    const results = await evaluate(
      typed,
      f64,
      rows.map((row) => row.map(Number)),
    );
    expect(results, form).toEqual(rows.map((row) => roundFraction(...exact(...row), digits, mode)));
  }
});

const LARGEST = (2 - 2 ** -23) * 2 ** 127;

test.each<[string, number[], number]>([
  ['mul.f32 %a, %a, %a; add.f32 %d, %a, %b', [1 + 2 ** -12, -1], 2 ** -11],
  ['fma.rn.f32 %d, %a, %a, %b', [1 + 2 ** -12, -1], 2 ** -11 + 2 ** -24],
  ['add.rz.f32 %d, %a, %a', [LARGEST], LARGEST],
  ['sub.rm.f32 %d, %a, %a', [3], -0],
  ['mul.rp.f32 %d, %a, %a', [2 ** -100], 2 ** -149],
  ['sqrt.rp.f32 %d, %a', [2], Math.fround(Math.SQRT2) + 2 ** -23],
  ['cvt.sat.f32.f32 %a, %a; fma.rm.f32 %d, %a, 3.0, 12582913.0', [2 / 3 - 2 ** -24], 12582914],
  ['mul.ftz.f32 %d, %a, %b', [-(2 ** -130), 2 ** 20], -0],
  ['mul.ftz.f32 %d, %a, %b', [2 ** -120, 2 ** -10], 0],
  ['add.sat.f32 %d, %a, %b', [Number.NaN, 1], 0],
  ['min.f32 %d, %a, %b', [Number.NaN, 4], 4],
  ['max.NaN.f32 %d, %a, %b', [4, Number.NaN], Number.NaN],
  ['copysign.f32 %d, %a, %b', [-0, 7], -7],
  ['setp.ne.f32 %p, %a, %b; selp.f32 %d, 1.0, 0f40000000, %p', [Number.NaN, 1], 2],
  ['setp.geu.f32 %p, %a, %b; selp.f32 %d, 1.0, 0f40000000, %p', [Number.NaN, 1], 1],
  ['cvt.rni.u8.f32 %a, %a; cvt.rn.f32.u32 %d, %a', [300], 255],
  ['cvt.rmi.s32.f32 %a, %a; cvt.rn.f32.s32 %d, %a', [-2.5], -3],
  ['cvt.rz.f32.u32 %d, -1', [0], 2 ** 32 - 256],
  ['cvt.rz.f16.f32 %dh, %a; cvt.f32.f16 %d, %dh', [1e6], 65504],
  ['cvt.rn.bf16.f32 %dh, %a; cvt.f32.bf16 %d, %dh', [259], 260],
  ['cvt.rn.f16x2.f32 %c, %a, %b; fma.rn.f16x2 %c, %c, %c, %c; mov.b32 {%ah, %bh}, %c; cvt.f32.f16 %d, %bh', [3, 5], 12],
  [
    'cvt.rn.bf16x2.f32 %a, %a, %b; mov.b32 {%ah, %bh}, %a; cvt.rn.bf16.f32 %ch, %c; fma.rn.bf16 %dh, %ah, %bh, %ch; cvt.f32.bf16 %d, %dh',
    [7, 37, -(2 ** -80)],
    258,
  ],
  ['lg2.approx.f32 %d, %a', [2 ** -140], -140],
])('%s on %j', async (code, row, expected) => expect(await evaluate(onSingles(code), f64, [row])).toEqual([expected]));

test('keepSubnormals ignores .ftz', async () => {
  const code = onSingles('mul.ftz.f32 %d, %a, %b');
  expect(await evaluate(code, f64, [[2 ** -130, 2 ** 20]], { keepSubnormals: true })).toEqual([2 ** -110]);
});
