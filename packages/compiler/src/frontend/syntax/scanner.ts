/** Cuts text into tokens. The engine has already accepted the text, so a pattern need only find where a token ends. */

const SPACE = /(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
const NUMBER = /0[box][\da-f_]+n?|(?:\d[\d_]*\.?|\.\d)[\d_]*(?:e[+-]?[\d_]+)?n?/iy;
const NAME = /#?(?:[\w$]+|\\u(?:\{\w+\})?|[^\s\0-~])+/y;
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'/sy;
const PUNCTUATOR = /\?\.(?!\d)|\.\.\.|=>|\+\+|--|[=!]==?|(?:>>>?|<<|\*\*|&&|\|\||\?\?|[-+*/%&|^<>])=?|.|$/sy;
const PATTERNS = [
  ['number', NUMBER],
  ['name', NAME],
  ['string', STRING],
  ['punctuator', PUNCTUATOR],
] as const;

const ESCAPE = /\\(?:u\{(\w+)\}|u(\w{4})|x(\w\w)|([0-3][0-7]{0,2}|[4-7][0-7]?)|(\r\n|[\n\r\u2028\u2029])|(.))/g;

/** What the escapes in a string, a template or a name stand for. */
export const cook = (text: string): string =>
  text.replace(ESCAPE, (_, long, short, byte, octal, lineBreak, letter) => {
    if (letter) return '\b\f\n\r\t\v'['bfnrtv'.indexOf(letter)] ?? letter;
    if (lineBreak) return '';
    // A tagged template may hold an escape that stands for nothing.
    const code = octal ? Number.parseInt(octal, 8) : Number.parseInt(long ?? short ?? byte, 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : '';
  });

export function numberOf(token: string): number | bigint {
  const digits = token.replaceAll('_', '');
  if (digits.endsWith('n')) return BigInt(digits.slice(0, -1));
  return Number(/^0[0-7]+$/.test(digits) ? `0o${digits}` : digits);
}

export class Scanner {
  readonly #text: string;
  /** The token to be read next, as it is written. Empty at the end. */
  token = '';
  kind: (typeof PATTERNS)[number][0] = 'punctuator';
  start = 0;
  /** Where the token before it ended. */
  lastEnd = 0;

  constructor(text: string) {
    this.#text = text;
    this.next();
  }

  #match(pattern: RegExp, at: number): string | undefined {
    pattern.lastIndex = at;
    return pattern.test(this.#text) ? this.#text.slice(at, pattern.lastIndex) : undefined;
  }

  /** Returns the token that it leaves. */
  next(): string {
    const left = this.token;
    this.lastEnd = this.start + left.length;
    this.start = this.lastEnd + this.#match(SPACE, this.lastEnd)!.length;
    for (const [kind, pattern] of PATTERNS) {
      const token = this.#match(pattern, this.start);
      if (token === undefined) continue;
      this.token = token;
      this.kind = kind;
      break;
    }
    return left;
  }

  /** Takes a regular expression or a piece of a template, which only the grammar can tell from a punctuator. */
  nextAs(pattern: RegExp): string {
    this.token = this.#match(pattern, this.start) ?? this.fail();
    return this.next();
  }

  /** Asks a question of the token after this one. */
  peek(question: () => boolean): boolean {
    const { token, kind, start, lastEnd } = this;
    this.next();
    const answer = question();
    Object.assign(this, { token, kind, start, lastEnd });
    return answer;
  }

  startsLine(): boolean {
    return /[\n\r\u2028\u2029]/.test(this.#text.slice(this.lastEnd, this.start));
  }

  is(token: string): boolean {
    return this.token === token;
  }

  eat(token: string): boolean {
    const found = this.token === token;
    if (found) this.next();
    return found;
  }

  expect(token: string): void {
    if (!this.eat(token)) this.fail();
  }

  fail(): never {
    throw new SyntaxError(`unexpected \`${this.token}\` at ${this.start}`);
  }
}
