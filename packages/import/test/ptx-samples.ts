/** Small PTX modules, each with one entry `k(out, data)` on buffers of i32. */

export const HEADER = '.version 8.0\n.target sm_90\n.address_size 64\n';

/** `body` finds its thread in `%t`, `data[%t]` in `%x` and the address of `out[%t]` in `%slot`, and leaves `%y`. */
export const ptxKernel = (body: string, declarations = '') => `${HEADER}${declarations}
.visible .entry k(.param .u64 out, .param .u64 data)
{
  .reg .b32 %t, %x, %y, %r<9>;
  .reg .b64 %out, %data, %slot, %d<9>;
  .reg .pred %p<4>;
  ld.param.u64 %out, [out];
  ld.param.u64 %data, [data];
  mov.u32 %t, %tid.x;
  mul.wide.u32 %d0, %t, 4;
  add.s64 %slot, %out, %d0;
  add.s64 %d0, %data, %d0;
  ld.u32 %x, [%d0];
  mov.u32 %y, 0;
${body}
  st.u32 [%slot], %y;
  ret;
}`;

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const warpOf = (data: number[], t: number) => data.slice(t & -32, (t & -32) + 32);

export const SAMPLES: Record<string, { ptx: string; expected(t: number, data: number[]): number }> = {
  'shared memory through 32-bit addresses, with a swizzle': {
    ptx: ptxKernel(`
      .shared .align 4 .b8 tile[512];
      mov.u32 %r0, tile; shl.b32 %r1, %t, 2; add.s32 %r2, %r0, %r1;
      st.shared.u32 [%r2], %x;
      bar.sync 0;
      xor.b32 %r3, %r2, 12; ld.shared.u32 %y, [%r3];`),
    expected: (t, data) => data[t ^ 3],
  },
  'a generic pointer to shared, local or global memory': {
    ptx: ptxKernel(`
      .shared .u32 common[128]; .local .u32 own;
      cvta.shared.u64 %d1, common; mad.wide.u32 %d1, %t, 4, %d1;
      mov.u64 %d2, own; cvta.local.u64 %d2, %d2;
      rem.u32 %r0, %t, 3; setp.eq.u32 %p0, %r0, 0; setp.eq.u32 %p1, %r0, 1;
      mov.u64 %d3, %slot; @%p0 mov.u64 %d3, %d1; selp.b64 %d4, %d2, %d3, %p1;
      st.u32 [%d4], %x; ld.u32 %y, [%d4];
      isspacep.shared %p2, %d4; @%p2 neg.s32 %y, %y;`),
    expected: (t, data) => (t % 3 ? data[t] : -data[t] | 0),
  },
  'a pointer kept on the stack': {
    ptx: ptxKernel(`
      .local .align 8 .b8 depot[16];
      mov.u64 %d1, depot; cvta.local.u64 %d1, %d1;
      st.u64 [%d1+8], %data; ld.u64 %d2, [%d1+8]; ld.u32 %y, [%d2+12];`),
    expected: (_, data) => data[3],
  },
  'a loop that walks a pointer to an end': {
    ptx: ptxKernel(`
      mov.u64 %d1, %data;
      AGAIN: ld.global.u32 %r0, [%d1]; add.s32 %y, %y, %r0; add.s64 %d1, %d1, 4;
      setp.le.u64 %p0, %d1, %d0; @%p0 bra AGAIN;
      sub.s64 %d2, %d1, %data; cvt.u32.u64 %r1, %d2; add.s32 %y, %y, %r1;`),
    expected: (t, data) => sum(data.slice(0, t + 1)) + 4 * (t + 1),
  },
  'vectors, bytes and a table': {
    ptx: ptxKernel(
      `
      and.b32 %r0, %t, -4; mad.wide.u32 %d1, %r0, 4, %data;
      ld.global.nc.v4.u32 {%r1, _, %r2, %r3}, [%d1];
      mov.u64 %d2, table; and.b32 %r4, %t, 3; cvt.u64.u32 %d3, %r4; add.s64 %d2, %d2, %d3;
      ld.const.s8 %r5, [%d2]; mad.lo.s32 %y, %r5, %r3, %r1;`,
      '.const .align 1 .b8 table[4] = {2, 255, 0x10};',
    ),
    expected: (t, data) => [2, -1, 16, 0][t & 3] * data[t | 3] + data[t & -4],
  },
  'calls, with a struct, a pointer and an early return': {
    ptx: ptxKernel(
      `{
        .param .align 8 .b8 pair[16]; .param .b32 got;
        st.param.b64 [pair], %data; st.param.b32 [pair+8], %t;
        call.uni (got), next, (pair);
        ld.param.b32 %r0, [got];
      }
      setp.gt.u32 %p0, %t, 9; @%p0 call (%r0), twice, (%r0); mov.b32 %y, %r0;`,
      `.func (.reg .b32 result) twice(.reg .b32 n) { add.s32 result, n, n; }
      .func (.param .b32 result) next(.param .align 8 .b8 pair[16]) {
        .reg .b32 i; .reg .b64 p; .reg .pred isFirst;
        ld.param.u32 i, [pair+8]; st.param.b32 [result], 7; setp.eq.u32 isFirst, i, 0; @isFirst ret;
        ld.param.u64 p, [pair]; mad.wide.u32 p, i, 4, p; ld.u32 i, [p+-4]; st.param.b32 [result], i; ret;
      }`,
    ),
    expected: (t, data) => (t ? data[t - 1] : 7) * (t > 9 ? 2 : 1),
  },
  'a jump table, and labels that repeat in nested scopes': {
    ptx: ptxKernel(`
      CASES: .branchtargets A, B, A, C;
      and.b32 %r0, %t, 3; brx.idx %r0, CASES;
      A: add.s32 %y, %y, 1; B: add.s32 %y, %y, 10; C:
      { bra SKIP; mov.u32 %y, 0; SKIP: } { bra SKIP; trap; SKIP: }`),
    expected: (t) => [11, 10, 11, 0][t & 3],
  },
  'barriers in a loop after some threads have left': {
    ptx: ptxKernel(`
      .shared .u32 total;
      setp.ge.u32 %p0, %t, 5; @%p0 exit;
      setp.eq.u32 %p1, %t, 0; @%p1 st.shared.u32 [total], 0; mov.u32 %r0, 0;
      AGAIN: bar.sync 0; red.shared.add.u32 [total], %x; bar.sync 0; ld.shared.u32 %y, [total];
      add.s32 %r0, %r0, 1; setp.lt.u32 %p2, %r0, 3; @%p2 bra AGAIN;`),
    expected: (t, data) => (t < 5 ? 3 * sum(data.slice(0, 5)) : 0),
  },
  'a warp that moves in step through volatile memory': {
    ptx: ptxKernel(`
      .shared .u32 partial[128];
      mov.u32 %r0, partial; mad.lo.u32 %r0, %t, 4, %r0; st.shared.u32 [%r0], %x; bar.sync 0;
      setp.ge.u32 %p0, %t, 4; @%p0 bra DONE;
      ${[16, 8, 4].map((step) => `ld.volatile.shared.u32 %r1, [%r0+${step}]; add.s32 %x, %x, %r1; st.volatile.shared.u32 [%r0], %x;`).join('\n')}
      DONE: bar.sync 0; ld.shared.u32 %y, [partial];`),
    expected: (_, data) => sum(data.slice(0, 8)),
  },
  'shuffles within segments, under a branch': {
    ptx: ptxKernel(`
      setp.ge.u32 %p0, %t, 32; @%p0 bra DONE;
      shfl.sync.up.b32 %r0|%p1, %x, 3, 0x1800, -1; @%p1 add.s32 %y, %y, %r0;
      shfl.bfly.b32 %r1, %x, 17, 31; sub.s32 %y, %y, %r1;
      DONE:`),
    expected: (t, data) => (t < 32 ? (t % 8 >= 3 ? data[t - 3] : 0) - data[t ^ 17] : 0),
  },
  'votes, matches and reductions': {
    ptx: ptxKernel(`
      and.b32 %r0, %x, 1; setp.ne.u32 %p0, %r0, 0;
      vote.sync.ballot.b32 %r1, %p0, -1; and.b32 %r1, %r1, %lanemask_lt; popc.b32 %y, %r1;
      match.any.sync.b32 %r2, %r0, -1; popc.b32 %r2, %r2; mad.lo.s32 %y, %r2, 100, %y;
      redux.sync.max.s32 %r3, %x, -1; mad.lo.s32 %y, %r3, 10000, %y;
      bar.red.popc.u32 %r4, 0, !%p0; add.s32 %y, %y, %r4;`),
    expected(t, data) {
      const warp = warpOf(data, t);
      const oddBefore = sum(warp.slice(0, t % 32).map((x) => x & 1));
      const peers = warp.filter((x) => (x & 1) === (data[t] & 1)).length;
      return oddBefore + 100 * peers + 10000 * Math.max(...warp) + data.filter((x) => x % 2 === 0).length;
    },
  },
  'atomics that wrap, and a 64-bit total': {
    ptx: ptxKernel(`
      .shared .align 8 .u32 cells[4];
      setp.eq.u32 %p0, %t, 0; @%p0 st.shared.v4.u32 [cells], {0, 0, 0, 0}; bar.sync 0;
      red.shared.add.u64 [cells], 0xC0000000; atom.shared.inc.u32 %r0, [cells+8], 6; atom.shared.dec.u32 _, [cells+12], 4;
      bar.sync 0; ld.shared.v4.u32 {_, %r1, %r2, %r3}, [cells];
      mad.lo.u32 %y, %r1, 10, %r2; mad.lo.u32 %y, %y, 10, %r3;`),
    expected: (_, { length }) => 100 * Math.floor(length * 0.75) + 10 * (length % 7) + ((5 - (length % 5)) % 5),
  },
};
