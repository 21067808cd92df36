/** Turns the editor's TypeScript into JavaScript with every character in the same place. */
import * as core from '@lockstep-gpu/core';
import { transformSync } from '@swc/wasm-typescript-esm';
import { type Comment, getLineInfo, type ImportDeclaration, type Program, parse } from 'acorn';
import type { Problem } from '../problem.ts';
import { FILE, type Script } from './script.ts';

const CORE = '@lockstep-gpu/core';
const CORE_URL = new URL('core.js', location.href).href;

interface Range {
  readonly start: number;
  readonly end: number;
}

function syntaxError(text: string, { start, end }: Range, message: string): Problem {
  const { line, column } = getLineInfo(text, start);
  return { name: 'SyntaxError', message, location: { file: FILE, line, column: column + 1, length: end - start } };
}

const strip = (text: string) => transformSync(text, { mode: 'strip-only', module: true }).code;

/** swc counts columns as a terminal draws them, so it is asked again about a text with one cell for each code unit. */
function rangeOfError(text: string): Range {
  const narrow = text.replace(/[^\n -~]/gu, (character) => {
    const alike = /\s/.test(character) ? ' ' : /\p{ID_Continue}/u.test(character) ? '_' : '¤';
    return alike.repeat(character.length);
  });
  const offsetOf = (line: number, column: number) =>
    narrow.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, column);
  try {
    strip(narrow);
    return { start: 0, end: 0 };
  } catch (thrown) {
    const { startLine, startColumn, endLine, endColumn } = Object(thrown);
    return { start: offsetOf(startLine, startColumn), end: offsetOf(endLine, endColumn) };
  }
}

function stripTypes(text: string): string {
  try {
    return strip(text);
  } catch (thrown) {
    const { message, startLine } = Object(thrown);
    throw startLine ? syntaxError(text, rangeOfError(text), message) : thrown;
  }
}

/** An engine would report these errors, such as a name declared twice, with no position. */
function parseModule(code: string, onComment: Comment[]): Program {
  try {
    return parse(code, { ecmaVersion: 'latest', sourceType: 'module', onComment });
  } catch (thrown) {
    const { message, pos } = thrown as SyntaxError & { pos: number };
    throw syntaxError(code, { start: pos, end: pos }, message.replace(/ \(\d+:\d+\)$/, ''));
  }
}

function redirect(code: string, { start, source, specifiers }: ImportDeclaration): string {
  if (source.value !== CORE) throw syntaxError(code, source, `only '${CORE}' can be imported here`);
  for (const specifier of specifiers) {
    if (specifier.type === 'ImportNamespaceSpecifier') continue;
    const imported = specifier.type === 'ImportSpecifier' ? specifier.imported : undefined;
    const name = imported?.type === 'Identifier' ? imported.name : String(imported?.value ?? 'default');
    if (name in core) continue;
    const fix = /^[A-Z]/.test(name) ? ` If it is a type, write \`type ${name}\`.` : '';
    throw syntaxError(code, specifier, `'${CORE}' does not export \`${name}\`.${fix}`);
  }
  return `${code.slice(start, source.start)}${JSON.stringify(CORE_URL)};`;
}

export function prepare(text: string): Script {
  const stripped = stripTypes(text);
  const comments: Comment[] = [];
  const imports = parseModule(stripped, comments).body.filter((node) => node.type === 'ImportDeclaration');

  // Comments go too, or an error could be traced to a commented-out copy of its function.
  const characters = stripped.split('');
  for (const { start, end } of [...comments, ...imports]) {
    for (let at = start; at < end; at++) if (characters[at] !== '\n') characters[at] = ' ';
  }
  for (const { start } of imports) characters[start] = ';';
  return { text, code: characters.join(''), imports: imports.map((node) => redirect(stripped, node)).join('') };
}
