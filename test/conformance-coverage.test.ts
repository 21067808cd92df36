/** The suite leaves nothing out, and notices when a backend is wrong. */
import { readFileSync } from 'node:fs';
import { isFloat, OPS, operandType, rewrite, visit } from '@lockstep-gpu/compiler';
import { Runner, selectCases, suite, wrapBackend } from '@lockstep-gpu/conformance';
import { cpu } from '@lockstep-gpu/cpu';
import * as library from '@lockstep-gpu/kernels';
import { beforeAll, describe, expect, test } from 'vitest';
import { emulate } from '../packages/compiler/src/emulate/index.ts';

async function failuresOf(backend, cases) {
  const runner = await Runner.open(backend);
  const failures = [];
  for (const entry of cases) if ((await runner.run(entry)).status !== 'pass') failures.push(entry.address);
  await runner.close();
  return failures;
}

const compiling = (change) =>
  wrapBackend(cpu, { device: (device) => ({ compile: (kernel) => device.compile(change(kernel)) }) });

test('addresses are unique, and the cases of a batch stand together', () => {
  expect(new Set(suite.map(({ address }) => address)).size).toBe(suite.length);
  const runs = suite.filter(({ batch }, i) => batch && batch !== suite[i - 1]?.batch).map(({ batch }) => batch);
  expect(runs).toEqual([...new Set(runs)]);
});

test('every export of the library has cases', () => {
  const covered = new Set(selectCases(suite, 'library/').map(({ address }) => address.split('/')[1]));
  expect(Object.keys(library).filter((name) => !covered.has(name))).toEqual([]);
});

describe('what reaches a backend that does everything natively', () => {
  const operations = new Set();
  let sources = '';

  beforeAll(async () => {
    const texts = new Set();
    const recorder = compiling((kernel) => {
      for (const { text } of kernel.sources) texts.add(text);
      visit(kernel.body, (statement) => {
        if (statement.kind !== 'op') return;
        const name = `${statement.op} ${operandType(statement.op, statement.args)}`;
        operations.add(name).add(`${name} to ${statement.result.type}`);
      });
      return emulate(kernel, cpu.offlineTarget().features);
    });
    const nativeOps = Object.entries(OPS).flatMap(([op, { types }]) => types.map((type) => `${op}.${type}`));
    const allNative = wrapBackend(recorder, {
      info: (info) => ({ ...info, features: { ...info.features, nativeOps } }),
    });
    await failuresOf(
      allNative,
      suite.filter(({ address }) => !/^(library\/(?!tileProduct\/ragged)|buffers\/)/.test(address)),
    );
    sources = [...texts].join('\n');
  }, 600_000);

  test('includes every operation on every type', () => {
    const isWide = (type) => type.endsWith('64');
    const wanted = Object.entries(OPS).flatMap(([op, { types, result }]) =>
      types.flatMap((type) => {
        if (!Array.isArray(result)) return [`${op} ${type}`];
        // The optimiser turns a bit cast between integers into a conversion.
        const isBitcast = (to) => isWide(to) === isWide(type) && (isFloat(to) || isFloat(type));
        const isPossible = (to) => to !== type && (op !== 'bitcast' || isBitcast(to));
        return result.filter(isPossible).map((to) => `${op} ${type} to ${to}`);
      }),
    );
    expect(wanted.filter((name) => !operations.has(name))).toEqual([]);
  });

  test('includes every member of gpu, and every function of Math', () => {
    const declarations = readFileSync(new URL('../packages/compiler/src/language/gpu.ts', import.meta.url), 'utf8');
    const membersOf = (name) => {
      const [, body] = declarations.match(new RegExp(`interface ${name}\\b[^]*?\\{\\n([^]*?)\\n\\}`));
      return [...body.matchAll(/^ {2}(?:readonly )?(\w+)[(<:]/gm)].map(([, member]) => member);
    };
    const maths = Object.getOwnPropertyNames(Math).filter((name) => /^[a-z]/.test(name) && name !== 'random');
    const wanted = [
      ...membersOf('Gpu').map((member) => `gpu.${member}`),
      ...membersOf('FastMath').map((member) => `gpu.fast.${member}`),
      ...maths.map((name) => `Math.${name}`),
    ];
    expect(wanted.length).toBeGreaterThan(100);
    expect(wanted.filter((name) => !new RegExp(`${name}\\b`).test(sources))).toEqual([]);
  });
});

describe('a planted bug', () => {
  const swap = (op, type, replacement) => (statement, builder) =>
    statement.op === op && statement.args[0].type === type ? [builder.op(replacement, ...statement.args)] : undefined;
  const alter = (kind, change) => (statement, builder) => {
    if (statement.kind !== kind) return undefined;
    builder.emit({ ...statement, ...change(statement) });
    return statement.results ?? (statement.result ? [statement.result] : []);
  };

  test.each([
    ['min as max', swap('min', 'u32', 'max'), 'ops/m*/u32', ['ops/min/u32']],
    ['ties to even as ties up', swap('roundEven', 'f64', 'round'), 'ops/round*/f64', ['ops/roundEven/f64']],
    ['<= as <', swap('le', 'i64', 'lt'), 'ops/compare/i64', ['ops/compare/i64']],
    [
      'i8 loads without the sign',
      alter('load', ({ type }) => ({ type: type === 'i8' ? 'u8' : type })),
      'types/narrow',
      ['types/narrow-arithmetic'],
    ],
    [
      'atomic max as min',
      alter('atomic', ({ op }) => ({ op: op === 'max' ? 'min' : op })),
      'atomics/u32',
      ['atomics/u32/max'],
    ],
    ['a bounds test that is one too lax', swap('lt', 'u32', 'le'), 'bounds/shared', ['failures/bounds/shared']],
    [
      'no barriers',
      ({ kind }) => (kind === 'barrier' ? [] : undefined),
      'groups/one-array',
      ['groups/one-array-per-call'],
    ],
  ])('%s is caught by the case at fault alone', async (_, rule, filter, expected) => {
    expect(
      await failuresOf(
        compiling((kernel) => rewrite(kernel, rule)),
        selectCases(suite, filter),
      ),
    ).toEqual(expected);
  });

  test('that stops a shared kernel from compiling is pinned on its operation', async () => {
    const choking = compiling((kernel) => {
      visit(kernel.body, ({ op }) => {
        if (op === 'fastSqrt') throw new Error('no such instruction');
      });
      return kernel;
    });
    expect(await failuresOf(choking, selectCases(suite, 'ops/fast.'))).toEqual(['ops/fast.sqrt/f32']);
  });
});
