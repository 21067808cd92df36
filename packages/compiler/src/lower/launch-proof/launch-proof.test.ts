import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { capture, translateKernel } from '../../frontend/index.ts';
import { foldOp, operandType } from '../../ir/ops.ts';
import { sizeOf } from '../../ir/scalars.ts';
import { isAccess, visit } from '../../ir/walk.ts';
import { i32, u32 } from '../../language/data-types.ts';
import { input, output } from '../../language/params.ts';
import { optimize } from '../../optimize/index.ts';
import { genericSpecialization, lower } from '../index.ts';
import { launchProofOf } from './index.ts';

const params = { out: output(i32), a: input(i32), n: i32, m: i32, u: u32 };
const FEATURES = { f64: true, i64: true, narrowStorage: true, subgroupSize: 0, calls: true, nativeOps: [] };

function translate(text, groupSize = [4, 2, 1], checked = true) {
  const source = `const { x, y } = gpu.globalId; const t = gpu.localId.x, g = gpu.groupId.x; ${text}`;
  const body = capture({ body: new Function('{ out, a, n, m, u }', 'gpu', source) });
  return translateKernel(
    { name: 'k', params, body, checked },
    { groupSize, subgroupSize: 1, occupancy: 0, absent: [] },
  );
}

function wordsOf({ groupSize }, { threads: [x, y = 1], out = 0, a = 0, n = 0, m = 0, u = 0 }) {
  return Uint32Array.of(x, y, 1, Math.ceil(x / groupSize[0]), Math.ceil(y / groupSize[1]), 1, 0, 0, out, a, n, m, u);
}

/** Runs every thread, with loads giving `data`. Returns the least length of each buffer that the marked accesses need. */
function lengthsNeeded(kernel, words, exactThreads, data) {
  const needed = [0, 0];
  const [width, height] = kernel.groupSize;
  for (let y = 0; y < (exactThreads ? words[1] : words[4] * height); y++) {
    for (let x = 0; x < (exactThreads ? words[0] : words[3] * width); x++) {
      const ids = { localId: [x % width, y % height, 0], groupId: [Math.floor(x / width), Math.floor(y / height), 0] };
      const values = new Map();
      const read = (value) => (value.kind === 'constant' ? value.value : values.get(value.id));
      let passes = 0;
      const run = (body) => {
        for (const s of body) {
          let jump: unknown;
          if (s.kind === 'op') {
            values.set(s.result.id, foldOp(s.op, s.args.map(read), operandType(s.op, s.args), s.result.type));
          } else if (s.kind === 'builtin') values.set(s.result.id, ids[s.name][s.axis]);
          else if (s.kind === 'argument')
            values.set(s.result.id, s.result.type === 'i32' ? words[s.word] | 0 : words[s.word]);
          else if (s.kind === 'declare' || s.kind === 'set') values.set(s.variable.id, read(s.value));
          else if (s.kind === 'get') values.set(s.result.id, values.get(s.variable.id));
          else if (s.kind === 'if') jump = run(read(s.condition) ? s.consequent : s.alternate);
          else if (s.kind === 'break' || s.kind === 'return') jump = s.label ?? 'end';
          else if (s.kind === 'block') jump = run(s.body);
          else if (s.kind === 'loop') while (jump === undefined) jump = passes++ > 50 ? 'end' : run(s.body);
          else {
            for (const { id } of s.results ?? []) values.set(id, data[(x + passes + id) % data.length]);
            const first = read(s.address.index) * s.address.stride + s.address.offset;
            const end = first < 0 ? Number.POSITIVE_INFINITY : first + sizeOf(s.type) * (s.results ?? s.values).length;
            const buffer = kernel.memories.findIndex(({ id }) => id === s.address.memory);
            if (s.inBounds && (!s.guard || read(s.guard))) needed[buffer] = Math.max(needed[buffer], end / 4);
          }
          if (jump !== undefined && (s.kind === 'break' || jump !== s.label)) return jump;
        }
      };
      run(kernel.body);
    }
  }
  return needed;
}

describe('holds exactly down to the least lengths, for', () => {
  const grid = { threads: [7, 5], n: 7, m: 5 };
  test.each([
    ['one thread a cell', 'out[y * n + x] = a[x];'],
    [
      'an edge test after the index',
      'const i = y * n + x; out[i] = (x > 0 ? a[i - 1] : 0) + (y < m - 1 ? a[i + n] : 0);',
    ],
    [
      'an early return',
      'if (x === 0 || y === 0 || x === n - 1 || y === m - 1) return; out[x] = a[(y - 1) * n + x - 1] + a[(y + 1) * n + x + 1];',
    ],
    ['a test of a neighbour', 'const i = y * n + x; if (x - 1 >= 0 && x + 2 < n) out[i - 1] = a[i + 2];'],
    ['clamped and periodic edges', 'out[Math.min(x + 1, n - 1)] = a[x === 0 ? n - 1 : x - 1] + a[(x + n - 1) % n];'],
    ['an unsigned test', 'if ((x - 2) >>> 0 < 3) out[x] = a[x - 2];'],
    ['rows from a flat id', 'out[Math.floor(x / 3)] = a[x % 3] + a[Math.floor(x / m) + 3];'],
    [
      'a helper with returns',
      'const edge = (i) => { if (i < 0) return 0; if (i >= n) return n - 1; return i; }; out[edge(x + 1)] = a[edge(x - 1)];',
    ],
    [
      'nested loops',
      'for (let i = 0; i < n; i++) for (let j = m - 1; j >= 0; j--) { if (j === 2) continue; out[i] = a[i * m + j]; }',
    ],
    ['a grid-stride loop', 'for (let i = x; i < n * m; i += n) out[i] = a[i];'],
    ['a loop over tiles', 'for (let k = 0; k < n + 1; k += 4) out[k + t] = gpu.load4(a, k)[3];'],
    ['a halving loop', 'for (let s = 2; s > 0; s >>= 1) if (t < s) out[t] = a[t + s];'],
    ['a branch that no thread takes', 'out[x] = n < 0 ? a[100] : a[0];'],
  ])('%s', (_, text) => {
    const { kernel, holds } = launchProofOf(translate(text), true);
    visit(kernel.body, (s) => isAccess(s) && expect(s.inBounds).toBe(true));
    const [out, a] = lengthsNeeded(kernel, wordsOf(kernel, grid), true, [0]);
    expect(holds(wordsOf(kernel, { ...grid, out, a }))).toBe(true);
    expect(holds(wordsOf(kernel, { ...grid, out: out - 1, a }))).toBe(false);
    expect(holds(wordsOf(kernel, { ...grid, out, a: a - 1 }))).toBe(false);
  });
});

test('spare threads count unless they do nothing', () => {
  const kernel = translate('out[x] = 1;');
  const words = wordsOf(kernel, { threads: [7], out: 7 });
  expect([true, false].map((exact) => launchProofOf(kernel, exact).holds(words))).toEqual([true, false]);
});

test('only checks that depend on data, and assertions, are left to report', () => {
  const sites = (text) => {
    const { kernel } = launchProofOf(translate(text), true);
    return lower(kernel, FEATURES, genericSpecialization(kernel)).reports?.sites.map(({ parts }) => parts.join(''));
  };
  expect(sites('out[x] = a[x + n];')).toBeUndefined();
  expect(sites('out[a[x]] = 1;')).toEqual([expect.stringContaining('"out"')]);
  expect(sites('for (let i = 0; i < a[x]; i++) out[i] = 1;')).toEqual([expect.stringContaining('"out"')]);
  expect(sites('gpu.assert(x < n, "too far"); out[x] = 1;')).toEqual([expect.stringContaining('too far')]);
});

test('shared memory is still zeroed', () => {
  const { kernel } = launchProofOf(translate('const s = gpu.shared(gpu.i32, 8); out[x] = s[n];'), false);
  const shared = kernel.memories.find(({ space }) => space === 'shared').id;
  let stores = 0;
  visit(lower(kernel, FEATURES, genericSpecialization(kernel)).kernel.body, (s) => {
    if (s.kind === 'store' && s.address.memory === shared) stores++;
  });
  expect(stores).toBeGreaterThan(0);
});

test('there is no proof for an unchecked kernel, or one that would slow its launches', () => {
  expect(launchProofOf(translate('out[x] = 1;', undefined, false), true)).toBeUndefined();
  expect(launchProofOf(translate('for (const i of gpu.unroll(2000)) out[x * i + n] = 1;'), true)).toBeUndefined();
});

/** The text of a kernel, each choice taken from `choices`. */
function randomKernel(choices) {
  let next = 0;
  const pick = (...options) => {
    const option = options[choices[next++ % choices.length] % options.length];
    return typeof option === 'function' ? option() : option;
  };
  const constant = () => pick(0, 1, 1, 2, 3, 4, '(-1)', pick(5, 31, 65536, 2147483647, 1073741824, '(-2147483648)'));
  const value = (names, depth) => {
    const name = () => pick(...names, ...names.slice(-2));
    if (depth === 0) return pick(name, name, name, constant);
    const part = () => value(names, depth - 1);
    return pick(
      name,
      () => `(${name()} ${pick('+', '+', '-', '*')} ${part()})`,
      () => `(${name()} ${pick('+', '-')} ${pick(constant, 'n')})`,
      () => `((${part()} ${pick('+', '-', '%', '&', '|', '^', '<<', '>>', '>>>')} ${name()}) | 0)`,
      () => `Math.${pick('min', 'max')}(${name()}, ${part()})`,
      () => `(${test(names, depth - 1)} ? ${name()} : ${part()})`,
      () =>
        pick(
          `Math.abs(${name()})`,
          `(-${name()})`,
          `(u | 0)`,
          `a[${name()}]`,
          `Math.${pick('floor', 'trunc')}(${name()} / ${name()})`,
        ),
    );
  };
  const test = (names, depth) => {
    const relation = pick('<', '<', '<=', '>', '>=', '===', '!==');
    const compare = () => `${value(names, depth)} ${relation} ${value(names, 0)}`;
    if (depth === 0) return compare();
    const both = () => `${pick('', '!')}(${test(names, depth - 1)} ${pick('&&', '||')} ${test(names, depth - 1)})`;
    return pick(compare, compare, both, () => `(${value(names, depth)} >>> 0) ${relation} u`);
  };
  const statement = (names, depth, jumps) => {
    const store = () => `out[${value(names, pick(0, 1, 2))}] = 1;`;
    const assign = () => `${pick('p', 'q', names.at(-1))} = ${value(names, 1)};`;
    if (depth === 0) return pick(store, store, assign, () => `if (${test(names, 1)}) ${pick(...jumps)};`);
    const block = (inner = names, exits = jumps) =>
      `{ ${[0, 1].map(() => statement(inner, depth - pick(1, 1, depth), exits)).join(' ')} }`;
    const i = `i${depth}`;
    const counted = () => {
      const [relation, step] = pick(
        ['<', '+='],
        ['<', '+='],
        ['<=', '+='],
        ['>', '-='],
        ['>=', '-='],
        ['<', '*='],
        ['>', '>>='],
        ['<', '-='],
      );
      const bound = `${i}${pick('', '', ' + 2')} ${relation} ${value(names, pick(0, 1))}`;
      const update = `${i} ${step} ${pick(1, 2, 3, constant, 'm')}`;
      const body = block([...names, i], [...jumps, 'break', 'continue', `break L${depth}`]);
      const first = `let ${i} = gpu.i32(${pick(0, () => value(names, 1))})`;
      return pick(
        `L${depth}: for (${first}; ${bound}; ${update}) ${body}`,
        `{ ${first}; L${depth}: do { ${body} ${update}; } while (${bound}); }`,
        `L${depth}: for (${first}; ${bound}; ${update}) ${body}`,
      );
    };
    return pick(
      counted,
      () => `if (${test(names, 1)}) ${block()}`,
      () => `if (${test(names, 1)}) ${block()} else ${block()}`,
      () => block(),
    );
  };
  const names = ['x', 'y', 't', 'g', 'n', 'm', 'p', 'q'];
  return `let p = x, q = y * n + x; ${statement(names, pick(1, 2, 3), ['return'])} ${statement(names, 0, ['return'])}`;
}

test('never holds for lengths that some thread overruns', () => {
  const word = fc.oneof(
    { weight: 8, arbitrary: fc.integer({ min: -2, max: 9 }) },
    fc.constantFrom(2 ** 31 - 1, 2 ** 31 - 3, -(2 ** 31), 2 ** 30, 65536, -65537),
  );
  const threads = fc.tuple(fc.integer({ min: 1, max: 7 }), fc.integer({ min: 1, max: 3 }));
  const launch = fc.record({
    threads,
    n: word,
    m: word,
    u: word,
    data: fc.array(word, { minLength: 1, maxLength: 3 }),
  });
  const choices = fc.noBias(fc.array(fc.nat(839), { minLength: 97, maxLength: 97 }));
  const seen = { launches: 0, tight: 0 };
  const property = fc.property(
    choices,
    fc.boolean(),
    fc.array(launch, { minLength: 6, maxLength: 6 }),
    (picks, exact, launches) => {
      const text = randomKernel(picks);
      // The optimiser brings in forms that the front end never makes: guards, selects, `and` and `or`.
      const proof = launchProofOf(picks.at(-1) % 3 ? translate(text) : optimize(translate(text)), exact);
      for (const launch of proof ? launches : []) {
        const { kernel } = proof;
        const holds = (out, a) =>
          proof.holds(wordsOf(kernel, { ...launch, out: Math.min(out, 2 ** 31 - 1), a: Math.min(a, 2 ** 31 - 1) }));
        const [out, a] = lengthsNeeded(kernel, wordsOf(kernel, launch), exact, launch.data);
        if (out > 0) expect(holds(out - 1, 2 ** 31), text).toBe(false);
        if (a > 0) expect(holds(2 ** 31, a - 1), text).toBe(false);
        seen.launches++;
        if (out > 0 && holds(out, a)) seen.tight++;
      }
    },
  );
  fc.assert(property, {
    seed: Number(process.env.LOCKSTEP_SEED ?? 3),
    numRuns: Number(process.env.LOCKSTEP_RUNS ?? 500),
    endOnFailure: true,
  });
  // Otherwise a proof that never held would pass.
  expect(seen.tight).toBeGreaterThan(seen.launches / 10);
});
