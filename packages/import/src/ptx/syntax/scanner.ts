/** Reads PTX one token at a time. */
import { reinterpret, type Span } from '@lockstep-gpu/compiler';
import { pastLimit, Refusal } from '../../shared/refusal.ts';
import { PTX_LIMITS } from '../limits.ts';
import type { Immediate } from './tree.ts';

/** NVRTC ends its output with a NUL. */
const BLANK = /[\s\0]+|\/\/[^\r\n]*/y;
const TOKEN =
  /[A-Za-z_$%][\w$]*|\.[\w$]+(?:::\w+)*|0[xXfFdDbB]\w+|\d+(?:\.\d*)?(?:[eE][-+]?\d+)?\w*|"[^"\r\n]*"|<<|>>|[\s\S]/y;
const LONGEST_NUMBER = 80;

type Operator = readonly [precedence: number, apply: (a: bigint, b: bigint) => bigint];
const OPERATORS = new Map<string, Operator>([
  ['|', [1, (a, b) => a | b]],
  ['^', [2, (a, b) => a ^ b]],
  ['&', [3, (a, b) => a & b]],
  ['<<', [4, (a, b) => a << (b & 63n)]],
  ['>>', [4, (a, b) => a >> (b & 63n)]],
  ['+', [5, (a, b) => a + b]],
  ['-', [5, (a, b) => a - b]],
  ['*', [6, (a, b) => a * b]],
  ['/', [6, (a, b) => a / b]],
]);

function literal(text: string): Immediate | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  if (/^0(f[\da-f]{8}|d[\da-f]{16})$/i.test(text)) {
    return { kind: 'float', type: text.length === 10 ? 'f32' : 'f64', bits: BigInt(`0x${text.slice(2)}`) };
  }
  if (/^(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)u?$/i.test(text)) {
    return { kind: 'integer', value: BigInt(text.replace(/u$/i, '').replace(/^0(?=\d)/, '0o')) };
  }
  if (!/^\d+[.e]/i.test(text) || Number.isNaN(Number(text))) return undefined;
  return { kind: 'float', type: 'f64', bits: reinterpret(Number(text), 'f64', 'u64') as bigint };
}

export class Scanner {
  /** The next token; empty at the end. */
  token = '';
  start = 0;
  #previousEnd = 0;
  #depth = 0;
  readonly #text: string;

  constructor(text: string) {
    if (text.length > PTX_LIMITS.characters) throw pastLimit('the size of the PTX', PTX_LIMITS.characters, undefined);
    this.#text = text;
    this.next();
  }

  get here(): Span {
    return { source: 0, start: this.start, end: this.start + this.token.length };
  }

  get atName(): boolean {
    return /^[A-Za-z_$%]/.test(this.token);
  }

  get atDirective(): boolean {
    return this.token.length > 1 && this.token[0] === '.';
  }

  get atNumber(): boolean {
    return /^\d/.test(this.token);
  }

  /** From `start` to the end of the last token taken. */
  spanFrom(start: number): Span {
    return { source: 0, start, end: this.#previousEnd };
  }

  next(): string {
    const text = this.#text;
    const taken = this.token;
    this.#previousEnd = this.start + taken.length;
    let position = this.#previousEnd;
    for (;;) {
      BLANK.lastIndex = position;
      if (BLANK.test(text)) position = BLANK.lastIndex;
      else if (text.startsWith('/*', position)) {
        const end = text.indexOf('*/', position + 2);
        if (end < 0) throw new Refusal('this comment never ends', { source: 0, start: position, end: position + 2 });
        position = end + 2;
      } else break;
    }
    TOKEN.lastIndex = position;
    this.start = position;
    this.token = TOKEN.exec(text)?.[0] ?? '';
    return taken;
  }

  accept(token: string): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  expected(what: string): Refusal {
    const found = this.token ? `\`${this.token.slice(0, LONGEST_NUMBER)}\`` : 'the end of the file';
    const fix = this.token === '#' ? 'Run the C preprocessor over the PTX first.' : undefined;
    return new Refusal(`expected ${what}, but found ${found}`, this.here, fix);
  }

  expect(token: string): void {
    if (!this.accept(token)) throw this.expected(`\`${token}\``);
  }

  name(): string {
    if (!this.atName) throw this.expected('a name');
    return this.next();
  }

  nested<T>(parse: () => T): T {
    if (++this.#depth > PTX_LIMITS.nesting) throw pastLimit('the depth of nesting', PTX_LIMITS.nesting, this.here);
    const result = parse();
    this.#depth--;
    return result;
  }

  /** One item or more, with commas between them. */
  separated<T>(item: () => T): T[] {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  /** The items up to and including `close`. */
  listUntil<T>(close: string, item: () => T): T[] {
    const items = this.token === close ? [] : this.nested(() => this.separated(item));
    this.expect(close);
    return items;
  }

  /** A constant expression. */
  immediate(leastPrecedence = 1): Immediate {
    let left = this.#unary();
    for (;;) {
      const [precedence, apply] = OPERATORS.get(this.token) ?? [0];
      if (!apply || precedence < leastPrecedence || left.kind === 'float') return left;
      const at = this.here;
      const isDivision = this.next() === '/';
      const right = this.immediate(precedence + 1);
      if (right.kind === 'float') throw new Refusal('arithmetic on float constants is not supported', at);
      if (isDivision && right.value === 0n) throw new Refusal('a constant is divided by zero', at);
      left = { kind: 'integer', value: BigInt.asIntN(64, apply(left.value, right.value)) };
    }
  }

  integer(): number {
    const at = this.here;
    const value = this.immediate();
    if (value.kind === 'float') throw new Refusal('expected an integer, but found a float', at);
    return Number(BigInt.asIntN(64, value.value));
  }

  count(): number {
    const at = this.here;
    const count = this.integer();
    if (count < 0 || count >= 2 ** 48) throw new Refusal(`${count} is out of range here`, at);
    return count;
  }

  #unary(): Immediate {
    if (this.accept('(')) {
      const inner = this.nested(() => this.immediate());
      this.expect(')');
      return inner;
    }
    if (this.token === '-' || this.token === '+' || this.token === '~') {
      const sign = this.next();
      const inner = this.nested(() => this.#unary());
      if (sign === '+') return inner;
      if (inner.kind === 'integer') return { ...inner, value: sign === '-' ? -inner.value : ~inner.value };
      if (sign === '~') throw this.expected('an integer after `~`');
      return { ...inner, bits: inner.bits ^ (1n << (inner.type === 'f32' ? 31n : 63n)) };
    }
    const value: Immediate | undefined =
      this.token === 'WARP_SZ' ? { kind: 'integer', value: 32n } : literal(this.token);
    if (!value) throw this.expected('a number');
    this.next();
    return value;
  }
}
