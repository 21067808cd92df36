import { describe, expect, test } from 'vitest';
import { capture, translateKernel } from '../frontend/index.ts';
import { Builder } from '../ir/builder.ts';
import { constant } from '../ir/scalars.ts';
import { validate } from '../ir/validate.ts';
import { isAccess, visit } from '../ir/walk.ts';
import { f32, i32 } from '../language/data-types.ts';
import { inout, input } from '../language/params.ts';
import { addBoundsChecks } from '../lower/bounds.ts';
import { analyzeAlignment, analyzeRanges, eliminateDeadCode, foldAddresses, inlineCalls, optimize } from './index.ts';

const params = { out: inout(i32), a: input(i32), floats: inout(f32), n: i32, x: f32 };
const shape = { groupSize: [64, 1, 1], subgroupSize: 32, occupancy: 0, absent: [] };
const translate = (body) => translateKernel({ name: 'test', params, body: capture({ body }), checked: false }, shape);
const int = (n) => constant('i32', n);

function valid(kernel) {
  validate(kernel);
  return kernel;
}
const optimized = (body) => valid(optimize(translate(body)));

/** The statements of a kind, or the operations of a name. */
function find({ body }, name) {
  const found = [];
  visit(body, (s) => (s.kind === name || s.op === name) && found.push(s));
  return found;
}
const count = (within, name) => find(within, name).length;
const stored = (kernel) => find(kernel, 'store').map((s) => s.values[0]);

/** A kernel written in the IR. `write` stores a value at a place of its own. */
function built(build) {
  const empty = translate(() => {});
  const b = new Builder(empty.nextId);
  let offset = 0;
  const write = (value) => {
    offset += 8;
    b.store({ memory: empty.memories[0].id, index: int(0), stride: 8, offset }, value.type, [value]);
  };
  const more = build(b, write, empty);
  return valid({ ...empty, ...more, body: b.body, nextId: b.nextId });
}

describe('dead code', () => {
  test('drops dead cycles, unread local memory and empty branches, but no loop, barrier or buffer', () => {
    const kernel = translate(({ a, n }, gpu) => {
      const scratch = gpu.local(gpu.i32, 4);
      let [p, q] = [n, a[0]];
      for (let i = 0; i < n; i++) {
        [p, q] = [q, p + 1];
        if (p > 3) scratch[i & 3] = p;
      }
      gpu.barrier();
    });
    const live = valid(eliminateDeadCode(kernel));
    const counts = ['load', 'store', 'declare', 'if', 'loop', 'barrier'].map((kind) => count(live, kind));
    expect(counts).toEqual([0, 0, 1, 1, 1, 1]);
    expect(live.memories.map(({ name }) => name)).toEqual(['out', 'a', 'floats']);
  });
});

describe('calls', () => {
  const calling = (steps, calls) =>
    built((b, write) => {
      const param = b.register('i32');
      const body = b.collect(() => {
        let value = param;
        for (let i = 0; i < steps; i++) value = b.op('mul', value, value);
        b.emit({ kind: 'return', values: [value] });
      });
      for (const word of calls) {
        const results = [b.register('i32')];
        b.emit({ kind: 'call', callee: 'power', args: [b.argument(word, 'i32')], results });
        write(results[0]);
      }
      return { functions: [{ name: 'power', params: [param], results: ['i32'], body }] };
    });

  test('small functions are inlined; large ones stay, and equal calls are shared', () => {
    expect(optimize(calling(2, [8, 9])).functions).toEqual([]);
    expect(count(optimize(calling(50, [8, 9, 8])), 'call')).toBe(2);
  });

  test('inlineCalls copies the functions that it is asked to', () => {
    expect(count(valid(inlineCalls(calling(50, [8, 9]))), 'mul')).toBe(100);
    expect(
      count(
        inlineCalls(calling(50, [8, 9]), () => false),
        'call',
      ),
    ).toBe(2);
  });
});

describe('simplification', () => {
  test('division by a power of two becomes a shift only where the sign is known', () => {
    const kernel = optimized(({ out, n }, gpu) => {
      out[0] = Math.floor(gpu.globalId.x / 8) + (gpu.globalId.x % 8);
      out[1] = n % 8;
    });
    expect(['div', 'rem', 'shr', 'and', 'select'].map((op) => count(kernel, op))).toEqual([0, 1, 1, 1, 0]);
  });

  test('floats keep the operations that a zero, an infinity or rounding could show', () => {
    const kernel = optimized(({ floats, x }) => {
      floats[0] = x * 1;
      floats[1] = x / 4;
      floats[2] = x + 0;
      floats[3] = x * 0;
      floats[4] = x / 3;
    });
    expect(['mul', 'add', 'div'].map((op) => count(kernel, op))).toEqual([2, 1, 1]);
  });

  test.each(['f64', 'i64', 'u64'])('an %s split into words and joined again is itself, and the reverse', (type) => {
    const kernel = built((b, write, { memories }) => {
      const [value] = b.load({ memory: memories[1].id, index: int(0), stride: 8, offset: 0 }, type);
      write(b.fromWords(b.toWords(value), type));
      b.toWords(b.fromWords([b.argument(8, 'u32'), b.argument(9, 'u32')], type)).forEach(write);
    });
    expect(count(optimize(kernel), 'op')).toBe(0);
  });

  test('loads are shared until their memory may have changed', () => {
    const kernel = translate(({ out, a, n }) => {
      out[n] = a[0] + a[0];
      out[1] = a[0] + out[n];
    });
    expect(count(optimize(kernel), 'load')).toBe(1);
    const aliased = { ...kernel, memories: kernel.memories.map((memory) => ({ ...memory, aliasGroup: 0 })) };
    expect(count(optimize(aliased), 'load')).toBe(2);
  });

  test('conditions that hold already are not tested again', () => {
    const kernel = optimized(({ out, a, n }) => {
      const i = a[0];
      if (i < 0 || i >= n) return;
      out[0] = i >= 0 && n > i ? 1 : 2;
      out[1] = i + 1 <= n ? 3 : 4;
    });
    expect(stored(kernel)).toEqual([int(1), int(3)]);
  });

  test('a repeated check goes, but a check never lifts a guard', () => {
    const kernel = optimize(
      addBoundsChecks(
        translate(({ out, n }) => {
          out[n] += 1;
        }),
      ),
    );
    expect(count(kernel, 'check')).toBe(1);
    expect(find(kernel, 'store')[0].guard).toBeDefined();
  });
});

describe('bounds checks', () => {
  const checksIn = (body) => count(optimize(addBoundsChecks(translate(body))), 'check');

  test('go when loops, conditions, masks or the group size prove them', () => {
    const checks = checksIn(({ out, a, n }, gpu) => {
      const tile = gpu.shared(gpu.i32, 64);
      let sum = 0;
      for (let i = 0; i < a.length; i++) sum += a[i] * a[a.length - 1 - i];
      for (let i = a.length - 1; i > 0; i--) sum += a[i] - a[i - 1];
      for (let i = 0; i < a.length - 1; i++) sum += a[i + 1];
      for (let i = 0; i < Math.min(n, a.length); i++) sum += a[i];
      tile[gpu.localId.x] = sum;
      for (let step = 32; step > 0; step >>= 1) if (gpu.localId.x < step) sum += tile[gpu.localId.x + step];
      if (gpu.globalId.x < out.length) out[gpu.globalId.x] = tile[sum & 63];
    });
    expect(checks).toBe(0);
  });

  test('stay when the index may be one too far, negative or wrapped', () => {
    const checks = checksIn(({ out, n }) => {
      for (let i = 0; i <= out.length; i++) out[i] = 1;
      if (n < out.length) out[n] = 2;
      for (let i = 0; i < out.length; i += 1000) out[i] = 3;
    });
    expect(checks).toBe(3);
  });
});

describe('branches', () => {
  test('short ones become selects and guarded accesses', () => {
    const kernel = optimized(({ out, a, n }, gpu) => {
      const i = gpu.globalId.x;
      const clamp = (v) => {
        if (v > 9) return 9;
        return v;
      };
      if (i < n && i > 2) out[i] = a[i];
      out[0] = clamp(i > 0 ? a[i - 1] : 0);
    });
    expect(['if', 'block', 'declare', 'select'].map((kind) => count(kernel, kind))).toEqual([0, 0, 0, 0]);
    expect(find(kernel, 'load').map((load) => !!load.guard)).toEqual([true, true]);
  });

  test('a division stays under its condition, in or out of a loop', () => {
    const kernel = optimized(({ out, n }) => {
      for (let i = 0; i < out.length; i++) out[i] = n !== 0 ? 100 % n : i;
    });
    const [loop] = find(kernel, 'loop');
    expect(find(loop, 'if').map(({ consequent }) => count({ body: consequent }, 'rem'))).toEqual([0, 1]);
  });
});

describe('loops', () => {
  test('unrolling turns local arrays into registers, triangular nests included', () => {
    const kernel = optimized(({ out, a }, gpu) => {
      const row = gpu.local(gpu.i32, 40);
      for (let i = 0; i < 40; i++) row[i] = a[i];
      for (let i = 0; i < 40; i++) for (let j = 0; j < i; j++) row[i] ^= row[j] + 1;
      out[0] = row[39];
    });
    expect(['loop', 'get', 'load', 'store'].map((kind) => count(kernel, kind))).toEqual([0, 0, 40, 1]);
  });

  test('a long loop stays, as does an array with a run-time index', () => {
    const kernel = optimized(({ out, a, n }, gpu) => {
      const row = gpu.local(gpu.i32, 100);
      for (let i = 0; i < 100; i++) row[i] = a[i];
      out[0] = row[n];
    });
    expect(count(kernel, 'loop')).toBe(1);
    expect(kernel.memories.at(-1).space).toBe('local');
  });

  test('a tiled product has only loads at fixed offsets and fma in its loop', () => {
    const kernel = optimized(({ floats, n }, gpu) => {
      const tile = gpu.shared(gpu.f32, 512);
      const sums = gpu.local(gpu.f32, 4);
      const [row, column] = [gpu.localId.x >> 3, gpu.localId.x & 7];
      for (let i = 0; i < 4; i++) sums[i] = 0;
      for (let pass = 0; pass < n; pass++) {
        for (const k of gpu.unroll(8)) {
          for (let i = 0; i < 4; i++)
            sums[i] = gpu.fma(tile[(row * 4 + i) * 8 + k], tile[256 + k * 8 + column], sums[i]);
        }
      }
      for (let i = 0; i < 4; i++) floats[i] = sums[i];
    });
    const [loop] = find(valid(foldAddresses(kernel)), 'loop');
    expect(find(loop, 'op').flatMap(({ op }) => (op === 'fma' ? [] : [op]))).toEqual(['le', 'add']);
    expect(new Set(find(loop, 'load').map(({ address }) => address.index.id)).size).toBe(2);
  });

  test('the invariant part of an index leaves the loop', () => {
    const kernel = optimized(({ out, n }, gpu) => {
      for (let k = 0; k < n; k++) out[(k + gpu.localId.x) * n + gpu.groupId.x + 3] = k;
    });
    const [loop] = find(foldAddresses(kernel), 'loop');
    expect(find(loop, 'op').map(({ op }) => op)).toEqual(['le', 'mul', 'add', 'add']);
    expect(find(loop, 'store')[0].address.offset).toBe(12);
  });

  test('an invariant division or shift leaves the loop, unless the division is conditional', () => {
    const kernel = optimized(({ out, n }, gpu) => {
      for (let k = 0; k < n; k++) {
        out[k] = (gpu.localId.x % n) ^ (5 << n) ^ k;
        if (k === 77) out[0] = Math.trunc(1000 / n);
      }
    });
    const [loop] = find(kernel, 'loop');
    expect(['rem', 'shl', 'div'].map((op) => count(loop, op))).toEqual([0, 0, 1]);
  });
});

test('addresses absorb a term or a factor only if wrapping could not have brought the index into range', () => {
  const kernel = optimized(({ out, a, n }, gpu) => {
    out[gpu.localId.x * 4 - 8] = a[n + 5] + a[n - 5] + a[n * 4];
  });
  const addresses = [];
  visit(foldAddresses(kernel).body, (s) => isAccess(s) && addresses.push([s.address.stride, s.address.offset]));
  expect(addresses).toEqual([
    [4, 20],
    [4, 0],
    [4, 0],
    [16, -32],
  ]);
});

test('a barrier orders buffers only where a write and another access lie on either side', () => {
  const kernel = optimized(({ out, a, floats, n }, gpu) => {
    const i = gpu.localId.x;
    const first = a[i];
    gpu.barrier();
    out[i] = first;
    gpu.barrier();
    const second = out[63 - i];
    gpu.barrier();
    for (let k = 0; k < n; k++) {
      gpu.barrier();
      floats[(i + k) & 63] += second;
    }
    gpu.barrier();
  });
  expect(find(kernel, 'barrier').map(({ scope }) => scope)).toEqual(['shared', 'all', 'shared', 'all', 'shared']);
});

test('alignment and ranges follow variables round loops', () => {
  const kernel = optimized(({ out, n }, gpu) => {
    let drifting = 16;
    for (let k = gpu.localId.x * 8; k < 4000; k += 24) {
      out[0] = k;
      out[1] = Math.min(k * 2, n << 5);
      out[2] = drifting;
      drifting += 2;
    }
  });
  expect(stored(kernel).map(analyzeAlignment(kernel))).toEqual([8, 16, 2]);
  const [counter] = stored(kernel).map(analyzeRanges(kernel));
  expect(counter[0]).toBe(0);
});

test('a chain of 50,000 dependent statements does not overflow the stack', () => {
  const kernel = built((b, write, { memories }) => {
    const n = b.argument(8, 'i32');
    let value = b.builtin('localId', 0);
    for (let i = 0; i < 25_000; i++) value = b.op('add', b.op('mul', value, int(3)), n);
    write(b.load({ memory: memories[1].id, index: value, stride: 4, offset: 0 }, 'i32')[0]);
  });
  expect(count(foldAddresses(optimize(kernel)), 'mul')).toBe(25_000);
}, 60_000);
