import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parseExpressionAt } from 'acorn';
import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Parser } from './parser.ts';

const PLACE_ONLY = /^(?:Class|Try|New|Yield|Import|TaggedTemplate)/;
const UNUSED = ['raw', 'bigint', 'directive', 'shorthand', 'await'];

/** Drops what the front end never reads. */
function essentials(node) {
  if (Array.isArray(node)) return node.map(essentials);
  if (typeof node !== 'object' || node === null) return typeof node === 'bigint' ? `${node}n` : node;
  const { type, start, end } = node;
  if (node.regex || PLACE_ONLY.test(type)) return { type, start, end };
  if (node.value?.cooked !== undefined) return node.value.cooked;
  const isUsed = (key) =>
    !UNUSED.includes(key) &&
    !(key === 'expression' && typeof node[key] === 'boolean') &&
    !(key === 'operator' && type === 'AssignmentPattern');
  const keys = Object.keys(node).filter(isUsed).sort();
  return Object.fromEntries(keys.map((key) => [key, essentials(node[key])]));
}

const byAcorn = (text) =>
  parseExpressionAt(text, 0, { ecmaVersion: 'latest', allowImportExportEverywhere: true, checkPrivateFields: false });

function expectAsAcorn(body) {
  const text = `function () {\n${body}\n}`;
  const [actual, expected] = [new Parser(text).expression(), byAcorn(text)].map(essentials);
  if (JSON.stringify(actual) !== JSON.stringify(expected)) expect(actual, body.slice(0, 200)).toEqual(expected);
}

test.each([
  'x = [0, 1., .5, 1.e3, 1e-7, 1E+2, 0xFe, 0XE+1, 0b11, 0o17, 017, 089, 1_000.0_1, 12n, 0xffn, 1..a, 1.5.a]',
  String.raw`x = ['a\n\t\b\f\v\r\0\q\'\\', "\x41\u0042\u{1F600}\"\101\8", 'é // /* ']`,
  "x = 'a\\\r\nb\\\nc\\\u2028d'",
  'const größe = 1, 变量 = 2, 𝑥 = 3, \\u0061b = 4, c\\u{64} = 5, $_ = a\u00a0+\ufeffb',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: these are programs
  'x = `a${b}c${`d${{ e }.e}`}\r\n$ \\` \\${ // "`; tag`\\u${1}\\u{ffffffff}`; `${a}/*${b}\'`',
  'x = a / b / c; x /= 2; y = /[/\'"]\\/`/g.test(a) ? /=/ : (a) / 2; if (a) /x/.test(b); a++ / 2',
  'a ** b ** -c; a - b - c * d % e; a << b < c == d & e ^ f | g && h || i; a ?? b; a >>>= b >>> c >= d',
  '(a + b) * (c); ((a), (b)); (a) = (b); (a.b)++; (0, a.b)(c); a ? .5 : b ? c : d = e; (a)?.5:1',
  'a?.b.c?.[d]?.(e); (a?.b).c; a.if.class; a &&= b; a ||= c; a ??= d; a **= 2',
  'typeof a + void 0, delete a.b, - -a, +-~!a, a+++b, a---b, a-->0',
  'a\n++\nb\nreturn\nc\nlet d\n(e)\nlet f = () => {}\n(g)\nlet h = () => {}\n[i]\nlet j = () => {}\n-1\n{ k } l /*\n*/ m // n\rp',
  'let [a, , b = 1, [c], ...d] = e, { f, g: h, i = 2, [j]: { k } = {}, "l": m, 0: n, ...o } = p; [a, b.c] = [,]; ({ a = 1, b: [c] } = d)',
  'f((a, { b = 1 } = {}, [c], ...d) => a, () => ({}), a => b => a, (a,) => {}, (() => {})(), (a => a) ? 1 : 2, ...e,)',
  'async (a) => await a; async a => a; async(a); async\nfunction f() {} async function* g() { yield; yield* a; yield await b; for await (a of b); }',
  'x = { get, set: 1, async() {}, get a() {}, set a(b) {}, async *b() {}, *[c]() {}, "d"() {}, 1() {}, null: 1, function() {}, get get() {} }',
  'var let, of, async, using, await, yield, static; let = of + await * yield; using\na; for (of of of); for (let in a); { using b = c }',
  'for (;;) break; for (var a = ("b" in c), d; e; f++) continue; for (const [a] of b) {} for (a.b in c, d); for ({ a } of b);',
  'a: b: while (c) { do continue a; while (d) break b } if (a) if (b) c; else d; else; debugger; with (a) b',
  'switch (a) { case b ? c : d: case 1: e; break; default: { f } case 2: }',
  'try { throw a } catch ({ b = 1 }) {} finally {} try {} catch {}',
  'class A extends b.c(d) { #e = 1; static f\nstatic { g } static async *h() {} get #i() { return #e in this && super.j } static() {} [k] = 2 } x = class {}',
  'new A; new a.B(c).d; new new A()(); new (a())(); new.target; import.meta.url; import(a).then(b); this.a',
  '"use strict"; function f(a = 1) { return function g() {} } (function () {})()',
])('parses as acorn does: %j', expectAsAcorn);

test('parses a whole library as acorn does, as written and minified', () => {
  const code = readFileSync(createRequire(import.meta.url).resolve('acorn'), 'utf8');
  expectAsAcorn(code);
  expectAsAcorn(transformSync(code, { minify: true }).code);
});

test('parses as acorn does whatever run of tokens is valid', () => {
  const tokens =
    'a a a b 1 ( ) (a) () [ ] [a] { } {} , ; \n \n => = + ++ - / /a/ ** ? : ?. . ... in of let async return `a` ! && if(a) else for(a';
  const run = fc.array(fc.constantFrom(...tokens.split(' ')), { minLength: 2, maxLength: 7 });
  let valid = 0;
  for (const parts of fc.sample(run, { seed: 1, numRuns: 20_000 })) {
    const body = parts.join(' ');
    try {
      new Function(body);
      byAcorn(`function () {\n${body}\n}`);
    } catch {
      continue;
    }
    valid++;
    expectAsAcorn(body);
  }
  expect(valid).toBeGreaterThan(500);
});

test.each(['function f() { [native code] }', '() => {', '() => `a${b', 'x => "a', 'class {', '() => { switch (a) {'])(
  'fails on %j',
  (text) => expect(() => new Parser(text).expression()).toThrow(SyntaxError),
);
