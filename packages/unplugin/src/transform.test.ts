import { ANNOTATION } from '@lockstep-gpu/compiler';
import { transformSync } from '@swc/wasm-typescript';
import { expect, test } from 'vitest';
import { transform } from './transform.ts';

const IMPORT = "import { helper } from '@lockstep-gpu/core';";
const moduleUrl = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
const rewrite = (code, warn = expect.unreachable) => transform(code, 'src/a.ts', warn)?.toString();

/** Runs the transformed module, with a `helper` that only returns its body. */
function load(code) {
  const core = JSON.stringify(moduleUrl('export const helper = ({ body }) => body;'));
  const script = transformSync(rewrite(code), { mode: 'transform' }).code.replace(/['"]@lockstep-gpu\/core['"]/, core);
  return import(/* @vite-ignore */ moduleUrl(script));
}

const annotationOf = (fn) => fn[Symbol.for(ANNOTATION)]?.();
const valuesOf = (fn) =>
  Object.fromEntries(annotationOf(fn).names.map((name, i) => [name, annotationOf(fn).reads[i]()]));

test('free names follow scopes, and leave out types and the globals of the language', async () => {
  const { f } = await load(`${IMPORT}
    type T = number;
    const a = 1, b = 2, c = 3, d = 4, e = 5, Number = 6;
    export const f = helper({ body(a: T, x = b) {
      { const c = 0; }
      let y: typeof e = d;
      var d;
      e: for (;;) break e;
      return Math.abs(a + { c }.c + x.e + Number);
    } });`);
  expect(valuesOf(f)).toEqual({ b: 2, c: 3, Number: 6 });
});

test("only core's kernel and helper count, under any name", () => {
  const call = (name) => `function make(k) { return ${name}({ body: () => k }); }`;
  expect(rewrite(`import { kernel as k2 } from '@lockstep-gpu/core'; ${call('k2')}`)).toBeDefined();
  expect(rewrite(`import * as core from '@lockstep-gpu/core'; ${call("core['helper']")}`)).toBeDefined();
  expect(rewrite(`import { kernel } from 'other'; ${call('kernel')}`)).toBeUndefined();
  expect(rewrite(`import { kernel as k } from '@lockstep-gpu/core'; ${call('k')}`)).toBeUndefined();
});

test('line ends, a byte order mark, tabs and non-ASCII text move nothing', async () => {
  const lines = [
    `/* é😀 */ ${IMPORT}`,
    '\t/* 日本 */ export const f = helper({ body: (x: /* ü😀 */ number) =>',
    '\t\tx! });',
  ];
  for (const code of [lines.join('\n'), `\uFEFF${lines.join('\r\n')}`]) {
    const { file, line, column, text, code: script } = annotationOf((await load(code)).f);
    expect([file, line, column]).toEqual(['src/a.ts', 2, lines[1].indexOf('(x')]);
    expect(text).toBe('(x: /* ü😀 */ number) =>\n\t\tx!');
    expect(script.replace(/[^\S\n\t]/g, ' ')).toBe('(x                  ) =>\n\t\tx ');
  }
  expect(annotationOf((await load('\uFEFFexport default () => 1')).default).column).toBe('export default '.length);
});

test("users' text stays text", async () => {
  const text = '() => "\\"\'`$&*/\u2028</script>" /* `\\ */';
  const { f } = await load(`export const f = (${text}\n + 1), $lockstep = 1, Symbol = 2;`);
  expect(annotationOf(f).code).toBe(`${text}\n + 1`);
});

test('the host sees the same functions, names, exports and order', async () => {
  const module = await load(`
    const K = 2
    export const order = [declared(1)]
    export const arrow = (x) => { return x * K }
    [0].forEach(() => order.push('next line'))
    export const object = { method() { return K }, 'a b': () => K, get size() { return K } }
    export function declared(x) { return x }
    function renamed() { return K }
    export { renamed as 'other name', renamed }
    export function overloaded(x: number): number
    export function overloaded(x) { return x * K }
    export default function () { return K }
    (order.push('last'))`);
  const { arrow, object, declared, renamed, overloaded, order } = module;
  const functions = [arrow, object.method, object['a b'], declared, renamed, overloaded, module.default];
  expect(functions.map((fn) => fn.name)).toEqual([
    'arrow',
    'method',
    'a b',
    'declared',
    'renamed',
    'overloaded',
    'default',
  ]);
  expect(functions.map((fn) => [Object.keys(fn), annotationOf(fn).file])).toEqual(
    functions.map(() => [[], 'src/a.ts']),
  );
  expect(module['other name']).toBe(renamed);
  expect(Object.keys(module)).toHaveLength(8);
  expect([order, object.size]).toEqual([[1, 'next line', 'last'], 2]);
});

test('a declared function stays hoisted where imports may form a cycle', () => {
  expect(rewrite("import './b.ts'; export function f() { return 1; }")).toContain('export function f()');
});

test('a body declared further down is annotated before it is captured', async () => {
  const { early } = await load(`${IMPORT} const K = 1;
    export const early = helper({ body })[Symbol.for('${ANNOTATION}')]().names;
    function body() { return K; }`);
  expect(early).toEqual(['K']);
});

test("a bundler's `define` finds whole paths", () => {
  const code = rewrite(`${IMPORT} helper({ body: () => import.meta.env.DEV || process.env.MODE || __SIZE__ });`);
  for (const path of ['import.meta.env.DEV', 'process.env.MODE', '__SIZE__'])
    expect(code).toMatch(new RegExp(`reads: .*\\(\\) => ${path}[,\\]]`));
});

test.each([
  'export const f = async (x) => x;',
  'export function f(x) { return document.title + x; }',
  'export function f(x) { return new Map(x); }',
  'const K = 1; function f() { return K; } f();',
  'export function f() {} f = Math.abs;',
  'module.exports = (x) => x;',
  'export const f = (;',
])('leaves alone: %s', (code) => expect(rewrite(code)).toBeUndefined());

test('warns of TypeScript that cannot be erased', () => {
  const warnings = [];
  expect(rewrite(`${IMPORT}\nhelper({ body: (x) => <number>x });`, (text) => warnings.push(text))).toBeUndefined();
  expect(warnings).toEqual([expect.stringMatching(/^src\/a.ts:2: .*`uses`.*'as' syntax/)]);
});

test('adds no line before the end, and maps back to the source', () => {
  const code = `${IMPORT}\nhelper({ body() {\nreturn 1;\n} });\nlast();`;
  const output = transform(code, 'a.js', expect.unreachable);
  expect(output.toString().split('\n')[4]).toBe('last();');
  expect(output.generateDecodedMap().mappings[4][0]).toEqual([0, 0, 4, 0]);
});
