/** Directives: from source text to the tokens that the parser sees. */
import type { Source, Span } from '@lockstep-gpu/compiler';
import { pastLimit, Refusal } from '../../shared/refusal.ts';
import { LIMITS } from '../limits.ts';
import { absolute, findInclude, type IncludeOptions } from './includes.ts';
import { Macros } from './macros.ts';
import { PREDEFINED } from './predefined.ts';
import { quote, spell, type Token, tokenize } from './tokens.ts';

export interface PreprocessorOptions extends IncludeOptions {
  /** As with `-D`: `{ N: 64, REAL: 'float', 'SQUARE(x)': '((x) * (x))' }`. `true` is 1 and `false` is 0. */
  readonly defines?: Readonly<Record<string, string | number | bigint | boolean>> | undefined;
}

interface Conditional {
  readonly opening: Token;
  isActive: boolean;
  /** No later branch may be taken. */
  isSettled: boolean;
  hasElse: boolean;
}

interface File {
  readonly source: number;
  readonly lines: readonly Token[][];
}

const PREDEFINED_LINES = tokenize(PREDEFINED.join('\n'), 0);
/** Pragmas that change what a program means. C has all others ignored. */
const REFUSED_PRAGMAS = /^(pack\b|OPENCL SELECT_ROUNDING_MODE|(push|pop)_macro)/;

export class Preprocessor {
  readonly #sources: Source[];
  readonly #options: PreprocessorOptions;
  readonly #isTrue: (condition: Token[]) => boolean;
  readonly #macros = new Macros();
  readonly #files = new Map<string, File>();
  readonly #includedOnce = new Set<number>();
  /** By source, its latest `#line`. Errors still name the text's own lines. */
  readonly #renumberings = new Map<number, { at: Span; line: number; file: string | undefined }>();
  readonly #open: File[] = [];
  readonly #output: Token[] = [];
  #characters = 0;
  #tokensRead = 0;

  /** Adds each text that it reads to `sources`. `isTrue` evaluates a constant expression. */
  constructor(sources: Source[], options: PreprocessorOptions, isTrue: (condition: Token[]) => boolean) {
    this.#sources = sources;
    this.#options = options;
    this.#isTrue = isTrue;
  }

  run(text: string): Token[] {
    const { file = '<source>', defines = {} } = this.#options;
    const main = this.#load(file, text, undefined);
    for (const [name, ...rest] of PREDEFINED_LINES) this.#macros.define(name!, rest);
    this.#macros.defineComputed(
      '__FILE__',
      ({ source }) => this.#renumberings.get(source)?.file ?? JSON.stringify(this.#sources[source]!.file),
    );
    this.#macros.defineComputed('__LINE__', (at) => {
      const from = this.#renumberings.get(at.source);
      return String(this.#lineOf(at) + (from ? from.line - this.#lineOf(from.at) - 1 : 0));
    });
    for (const [name, value] of Object.entries(defines)) {
      const definition = `${name} ${typeof value === 'boolean' ? Number(value) : value}`;
      const [first, ...rest] = this.#load(`<defines.${name}>`, definition, undefined).lines.flat();
      this.#macros.define(this.#macroName(first, undefined), rest);
    }
    this.#read(main);
    const end = this.#sources[main.source]!.text.trimEnd().length;
    this.#output.push({ kind: 'end', text: '', at: { source: main.source, start: end, end }, hasSpaceBefore: true });
    return this.#output;
  }

  #lineOf({ source, start }: Span): number {
    // Counting lines is charged as reading, which bounds the time that many uses take.
    this.#spend(start >> 6, { source, start, end: start });
    return this.#sources[source]!.text.slice(0, start).split(/\r\n?|\n/).length;
  }

  #spend(tokens: number, at: Span): void {
    this.#tokensRead += tokens;
    if (this.#tokensRead > LIMITS.fileTokens) throw pastLimit('the number of tokens read', LIMITS.fileTokens, at);
  }

  #load(file: string, text: string, at: Span | undefined): File {
    const known = this.#files.get(absolute(file));
    if (known) return known;
    this.#characters += text.length;
    if (this.#characters > LIMITS.characters) {
      throw pastLimit(`with ${file}, the number of characters of source`, LIMITS.characters, at);
    }
    const source = this.#sources.push({ file, text: text.replace(/^\ufeff/, '') }) - 1;
    const loaded = { source, lines: tokenize(this.#sources[source]!.text, source) };
    this.#files.set(absolute(file), loaded);
    return loaded;
  }

  #read(file: File): void {
    this.#open.push(file);
    this.#renumberings.delete(file.source);
    const conditionals: Conditional[] = [];
    let next = 0;
    /** Obeys directives up to the next line of text. */
    const nextLine = (isInMacro: boolean): Token[] | undefined => {
      while (next < file.lines.length) {
        const line = file.lines[next]!;
        const isActive = conditionals.at(-1)?.isActive ?? true;
        if (isInMacro && isActive && line[0]!.text === '#' && line[1]?.text === 'include') return undefined;
        next++;
        this.#spend(isActive ? line.length : 1, line[0]!.at);
        if (line[0]!.text !== '#') {
          if (isActive) return line;
        } else if (line[1] && !this.#conditional(line[1], line.slice(2), conditionals) && isActive) {
          this.#directive(line[1], line.slice(2));
        }
      }
      return undefined;
    };
    for (let line = nextLine(false); line; line = nextLine(false)) {
      const tokens = this.#macros.expand(line, () => nextLine(true));
      for (let i = 0; i < tokens.length; i++) {
        const token = tokens[i]!;
        if (token.text === '_Pragma' && tokens[i + 2]?.kind === 'string' && tokens[i + 3]?.text === ')') {
          this.#pragma(tokens[i + 2]!.text.slice(1, -1).trim().replace(/\s+/g, ' '), token);
          i += 3;
        } else this.#output.push(token);
      }
    }
    const unclosed = conditionals.at(-1)?.opening;
    if (unclosed) throw new Refusal(`this \`#${unclosed.text}\` has no \`#endif\``, unclosed.at);
    this.#open.pop();
  }

  /** Returns false for any other directive. */
  #conditional(directive: Token, rest: Token[], open: Conditional[]): boolean {
    const { text, at } = directive;
    if (text === 'if' || text === 'ifdef' || text === 'ifndef') {
      const isSkipped = open.at(-1)?.isActive === false;
      const isActive = !isSkipped && this.#holds(directive, rest);
      open.push({ opening: directive, isActive, isSettled: isSkipped || isActive, hasElse: false });
      return true;
    }
    if (text !== 'elif' && text !== 'else' && text !== 'endif') return false;
    const current = open.at(-1);
    if (!current) throw new Refusal(`this \`#${text}\` has no \`#if\``, at);
    if (text === 'endif') open.pop();
    else if (current.hasElse) throw new Refusal(`this \`#${text}\` follows an \`#else\``, at);
    else {
      current.hasElse = text === 'else';
      current.isActive = !current.isSettled && (current.hasElse || this.#holds(directive, rest));
      current.isSettled ||= current.isActive;
    }
    return true;
  }

  #holds(directive: Token, rest: readonly Token[]): boolean {
    if (directive.text.endsWith('def')) {
      return this.#macros.has(this.#macroName(rest[0], directive).text) === (directive.text === 'ifdef');
    }
    // Here every integer has 64 bits, and a name that is not a macro is 0.
    const tokens = this.#resolveDefined(this.#macros.expand(this.#resolveDefined(rest))).map((token): Token => {
      if (token.kind === 'name') return { ...token, kind: 'number', text: '0L' };
      return token.kind === 'number' && !/l/i.test(token.text) ? { ...token, text: `${token.text}L` } : token;
    });
    return this.#isTrue([...tokens, { ...(rest.at(-1) ?? directive), kind: 'end', text: '' }]);
  }

  #resolveDefined(tokens: readonly Token[]): Token[] {
    const resolved: Token[] = [];
    for (let i = 0; i < tokens.length; i++) {
      const token = tokens[i]!;
      if (token.text !== 'defined') {
        resolved.push(token);
        continue;
      }
      const hasBrackets = tokens[i + 1]?.text === '(' && tokens[i + 3]?.text === ')';
      const name = this.#macroName(tokens[i + (hasBrackets ? 2 : 1)], token);
      resolved.push({ ...token, kind: 'number', text: this.#macros.has(name.text) ? '1' : '0' });
      i += hasBrackets ? 3 : 1;
    }
    return resolved;
  }

  #macroName(token: Token | undefined, after: Token | undefined): Token {
    if (token?.kind === 'name') return token;
    throw new Refusal("expected a macro's name", (token ?? after)?.at);
  }

  #directive(directive: Token, rest: Token[]): void {
    const { text, at } = directive;
    if (text === 'define') this.#macros.define(this.#macroName(rest[0], directive), rest.slice(1));
    else if (text === 'undef') this.#macros.delete(this.#macroName(rest[0], directive).text);
    else if (text === 'include') this.#include(directive, rest);
    else if (text === 'pragma') this.#pragma(spell(rest), directive);
    else if (text === 'error') throw new Refusal(`#error ${spell(rest).slice(0, 500)}`, at);
    else if (text === 'line') this.#renumber(at, this.#macros.expand(rest));
    else if (directive.kind === 'number') this.#renumber(at, [directive, ...rest]);
    else if (text !== 'warning') {
      throw new Refusal(`${quote(`#${text}`)} is not a directive`, at);
    }
  }

  #renumber(at: Span, [line, name]: readonly Token[]): void {
    if (!/^\d{1,10}$/.test(line?.text ?? '')) throw new Refusal('`#line` takes a number', at);
    const file = name?.kind === 'string' ? name.text : this.#renumberings.get(at.source)?.file;
    this.#renumberings.set(at.source, { at, line: Number(line!.text), file });
  }

  #pragma(text: string, token: Token): void {
    if (REFUSED_PRAGMAS.test(text)) throw new Refusal(`${quote(`#pragma ${text}`)} is not supported`, token.at);
    if (text === 'once') this.#includedOnce.add(this.#open.at(-1)!.source);
    const contraction = /^(?:OPENCL|STDC) FP_CONTRACT\b ?(.*)/.exec(text)?.[1];
    if (contraction === undefined) return;
    if (!/^(ON|OFF|DEFAULT)$/.test(contraction)) throw new Refusal('FP_CONTRACT takes ON, OFF or DEFAULT', token.at);
    this.#output.push({ ...token, kind: 'pragma', text: `FP_CONTRACT ${contraction}` });
  }

  #include({ at }: Token, rest: Token[]): void {
    const operand = spell(rest[0]?.kind === 'name' ? this.#macros.expand(rest) : rest);
    const name = /^(?:"([^"\0]+)"|<([^>\0]+)>)/.exec(operand)?.slice(1).find(Boolean);
    if (!name) throw new Refusal('`#include` takes "a file" or <a file>', at);
    const fileOf = ({ source }: File) => this.#sources[source]!.file;
    const from = this.#open.length > 1 ? fileOf(this.#open.at(-1)!) : this.#options.file;
    // Finding a file costs as much as reading many tokens.
    this.#spend(256, at);
    const found = findInclude(name, from, this.#options, LIMITS.characters);
    if (found === 'too large')
      throw pastLimit(`with ${name}, the number of characters of source`, LIMITS.characters, at);
    if (!found) {
      const fix = "Give its text in `includes`, its folder in `includeDirs`, or the source's path in `file`.";
      throw new Refusal(`the included file ${quote(name)} was not found`, at, fix);
    }
    const file = this.#load(found.file, found.text, at);
    if (this.#includedOnce.has(file.source)) return;
    if (this.#open.length > LIMITS.includeDepth) {
      const start = this.#open.lastIndexOf(file);
      if (start < 0) throw pastLimit('the nesting of includes', LIMITS.includeDepth, at);
      const cycle = [...this.#open.slice(start), file].map(fileOf).join(' → ');
      throw new Refusal(`includes form a cycle: ${cycle}`, at, 'Give the files include guards or `#pragma once`.');
    }
    this.#read(file);
  }
}
