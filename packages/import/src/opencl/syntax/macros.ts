/** Macro definitions and their expansion, as in C99. */
import type { Span } from '@lockstep-gpu/compiler';
import { pastLimit, Refusal } from '../../shared/refusal.ts';
import { LIMITS } from '../limits.ts';
import { quote, spell, type Token, tokenize } from './tokens.ts';

interface Macro {
  /** Undefined for a macro without brackets. */
  readonly params: readonly string[] | undefined;
  readonly isVariadic: boolean;
  readonly body: readonly Token[] | ((at: Span) => string);
}

/** What remains to be scanned, last first. A string marks the end of that macro's expansion. */
type Pending = (Token | string)[];

/** A macro can double a token's length at each step by pasting or quoting it. */
const LONGEST_TOKEN = 4096;

function oneToken(text: string, like: Token): Token {
  if (text.length > LONGEST_TOKEN) throw pastLimit('the length of a token that a macro makes', LONGEST_TOKEN, like.at);
  const tokens = /^\/[/*]/.test(text) ? [] : tokenize(text, 0).flat();
  if (tokens.length !== 1) throw new Refusal(`a macro makes ${quote(text)}, which is not one token`, like.at);
  return { kind: tokens[0]!.kind, text, at: like.at, hasSpaceBefore: like.hasSpaceBefore };
}

function readParams(name: Token, rest: readonly Token[]): Macro {
  const close = rest.findIndex(({ text }) => text === ')');
  const list = rest.slice(1, close);
  const shape = list.map(({ kind, text }) => (kind === 'name' ? 'n' : text)).join('');
  if (close < 0 || !/^((n,)*(n|n?\.\.\.))?$/.test(shape)) {
    throw new Refusal(`the parameters of macro ${quote(name.text)} are malformed`, name.at);
  }
  const params = list.filter(({ kind }) => kind === 'name').map(({ text }) => text);
  if (/(^|,)\.\.\.$/.test(shape)) params.push('__VA_ARGS__');
  return { params, isVariadic: shape.endsWith('...'), body: rest.slice(close + 1) };
}

export class Macros {
  readonly #macros = new Map<string, Macro>();
  readonly #expanding = new Set<string>();
  #made = 0;
  #depth = 0;

  has(name: string): boolean {
    return this.#macros.has(name);
  }

  delete(name: string): void {
    this.#macros.delete(name);
  }

  /** `rest` is what follows the name in a `#define`. */
  define(name: Token, rest: readonly Token[]): void {
    const hasParams = rest[0]?.text === '(' && !rest[0].hasSpaceBefore;
    const macro = hasParams ? readParams(name, rest) : { params: undefined, isVariadic: false, body: rest };
    const body = macro.body as readonly Token[];
    if (body[0]?.text === '##' || body.at(-1)?.text === '##') {
      throw new Refusal(`macro ${quote(name.text)} starts or ends with \`##\``, name.at);
    }
    this.#macros.set(name.text, macro);
  }

  /** For macros such as `__LINE__`. */
  defineComputed(name: string, body: (at: Span) => string): void {
    this.#macros.set(name, { params: undefined, isVariadic: false, body });
  }

  /** `more` gives further tokens if a macro's arguments go on past the end of these. */
  expand(tokens: readonly Token[], more?: () => readonly Token[] | undefined): Token[] {
    const pending: Pending = tokens.toReversed();
    const result: Token[] = [];
    for (let token = this.#take(pending); token; token = this.#take(pending)) {
      const macro = token.kind === 'name' && !token.isPainted && this.#macros.get(token.text);
      const args = macro && (macro.params ? this.#readArguments(token, macro, pending, more) : []);
      if (!args) {
        result.push(token);
        continue;
      }
      const body = this.#substitute(token, macro, args);
      this.#expanding.add(token.text);
      pending.push(token.text);
      for (let i = body.length - 1; i >= 0; i--) pending.push(body[i]!);
    }
    return result;
  }

  #take(pending: Pending, more?: () => readonly Token[] | undefined): Token | undefined {
    for (;;) {
      const next = pending.pop();
      if (typeof next === 'string') this.#expanding.delete(next);
      else if (next) return this.#expanding.has(next.text) ? { ...next, isPainted: true } : next;
      else {
        const line = more?.();
        if (!line) return undefined;
        for (const token of line.toReversed()) pending.push(token);
      }
    }
  }

  #spend(tokens: number, name: Token): void {
    this.#made += tokens;
    if (this.#made <= LIMITS.macroTokens) return;
    throw pastLimit(`in macro ${quote(name.text)}, the number of tokens that macros make`, LIMITS.macroTokens, name.at);
  }

  /** Undefined if no bracket follows, so that the name is not a use of the macro. */
  #readArguments(name: Token, macro: Macro, pending: Pending, more?: () => readonly Token[] | undefined) {
    const open = this.#take(pending, more);
    if (open?.text !== '(') {
      if (open) pending.push(open);
      return undefined;
    }
    const count = macro.params!.length;
    const args: Token[][] = [[]];
    for (let depth = 0; ; ) {
      const token = this.#take(pending, more);
      if (!token) throw new Refusal(`the arguments of macro ${quote(name.text)} are never closed`, name.at);
      this.#spend(1, name);
      if (token.text === '(') depth++;
      if (token.text === ')' && depth-- === 0) break;
      if (token.text === ',' && depth === 0 && !(macro.isVariadic && args.length === count)) args.push([]);
      else args.at(-1)!.push(token);
    }
    if (macro.isVariadic && args.length === count - 1) args.push([]);
    const given = count === 0 && args.length === 1 && args[0]!.length === 0 ? 0 : args.length;
    if (given !== count) throw new Refusal(`macro ${quote(name.text)} takes ${count} arguments, not ${given}`, name.at);
    return args;
  }

  #expandArgument(tokens: readonly Token[], name: Token): Token[] {
    if (++this.#depth > LIMITS.nesting) throw pastLimit('the nesting of macro arguments', LIMITS.nesting, name.at);
    const expanded = this.expand(tokens);
    this.#depth--;
    return expanded;
  }

  /** The body's own tokens take the position of the use, which is the line that an error should name. */
  #substitute(name: Token, { params, isVariadic, body }: Macro, args: readonly Token[][]): Token[] {
    if (typeof body === 'function') return [oneToken(body(name.at), name)];
    const paramOf = (token: Token | undefined) => (params && token ? params.indexOf(token.text) : -1);
    const expanded: Token[][] = [];
    const result: Token[] = [];
    let wasEmpty = false;
    for (let i = 0; i < body.length; i++) {
      const isPasted = body[i]!.text === '##';
      const token = body[isPasted ? ++i : i];
      if (!token) break;
      const own = { ...token, at: name.at, hasSpaceBefore: i === 0 ? name.hasSpaceBefore : token.hasSpaceBefore };
      const param = paramOf(token);
      let piece = [own];
      if (token.text === '#' && paramOf(body[i + 1]) >= 0) {
        piece = [oneToken(JSON.stringify(spell(args[paramOf(body[++i])]!)), own)];
      } else if (param >= 0 && (isPasted || body[i + 1]?.text === '##')) piece = args[param]!;
      else if (param >= 0) piece = expanded[param] ??= this.#expandArgument(args[param]!, name);
      this.#spend(piece.length + 1, name);

      const last = isPasted && !wasEmpty ? result.at(-1) : undefined;
      // `, ## __VA_ARGS__` drops the comma when there are no such arguments.
      const isOptionalComma = last?.text === ',' && isVariadic && param === params!.length - 1;
      if (isOptionalComma && piece.length === 0) result.pop();
      for (const [n, each] of piece.entries()) {
        if (n > 0) result.push(each);
        else if (last && !isOptionalComma) result[result.length - 1] = oneToken(last.text + each.text, last);
        else result.push({ ...each, hasSpaceBefore: own.hasSpaceBefore });
      }
      wasEmpty = piece.length === 0 && (wasEmpty || !isPasted);
    }
    return result;
  }
}
