import { emitKernel, f16, f32, i8, i32, inout, input, openDevice, struct, u8, u32, u64 } from '@lockstep-gpu/core';
import { cpu, createCpu, sanitizer } from '@lockstep-gpu/cpu';
import { cuda } from '@lockstep-gpu/cuda';
import { opencl } from '@lockstep-gpu/opencl';
import { webgpu } from '@lockstep-gpu/webgpu';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { launchWithStops } from '../../../checkpoint/src/index.ts';
import { deviceOrSkip } from '../../test/native-device.ts';
import { HEADER, ptxKernel, SAMPLES } from '../../test/ptx-samples.ts';
import { ImportError } from '../shared/errors.ts';
import { importPtx } from './import.ts';
import { listPtx } from './signatures.ts';

const device = await deviceOrSkip(cpu);
const dataFor = (length: number) => Array.from({ length }, (_, i) => ((i * 7919) % 201) - 100);

async function run(ptx: string, { on = device, threads = 64, more = {}, launch = on.launch.bind(on) } = {}) {
  const out = on.alloc(i32, threads);
  const args = { out, data: on.upload(i32, dataFor(threads)), ...more };
  launch(importPtx(ptx, { file: 'sample.ptx' }).k, args, { groups: 1, groupSize: threads });
  return [...(await out.read())];
}

const backends = { cpu, sanitizer, 'subgroups of 8': createCpu({ subgroupSize: 8 }), opencl, webgpu, cuda };
const devices = await Promise.all(Object.values(backends).map(deviceOrSkip));

describe.each(Object.entries(SAMPLES))('%s', (_, { ptx, expected }) => {
  const wanted = (threads: number) => dataFor(threads).map((_, t, data) => expected(t, data));
  for (const [i, name] of Object.keys(backends).entries()) {
    test.skipIf(!devices[i])(`on ${name}`, async () => expect(await run(ptx, { on: devices[i] })).toEqual(wanted(64)));
  }
  test('with a last warp that is partly empty', async () => {
    expect(await run(ptx, { on: devices[1], threads: 44 })).toEqual(wanted(44));
  });
  test('as a job that keeps stopping', async () => {
    const launch = (...args) => launchWithStops(device, ...args, { everyPoint: 20, atRandom: 0, random: () => 0.5 });
    expect(await run(ptx, { launch })).toEqual(wanted(64));
  });
});

test('any graph of jumps, irreducible or not, visits its blocks as an interpreter does', async () => {
  const graphs = fc.integer({ min: 2, max: 12 }).chain((size) => {
    const target = fc.integer({ min: 0, max: size });
    return fc.array(fc.tuple(target, target, fc.nat(3), fc.nat(3)), { minLength: size, maxLength: size });
  });
  const property = fc.asyncProperty(graphs, async (blocks) => {
    const code = blocks.map(
      ([taken, other, read, written], i) => `B${i}:
        mad.lo.s32 %y, %y, 31, %r${read}; add.s32 %r${written}, %y, ${i};
        add.s32 %r8, %r8, 1; setp.gt.s32 %p0, %r8, 40; ${taken <= i || other <= i ? `@%p0 bra B${blocks.length};` : ''}
        and.b32 %r7, %y, 16; setp.ne.s32 %p1, %r7, 0; @%p1 bra B${taken}; bra B${other};`,
    );
    const start = 'mov.b32 %r0, %x; mov.b32 %r1, %t; mov.b32 %r2, 2; mov.b32 %r3, 3; mov.b32 %r8, 0;';
    const interpret = (x: number, t: number) => {
      const registers = [x, t, 2, 3];
      let y = 0;
      for (let i = 0, steps = 1; i < blocks.length; steps++) {
        const [taken, other, read, written] = blocks[i];
        y = (Math.imul(y, 31) + registers[read]) | 0;
        registers[written] = (y + i) | 0;
        if (steps > 40 && (taken <= i || other <= i)) break;
        i = y & 16 ? taken : other;
      }
      return y;
    };
    const ptx = ptxKernel(`${start}\n${code.join('\n')}\nB${blocks.length}:`);
    expect(await run(ptx, { threads: 16 })).toEqual(dataFor(16).map(interpret));
  });
  await fc.assert(property, { seed: 7, numRuns: 150 });
});

describe('parameters', () => {
  const shown = ({ params }) =>
    Object.entries(params).map(([name, p]) =>
      p.kind === 'buffer' ? `${name}: ${p.access}${p.optional ? '?' : ''}(${p.type.name})` : `${name}: ${p.name}`,
    );
  const MIXED = `${HEADER}
    .entry k(.param .u64 bytes, .param .u64 skip, .param .u64 scales, .param .u64 unused, .param .align 8 .b8 s[24], .param .u32 n) {
      .reg .b64 %d<7>; .reg .b32 %r<3>; .reg .f32 %f<2>; .reg .pred %p;
      ld.param.u64 %d0, [bytes]; ld.param.u64 %d1, [skip]; ld.param.u64 %d2, [scales];
      ld.param.u64 %d6, [unused]; mov.b64 %d5, %d6;
      ld.param.u64 %d3, [s]; ld.param.s8 %r0, [s+8]; ld.param.f32 %f0, [s+16]; ld.param.u32 %r2, [n];
      add.s64 %d4, %d0, %d1; add.s32 %r1, %r0, %r2; st.u8 [%d4], %r1;
      setp.eq.u64 %p, %d2, 0; @%p bra STORE; ld.global.f32 %f1, [%d2]; mul.f32 %f0, %f0, %f1;
      STORE: st.global.f32 [%d3], %f0;
    }`;

  test('pointers, their types and their uses are inferred, and a struct is taken apart', async () => {
    const { k } = importPtx(MIXED);
    expect(shown(k).join(', ')).toBe(
      'bytes: inout(u8), skip: u64, scales: input?(f32), unused: input?(u8), s_0: inout(f32), s_8: i8, s_16: f32, n: u32',
    );
    const [bytes, s_0] = [device.alloc(u8, 3), device.alloc(f32, 1)];
    const args = { bytes, skip: 2n, scales: null, s_0, s_8: 50, s_16: 1.5, n: -8 };
    device.launch(k, args, { threads: 1 });
    expect([...(await bytes.read()), ...(await s_0.read())]).toEqual([0, 0, 42, 1.5]);
    device.launch(k, { ...args, scales: device.upload(f32, [3]), n: 2 ** 32 - 1 }, { threads: 1 });
    expect([...(await bytes.read()), ...(await s_0.read())]).toEqual([0, 0, 49, 4.5]);
  });

  test('stated types replace them, and may divide a struct differently', async () => {
    const rest = struct({ low: i8, gap: i32, value: f32, spare: f16 });
    const params = { to: inout(u8), skip: u64, scales: input(f32), id: u64, result: inout(f32), rest, n: i32 };
    const { k } = importPtx(MIXED, { params: { k: params } });
    const [to, result] = [device.alloc(u8, 1), device.alloc(f32, 1)];
    const args = { to, skip: 0n, id: 1n, result, rest: { low: -3, gap: 0, value: 2.5, spare: 0 }, n: 10 };
    device.launch(k, args, { threads: 1 });
    expect([...(await to.read()), ...(await result.read())]).toEqual([7, 2.5]);
    expect(() => device.launch(k, { ...args, to: result }, { threads: 1 })).toThrow(/argument `to`/);
  });

  test.each([
    [['out'], /must be 2 names/],
    [['a', 'a'], /two parameters named `a`/],
    [{ out: inout(i32) }, /nothing for byte 0 of `data`/],
    [{ out: inout(i32), data: u32 }, /`data` takes 4 bytes/],
    [{ out: inout(i32), data: u64 }, /cannot be traced to a parameter/],
    [{ out: inout(i32), data: input(i32), n: i32 }, /`n` is one parameter too many/],
    [{ out: inout(i32), data: 'int' }, /`data` is not a type/],
  ])('%j is refused', (k, message) => expect(() => importPtx(ptxKernel(''), { params: { k } })).toThrow(message));

  test('variables that the host or the kernel writes become buffers, and extern shared memory a size', async () => {
    const ptx = ptxKernel(
      `mov.u32 %r0, spill; mad.lo.u32 %r0, %t, 4, %r0; st.shared.u32 [%r0], %dynamic_smem_size;
      ld.shared.u32 %y, [%r0]; ld.const.u32 %r1, [bias+4]; add.s32 %y, %y, %r1; red.global.add.u32 [calls], 1;
      ld.global.u32 %r2, [zero$1]; add.s32 %y, %y, %r2;`,
      '.extern .shared .align 4 .b8 spill[]; .const .align 4 .b8 bias[8]; .global .u32 calls; .global .u32 zero$1;',
    );
    const more = { bias: device.upload(i32, [0, 5]), calls: device.upload(u32, [100]), sharedBytes: 8 };
    expect(await run(ptx, { threads: 2, more })).toEqual([13, 13]);
    expect([...(await more.calls.read())]).toEqual([102]);
    await expect(run(ptx, { threads: 3, more })).rejects.toThrow(/out of range for shared array/);
  });

  test('a module with 32-bit addresses works too', async () => {
    const ptx = `.version 2.3 .target sm_20 .address_size 32
      .entry k(.param .u32 out, .param .u32 data) { .reg .u32 %r<4>;
        ld.param.u32 %r0, [out]; ld.param.u32 %r1, [data]; mul.lo.u32 %r2, %tid.x, 4;
        add.u32 %r0, %r0, %r2; add.u32 %r1, %r2, %r1; ld.global.u32 %r3, [%r1]; st.global.u32 [%r0], %r3; exit; }`;
    expect(await run(ptx)).toEqual(dataFor(64));
  });

  test('listPtx takes instructions that cannot be imported', () => {
    const { target, entries } = listPtx(ptxKernel('tex.1d.v4.s32.s32 {%r0, %r1, %r2, %r3}, [%d0, {%t}];'));
    expect([target, entries[0].params[1]]).toEqual([
      'sm_90',
      { name: 'data', type: 'u64', isArray: false, bytes: 8, align: 8 },
    ]);
  });
});

describe('at run time', () => {
  test('an access out of range names the buffer, the index and the line', async () => {
    await expect(run(ptxKernel('ld.global.u32 %y, [%data+400];'))).rejects.toThrow(
      /index 100 is out of range for buffer "data" of length 64.*sample\.ptx:\d+/s,
    );
  });

  test('an offset that is past 32 bits does not wrap into range', async () => {
    const ptx = ptxKernel('mov.b64 %d1, {0, %t}; shl.b64 %d1, %d1, 2; add.s64 %d1, %data, %d1; ld.u32 %y, [%d1];');
    await expect(run(ptx)).rejects.toThrow(/out of range/);
  });

  test('printf logs, and assert and trap fail the launch', async () => {
    const text = (name: string, value: string) => `.global .b8 ${name}[] = {${[...Buffer.from(`${value}\0`)]}};`;
    const lines = [];
    const on = await openDevice(cpu, { onLog: (line) => lines.push(line) });
    const ptx = ptxKernel(
      `.local .align 8 .b8 args[16]; st.local.u32 [args], %x; st.local.f64 [args+8], 0.25;
      cvta.global.u64 %d1, format; cvta.local.u64 %d2, args; call (%r0), vprintf, (%d1, %d2);`,
      `.extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a); ${text('format', '%hhu%% of %6.1f\n')}`,
    );
    await run(ptx, { on, threads: 1 });
    await on.close();
    expect(lines).toEqual([expect.stringContaining('156% of    0.2')]);
    const asserting = ptxKernel(
      'cvta.global.u64 %d1, why; setp.eq.u32 %p0, %t, 9; @%p0 call __assertfail, (%d1, %d1, 1, %d1, 1);',
      `.extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d, .param .b64 e); ${text('why', 'n > 0')}`,
    );
    await expect(run(asserting)).rejects.toThrow('n > 0');
    await expect(run(ptxKernel('setp.eq.u32 %p0, %t, 9; @%p0 trap;'))).rejects.toThrow('`trap`');
  });

  test('a variable that one kernel writes is not compiled into another', () => {
    const ptx = `${HEADER} .global .u32 count = 5;
      .entry reads(.param .u64 out) {
        .reg .b64 %d; .reg .b32 %r; ld.param.u64 %d, [out]; ld.global.u32 %r, [count]; st.global.u32 [%d], %r; ret;
      }
      .entry writes() { st.global.u32 [count], 6; ret; }`;
    for (const options of [{}, { kernels: ['reads'] }]) {
      expect(Object.keys(importPtx(ptx, options).reads.params)).toEqual(['out', 'count']);
    }
  });

  test('bad options are named', () => {
    expect(() => importPtx(ptxKernel(''), { check: false })).toThrow('`check` is not an option');
    expect(() => importPtx(ptxKernel(''), { kernels: 'k' })).toThrow('`kernels` must be a list');
  });

  test('addresses need no 64-bit arithmetic of their own', () => {
    const { ptx } = SAMPLES['vectors, bytes and a table'];
    expect(emitKernel(importPtx(ptx, { checked: false }).k, opencl, { groupSize: 64 })).not.toMatch(/\bu?long \w+ = /);
    expect(emitKernel(importPtx(ptx).k, cuda, { groupSize: 64 })).toContain('.v4.');
  });
});

describe('bad input', () => {
  const calling = (declaration: string) => ptxKernel('call f;', declaration);
  const doubling = Array.from({ length: 30 }, (_, i) => `.func f${i}() { call f${i + 1}; call f${i + 1}; }`).join('\n');
  const ladder = Array.from({ length: 300 }, (_, i) => i);

  test.each([
    [ptxKernel('wmma.load.a.sync %r0;'), '`wmma.load.a.sync` is not supported'],
    [ptxKernel('add.fancy.s32 %y, %x, 1;'), '`.fancy` has no equivalent'],
    [ptxKernel('add.s32 %y, %x, 1, 2;'), 'too many operands'],
    [ptxKernel('add.s32 %y, %x;'), 'too few operands'],
    [ptxKernel('add.s64 %d1, %x, 1;'), '`%x` is a `.b32` register'],
    [ptxKernel('mov.u32 %y, %clock;'), '`%clock` is neither'],
    [ptxKernel('mov.u32 %r9, 1;'), '`%r9` is not a declared register'],
    [ptxKernel('bra NOWHERE;'), '`NOWHERE` is not a label'],
    [ptxKernel('membar.gl;'), "groups see each other's work only"],
    [ptxKernel('bar.sync 1, 64;'), 'must span the whole group'],
    [ptxKernel('atom.global.add.f64 %d1, [%out], 1.0;'), 'atomics have 32 bits'],
    [ptxKernel('ld.u64 %d1, [%data]; ld.u32 %y, [%d1];'), 'a pointer that the host put in memory'],
    [ptxKernel('call %d0, (), prototype;'), 'a call through a pointer'],
    [calling('.extern .func f();'), '`f` is not defined'],
    [calling('.func f() { call f; }'), '`f` is recursive'],
    [
      calling(`.func f() { call f0; } ${doubling} .func f30() { ret; }`),
      'instructions once calls are inlined is past the limit',
    ],
    [ptxKernel('{'.repeat(1e5)), 'nesting is past the limit of 200'],
    [
      ptxKernel(
        `${ladder.map((i) => `@%p0 bra L${i};`).join('')} ${ladder.map((i) => `L${i}: add.s32 %y, %y, 1;`).join('')}`,
      ),
      'branches is past the limit of 200',
    ],
    [ptxKernel('mov.u32 %y, 1'), 'expected `;`'],
    [ptxKernel('/* open'), 'this comment never ends'],
    ['__global__ void k() {}', 'expected `.version`'],
  ])('%#: names the file, the line and the construct', (ptx, cause) => {
    const attempt = () => importPtx(ptx, { file: 'bad.ptx' });
    expect(attempt).toThrow(ImportError);
    expect(attempt).toThrow(cause);
    expect(attempt).toThrow(/at bad\.ptx:\d+:\d+/);
  });

  test('one kernel can be imported from beside another that cannot', () => {
    const ptx = `${ptxKernel('')} .entry other() { brkpt; }`;
    expect(() => importPtx(ptx)).toThrow('`brkpt`');
    expect(Object.keys(importPtx(ptx, { kernels: ['k'] }))).toEqual(['k']);
    expect(() => importPtx(ptx, { kernels: ['q'] })).toThrow(/no kernel named `q`.*k, other/s);
  });

  test('CRLF, a BOM, comments in any script and a closing NUL make no difference', async () => {
    const vary = (ptx: string) => `\uFEFF/* größe */ ${ptx.replaceAll('\n', ' // 核\r\n')}\0`;
    const { ptx } = Object.values(SAMPLES)[0];
    expect(await run(vary(ptx))).toEqual(await run(ptx));
    for (const text of [ptxKernel('brkpt;'), vary(ptxKernel('brkpt;'))])
      expect(() => importPtx(text)).toThrow('<ptx>:18:1');
  });
});
