import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { f32, f64, i8, i32, i64, struct, u32 } from '@lockstep-gpu/core';
import { compileCuda, cuda } from '@lockstep-gpu/cuda';
import { describe, expect, test } from 'vitest';
import { deviceOrSkip } from '../../test/native-device.ts';
import { nativeModule } from './module.ts';
import { constPointer, pointer, sharedLength } from './params.ts';
import { nativePtx } from './ptx.ts';

const device = await deviceOrSkip(cuda);
const hasNvrtc = await compileCuda('', 'compute_75').then(Boolean, () => false);
const hasPtxas = spawnSync('ptxas', ['--version']).status === 0;
const references = new URL('../../../../../shared/reference-kernels/', import.meta.url);
const one = { groups: 1, groupSize: 1 };

/** Stores `mark` plus its argument, so that a result tells which module ran. */
const marker = (target, mark) => `.version 7.0\n.target ${target}\n.address_size 64
.visible .entry mark(.param .u64 out, .param .u32 n) {
  .reg .b64 %rd<3>; .reg .b32 %r<3>;
  ld.param.u64 %rd1, [out]; cvta.to.global.u64 %rd2, %rd1; ld.param.u32 %r1, [n];
  add.s32 %r2, %r1, ${mark}; st.global.u32 [%rd2], %r2; ret;
}`;
const marks = (code, params = { out: pointer(i32), n: i32 }) =>
  nativeModule({ code, kernels: { mark: { params } } }).mark;

async function markOf(code, params = undefined, n = 0) {
  const out = device.alloc(i32, 1);
  device.launch(marks(code, params), { out, n }, one);
  return out
    .read()
    .then(([mark]) => mark)
    .finally(() => device.synchronize().catch(() => {}));
}

function assemble(ptx, architecture) {
  const folder = mkdtempSync(join(tmpdir(), 'lockstep-'));
  writeFileSync(join(folder, 'k.ptx'), ptx);
  spawnSync('ptxas', [`-arch=${architecture}`, 'k.ptx', '-o', 'k.cubin'], { cwd: folder });
  const image = `--image3=kind=elf,sm=${architecture.slice(3)},file=k.cubin`;
  spawnSync('fatbinary', ['--create=k.fatbin', '-64', image], { cwd: folder });
  const [cubin, fatbin] = ['k.cubin', 'k.fatbin'].map((name) => readFileSync(join(folder, name)));
  rmSync(folder, { recursive: true });
  return { cubin, fatbin };
}

test('a signature that is not the PTX one is refused', () => {
  const load = (params) => () => marks({ sm_50: marker('sm_50', 0) }, params).native.cuda();
  expect(load({ out: pointer(i32) })).toThrow('it takes 2 parameters, and `params` has 1');
  expect(load({ out: pointer(i32), n: f32 })).toThrow('its parameter 1 is .u32, and `n` is f32');
  expect(load({ out: pointer(i32), n: pointer() })).toThrow('`n` is a 64-bit pointer');
  expect(load({ out: pointer(i32), n: u32, tile: sharedLength(4) })).not.toThrow();
});

test('code of the wrong form is refused', () => {
  expect(() => marks({ sm90: '' })).toThrow('`sm90` is not a target');
  expect(() => marks({ sm_90: new Uint8Array(99) })).toThrow('neither a cubin nor a fatbin');
  expect(() => marks({ opencl: new Uint8Array(9) })).toThrow('must be a string');
});

test.skipIf(!hasPtxas)('a truncated binary is refused', () => {
  for (const bytes of Object.values(assemble(marker('sm_50', 0), 'sm_90'))) {
    expect(() => marks({ sm_90: bytes })).not.toThrow();
    expect(() => marks({ sm_90: bytes.subarray(0, -8) })).toThrow('cut short');
  }
});

describe.skipIf(!device)('on the CUDA driver', () => {
  test('the newest PTX that loads is chosen', async () => {
    const code = { sm_30: marker('sm_30', 30), sm_50: marker('sm_50', 50), sm_999: marker('sm_999', 999) };
    expect(await markOf(code, undefined, -1)).toBe(49);
    expect(await markOf({ ...code, sm_50: marker('sm_50', '%nowhere') })).toBe(30);
  });

  test('if none loads, the error has each attempt and its log', async () => {
    const code = { sm_50: marker('sm_50', '%nowhere'), sm_999: marker('sm_999', 0) };
    await expect(markOf(code)).rejects.toThrow(/- sm_50: .*nowhere.*- sm_999: /s);
  });

  test.skipIf(!hasPtxas)('cubins and fatbins come before PTX, and are checked too', async () => {
    const { architecture } = device.info;
    const { cubin, fatbin } = assemble(marker('sm_50', 7), architecture);
    const compute_50 = marker('sm_50', 50);
    expect(await markOf({ compute_50, [architecture]: cubin })).toBe(7);
    expect(await markOf({ compute_50, fatbin })).toBe(7);
    const foreign = architecture === 'sm_75' ? 'sm_80' : 'sm_75';
    expect(await markOf({ compute_50, [foreign]: assemble(marker('sm_50', 7), foreign).cubin })).toBe(50);
    await expect(markOf({ fatbin }, { out: pointer(i32), n: f64 })).rejects.toThrow(/takes \(8, 4\) bytes|12\.4/);
  });

  test('launches on views are replayed as a graph, with variables', async () => {
    const mark = marks({ sm_50: marker('sm_50', 100) });
    const all = device.alloc(i32, 6);
    const recording = device.record({ n: i32 }, ({ n }) => {
      for (let i = 0; i < 6; i++) device.launch(mark, { out: all.view(i), n: i % 2 ? n : i }, one);
    });
    recording.replay({ n: 1 });
    recording.replay({ n: -9 }, { stream: device.createStream() });
    expect([...(await all.read())]).toEqual([100, 91, 102, 91, 104, 91]);
    expect(JSON.stringify(await device.profile(() => recording.replay({ n: 0 })))).toContain('mark');
  });

  describe.skipIf(!hasNvrtc)('CUDA C++', () => {
    const { keep, scale, reverse } = nativeModule({
      code: {
        cuda: `struct Options { char tag; double weight; };
          __device__ float kept;
          extern "C" __global__ void keep(Options o, long long l, char c) { kept = o.tag * o.weight + (l >> 40) + c; }
          template <class T> __global__ void scale(T* y, const T* mask) { y[0] = kept * (mask ? mask[0] : 1); }
          __global__ void reverse(int* data, int n) {
            extern __shared__ int tile[];
            for (int i = threadIdx.x; i < n; i += blockDim.x) tile[i] = data[i];
            __syncthreads();
            for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = tile[n - 1 - i];
          }`,
      },
      kernels: {
        keep: { params: { o: struct({ tag: i8, weight: f64 }), l: i64, c: i8 } },
        scale: { entry: 'scale<float>', params: { y: pointer(f32), mask: constPointer(f32) } },
        reverse: { entry: '_Z7reversePii', params: { data: pointer(i32), n: i32, tile: sharedLength(4) } },
      },
    });

    test('kernels share their globals, and take structs and null', async () => {
      const y = device.alloc(f32, 2);
      device.launch(keep, { o: { tag: -3, weight: 0.5 }, l: 10n << 40n, c: -1 }, one);
      device.launch(scale, { y, mask: null }, one);
      device.launch(scale, { y: y.view(1), mask: y }, one);
      expect([...(await y.read())]).toEqual([7.5, 56.25]);
    });

    test('dynamic shared memory may be all that there is', async () => {
      const n = device.info.limits.maxSharedBytes / 4;
      const values = Int32Array.from({ length: n }, (_, i) => i);
      const data = device.upload(values);
      device.launch(reverse, { data, n, tile: n }, { groups: 1, groupSize: 256 });
      expect(await data.read()).toEqual(values.reverse());
    });

    test("an error has the compiler's log", async () => {
      await expect(markOf({ cuda: '__global__ void mark(int*, int) { nowhere; }' })).rejects.toThrow(
        /- cuda: .*nowhere/s,
      );
    });
  });

  describe.skipIf(!existsSync(references))('the reference kernels', () => {
    const sample = (Type, length) => Type.from({ length }, (_, i) => Math.sin(i + length) * 100);
    function launch(file, values, config) {
      const [kernel] = Object.values(nativePtx(readFileSync(new URL(file, references), 'utf8')));
      device.launch(kernel, Object.fromEntries(Object.keys(kernel.params).map((name, i) => [name, values[i]])), config);
    }

    test.each([20, 30, 35, 50, 52, 53])('mul for sm_%i', async (sm) => {
      const [a, b, dst] = [sample(Float32Array, 1000), sample(Float32Array, 1001), device.alloc(f32, 1000)];
      launch(`mul_sm${sm}.ptx`, [dst, device.upload(a), device.upload(b), 1000], { groups: [4, 2], groupSize: 128 });
      expect(await dst.read()).toEqual(a.map((x, i) => x * b[i]));
    });

    test('crop', async () => {
      const [src, dst] = [sample(Float32Array, 9 * 8 * 7), device.alloc(f32, 5 * 4 * 3)];
      launch('crop_sm50.ptx', [dst, 5, 4, 3, device.upload(src), 9, 8, 7, 3, 2, 1], {
        groups: [2, 2, 2],
        groupSize: [4, 2, 2],
      });
      const at = (i) => (i % 5) + 3 + 9 * ((Math.floor(i / 5) % 4) + 2 + 8 * (Math.floor(i / 20) + 1));
      expect(await dst.read()).toEqual(Float32Array.from({ length: 60 }, (_, i) => src[at(i)]));
    });

    test('matrixMulTrans, bit for bit', async () => {
      const [m, n, k] = [37, 29, 53];
      const [a, b, c] = [sample(Float64Array, m * k), sample(Float64Array, n * k), device.alloc(f64, m * n)];
      const values = [c, device.upload(a), device.upload(b), k, 16, 8, n, m * n];
      launch('matrixMulTrans_sm30.ptx', values, { groups: [2, 5], groupSize: [16, 8] });
      const expected = new Float64Array(m * n);
      for (let i = 0; i < m * n; i++) {
        for (let j = 0; j < k; j++) expected[i] += a[Math.floor(i / n) * k + j] * b[(i % n) * k + j];
      }
      expect(await c.read()).toEqual(expected);
    });
  });
});
