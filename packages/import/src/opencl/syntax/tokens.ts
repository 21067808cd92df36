import type { Span } from '@lockstep-gpu/compiler';
import { Refusal } from '../../shared/refusal.ts';

export interface Token {
  /** A `stray` character is an error only if it reaches the parser. */
  readonly kind: 'name' | 'number' | 'character' | 'string' | 'punctuator' | 'stray' | 'pragma' | 'end';
  readonly text: string;
  readonly at: Span;
  readonly hasSpaceBefore: boolean;
  /** Set on a macro's name met inside its own expansion, which is never expanded. */
  readonly isPainted?: boolean;
}

const PATTERNS = [
  /(\r\n?|\n)/,
  /([ \t\f\v\ufeff]+|\/\/[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$))/,
  /([A-Za-z_$][\w$]*)/,
  /(\.?\d(?:[eEpP][+-]|[\w.]){0,1000})/,
  /('(?:[^'\\\r\n]|\\.){0,16}')/,
  /("(?:[^"\\\r\n]|\\.){0,4095}")/,
  /(\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]=?|[[\](){}.~?:;,#])/,
  // An unclosed quote takes the rest of its line, which would otherwise be scanned again for each quote in it.
  /(["'][^\r\n]*|[\s\S])/,
];
const TOKEN = new RegExp(PATTERNS.map(({ source }) => source).join('|'), 'uy');
const KINDS = ['name', 'number', 'character', 'string', 'punctuator', 'stray'] as const;
const SPLICE = /\\[ \t]*(?:\r\n?|\n)/g;

/** The tokens of each line that has any. A backslash at the end of a line joins it to the next. */
export function tokenize(original: string, source: number): Token[][] {
  const text = original.replace(SPLICE, '');
  const splices = [...original.matchAll(SPLICE)];
  let [passed, removed] = [0, 0];
  const inOriginal = (position: number) => {
    while (passed < splices.length && splices[passed]!.index <= position + removed)
      removed += splices[passed++]![0].length;
    return position + removed;
  };

  const lines: Token[][] = [];
  let line: Token[] | undefined;
  let hasSpaceBefore = true;
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [spelling, newline, space] = match;
    const at = { source, start: inOriginal(match.index), end: inOriginal(TOKEN.lastIndex - 1) + 1 };
    if (newline) line = undefined;
    else if (!space) {
      line ??= lines[lines.push([]) - 1]!;
      line.push({ kind: KINDS[match.indexOf(spelling, 3) - 3]!, text: spelling, at, hasSpaceBefore });
    } else if (space.startsWith('/*') && (space.length < 4 || !space.endsWith('*/'))) {
      throw new Refusal('this comment is never closed', at);
    }
    hasSpaceBefore = Boolean(newline || space);
  }
  return lines;
}

export const spell = (tokens: readonly Token[]): string =>
  tokens.map(({ text, hasSpaceBefore }, i) => (i > 0 && hasSpaceBefore ? ` ${text}` : text)).join('');

/** For messages. */
export const quote = (text: string): string => `\`${text.length > 60 ? `${text.slice(0, 60)}…` : text}\``;
