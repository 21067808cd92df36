/** The parser's place in the tokens, and the names that are in scope there. */
import type { Span } from '@lockstep-gpu/compiler';
import { pastLimit, Refusal } from '../../shared/refusal.ts';
import { LIMITS } from '../limits.ts';
import { BUILTIN_TYPEDEFS, type Type } from '../types.ts';
import { quote, type Token } from './tokens.ts';
import type { Definition, Expression, Initializer, Statement, Variable } from './tree.ts';

/** Tags of structs, unions and enums are kept as `tag name`. */
export type Meaning =
  | Variable
  | { readonly kind: 'type'; readonly type: Type }
  | { readonly kind: 'enumerator'; readonly value: Expression }
  | { readonly kind: 'function'; readonly overloads: Definition[] };

/** What the parser must know of an expression at once, as for an array's length or `sizeof`. */
export interface Evaluator {
  integer(expression: Expression): bigint;
  typeOf(expression: Expression): Type;
}

/** The rules that the parser's files need from one another. */
export interface Grammar {
  expression(p: Cursor): Expression;
  assignment(p: Cursor): Expression;
  integer(p: Cursor): bigint;
  /** Gives an array of unknown length its length. */
  initializer(p: Cursor, type: Type): { type: Type; initializer: Initializer };
  block(p: Cursor): Statement[];
}

export class Cursor {
  readonly grammar: Grammar;
  readonly evaluator: Evaluator;
  readonly definitions: Definition[] = [];
  /** The function being read. */
  definition: Definition | undefined;
  mayContract = true;
  readonly #tokens: readonly Token[];
  readonly #scopes: Map<string, Meaning>[] = [new Map()];
  #position = 0;
  #depth = 0;

  constructor(tokens: readonly Token[], grammar: Grammar, evaluator: Evaluator) {
    this.#tokens = tokens;
    this.grammar = grammar;
    this.evaluator = evaluator;
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.#position + ahead] ?? this.#tokens.at(-1)!;
  }

  next(): Token {
    const token = this.peek();
    if (token.kind === 'end') throw this.expected('more');
    this.#position++;
    return token;
  }

  is(text: string): boolean {
    return this.peek().text === text;
  }

  accept(text: string): boolean {
    if (!this.is(text)) return false;
    this.#position++;
    return true;
  }

  expect(text: string): Token {
    if (!this.is(text)) throw this.expected(`\`${text}\``);
    return this.next();
  }

  name(): Token {
    if (this.peek().kind !== 'name') throw this.expected('a name');
    return this.next();
  }

  expected(what: string): Refusal {
    const { kind, text, at } = this.peek();
    const code = `U+${text.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
    const stray = /^["']/.test(text) ? 'a quote that is not closed, or holds too much' : `the stray character ${code}`;
    const found = kind === 'end' ? 'the end' : kind === 'stray' ? stray : quote(text);
    return new Refusal(`expected ${what}, but found ${found}`, at);
  }

  /** From `start` to the last token read, where they stand in one file. */
  since(start: Span): Span {
    const { source, end } = this.peek(-1).at;
    return source === start.source && end > start.end ? { ...start, end } : start;
  }

  /** Items with commas between them, up to and including `close`. */
  list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    if (this.accept(close)) return items;
    do items.push(item());
    while (this.accept(',') && !(close === '}' && this.is(close)));
    this.expect(close);
    return items;
  }

  /** Passes a bracket and all that it holds. */
  skipBrackets(): void {
    this.expect('(');
    for (let depth = 1; depth > 0; ) {
      const { text } = this.next();
      depth += text === '(' ? 1 : text === ')' ? -1 : 0;
    }
  }

  acceptPragma(): boolean {
    if (this.peek().kind !== 'pragma') return false;
    this.mayContract = !this.next().text.endsWith('OFF');
    return true;
  }

  nested<T>(read: () => T): T {
    if (++this.#depth > LIMITS.nesting) throw pastLimit('the nesting here', LIMITS.nesting, this.peek().at);
    const result = read();
    this.#depth--;
    return result;
  }

  scoped<T>(read: () => T): T {
    const { mayContract } = this;
    this.#scopes.push(new Map());
    const result = read();
    this.#scopes.pop();
    this.mayContract = mayContract;
    return result;
  }

  lookUp(name: string): Meaning | undefined {
    const meaning = this.#scopes.findLast((scope) => scope.has(name))?.get(name);
    const type = meaning ? undefined : BUILTIN_TYPEDEFS.get(name);
    return type ? { kind: 'type', type } : meaning;
  }

  lookUpHere(name: string): Meaning | undefined {
    return this.#scopes.at(-1)!.get(name);
  }

  bind(name: string, meaning: Meaning, at: Span | undefined): void {
    const earlier = this.lookUpHere(name);
    if (earlier && !(earlier.kind === 'type' && meaning.kind === 'type')) {
      throw new Refusal(`${quote(name)} is declared twice`, at);
    }
    this.#scopes.at(-1)!.set(name, meaning);
  }
}
