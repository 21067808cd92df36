/** Damages OpenCL C at random. For a long run: `node --import tsx opencl-mutations.ts COUNT [SEED] [FILE…]`. */
import { readFileSync } from 'node:fs';
import { validate } from '@lockstep-gpu/compiler';
import { ImportError, importOpenCL } from '../src/index.ts';

const SAMPLES = [
  `#define AT(a, i) a[(i) * N + 1]
#if defined(N) && N > 2
#error
#else
#define N 4
#endif
kernel void k(global float* a, local float* t, const int n) {
  size_t i = get_local_id(0);
  if (i >= n) return;
  for (int s = N / 2; s > 0; s >>= 1) { t[i] += AT(a, s) * 0.5f; barrier(CLK_LOCAL_MEM_FENCE); }
  do { a++; } while (*a < 1e3 && !isnan(a[1]));
}`,
  `typedef struct S { char c; float4 v; int list[2]; union { uint u; half h; }; global int* p; } S;
enum E { A, B = 3 };
constant S table[] = { { 'a', { 1, 2 }, .list[1] = B }, [1].c = sizeof(S) };
S pick(constant S* from, int i) { if (i) return from[i]; return *from; }
kernel void k(global S* out, S s, uchar2 u) { S t = pick(table, u.x); t.v.xy = s.v.hi; out->list[t.u] = *t.p; out[1] = t; }`,
  `int f(int* p, long n) { switch (n) { case 1: *p = 2; default: break; case 3: return n ? 1 : -*p; } return (char)n % 3; }
__attribute__((reqd_work_group_size(4, 1, 1))) kernel void k(volatile global uint* c, global double2* d) {
  int a[2][2] = { 0 }, (*r)[2] = a; bool b = f(&a[1][c[0]], (ulong)c);
  int4 v = select((int4)(b), convert_int4_sat(vload4(1, (global float*)d)), as_int4(*d) > 0);
  atomic_add(c + 1, clamp(v.s1, 0, r[1][0]) ^ ~b); d[0] = fmax(d[1], dot(*d, *d)); printf("%d\\n", v.x);
}`,
];

const PIECES = `0 -1 2147483648 1e999 "s" 'c' void struct typedef local constant const static float8 bool sizeof return
  break case goto # ## #define #include #if #endif /* \\ ... ( ) [ ] { } * & ? : , ; . -> = ++ << é \0 __proto__ constructor
  barrier(1); sqrt shuffle vstore_half upsample frexp (void) (half) (int*) [0] .lo`.split(/\s+/);

/** Gives the inputs that ended in anything but kernels with valid IR or an `ImportError`, and how many imported. */
export function mutate(count, seed, samples = SAMPLES) {
  const below = (n) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * n);
  };
  const pick = (items) => items[below(items.length)];
  const split = samples.map((text) => text.match(/\s*(?:\w+|\S)/g));
  const faults = [];
  let imported = 0;
  for (let i = 0; i < count; i++) {
    const tokens = [...pick(split)];
    for (let edits = 1 + below(2); edits > 0; edits--) {
      const at = below(tokens.length);
      const isWord = (token) => /\w/.test(token);
      const alike = tokens.filter((token) => isWord(token) === isWord(tokens[at]));
      const from = below(tokens.length);
      const edit = pick([
        [1],
        [1, pick(alike)],
        [1, pick(alike)],
        [below(2), ` ${pick(PIECES)} `],
        [below(6), ...tokens.slice(from, from + below(8))],
      ]);
      tokens.splice(at, ...edit);
    }
    const source = tokens.join('');
    try {
      for (const kernel of Object.values(importOpenCL(source))) {
        validate(kernel.translate({ groupSize: [4, 1, 1], subgroupSize: 4, occupancy: 0, box: {}, absent: [] }));
      }
      imported++;
    } catch (error) {
      if (!(error instanceof ImportError)) faults.push({ source, error });
    }
  }
  return { faults, imported };
}

if (process.argv[1] === import.meta.filename) {
  const [count, seed = 1, ...files] = process.argv.slice(2);
  const samples = [...SAMPLES, ...files.map((file) => readFileSync(file, 'utf8'))];
  const { faults, imported } = mutate(Number(count), Number(seed), samples);
  for (const { source, error } of new Map(faults.map((fault) => [fault.error.stack, fault])).values())
    console.log(source, error);
  console.log(`${count} inputs: ${imported} imported, ${faults.length} faults`);
  process.exitCode = faults.length > 0 ? 1 : 0;
}
