/**
 * A `ts` block that starts with an import begins a program, and any other continues the one before it. A program claims
 * what it prints with a comment after `console.log(…);`, or with a `text` block.
 */
import { nodesOf, placeOf } from './pages.ts';

const CLAIM = /\bconsole\.log\(.*\);\s*\/\/ (.*)$/gm;

export function programsOf(page) {
  const programs = [];
  for (const block of nodesOf(page, 'code')) {
    if (block.lang === 'text') programs.at(-1)?.claims.push(block.value);
    if (block.lang !== 'ts') continue;
    if (programs.length === 0 || /^(\/\/.*\n)*import /.test(block.value)) {
      programs.push({ place: placeOf(page, block), code: '', claims: [] });
    }
    const program = programs.at(-1);
    // Each line keeps its number, so that errors point into the page.
    const gap = block.position.start.line + 1 - program.code.split('\n').length;
    program.code += '\n'.repeat(gap) + block.value;
    program.claims.push(...Array.from(block.value.matchAll(CLAIM), ([, claim]) => claim));
  }
  return programs;
}

/** A claim may leave out a typed array's name and length, and be spaced in any way. */
export const gist = (text) => text.replaceAll(/\w+Array(\(\d+\))? |\s/g, '');
