/** Gives a driver's compiler one text, since it cannot see the includes and defines that were passed to Lockstep. */
import { absolute, findInclude } from '../opencl/syntax/includes.ts';
import type { PreprocessorOptions } from '../opencl/syntax/preprocessor.ts';
import { ImportError } from '../shared/errors.ts';
import { ComputedIncludes } from './computed-includes.ts';

const MOST_CHARACTERS = 2 ** 24;
const COMMENT_OR_STRING = /\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|"(?:\\.|[^"\\\n])*"/.source;
const REST_OF_LINE = String.raw`(?:[^\n"/\\]+|${COMMENT_OR_STRING}|\\\n|.)*`;
const KINDS = [
  String.raw`include[ \t]*["<]([^">\n]+)[">]`,
  String.raw`(pragma[ \t]+once\b)`,
  String.raw`include[ \t]+(\w${REST_OF_LINE})`,
  String.raw`define[ \t]+(\w${REST_OF_LINE})`,
];
/** Comments and strings are matched so that a directive inside one is passed over. */
const DIRECTIVE = new RegExp(String.raw`${COMMENT_OR_STRING}|^[ \t]*#[ \t]*(?:${KINDS.join('|')})`, 'gm');

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;
const GUARD = /^\s*#\s*(pragma\s+once|if(?:ndef\s|\s*!\s*defined)[\s(]*(\w+)[\s)]*#\s*define\s+\2\b)/;

export const plainText = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/** An include that is not found is left for the compiler, which may have it or never reach it. */
export function selfContained(source: string, options: PreprocessorOptions): string {
  const computed = new ComputedIncludes();
  for (;;) {
    const { markCount } = computed;
    const text = readWhole(source, options, computed);
    if (computed.markCount === markCount) return text;
  }
}

function readWhole(source: string, options: PreprocessorOptions, computed: ComputedIncludes): string {
  const guards = new Map<string, string>();
  let room = MOST_CHARACTERS;

  function expand(raw: string, file: string | undefined, label: string, open: readonly (string | undefined)[]): string {
    const text = plainText(raw);
    room -= text.length + label.length + 1;
    if (room < 0) throw new ImportError(`${label} and its includes pass ${MOST_CHARACTERS} characters`, [], undefined);
    let [line, counted, isOnce] = [1, 0, false];
    /** Numbers the next line as the one that `end` is in, or as the one after it. */
    const resumeAt = (end: number, linesOn: number) => {
      for (; counted < end; counted++) if (text[counted] === '\n') line++;
      return `\n#line ${line + linesOn} ${JSON.stringify(label)}`;
    };
    const include = (name: string) => {
      const found = findInclude(name, file, options, MOST_CHARACTERS);
      if (!found || found === 'too large') return undefined;
      if (found.file === file || open.includes(found.file)) {
        return GUARD.test(found.text.replace(COMMENT, ''))
          ? ''
          : `#error ${JSON.stringify(name)} includes itself without a guard`;
      }
      return `#line 1 ${JSON.stringify(name)}\n${expand(found.text, found.file, name, [...open, file])}`;
    };
    type Part = string | undefined;
    const body = text.replace(
      DIRECTIVE,
      (match, name: Part, once: Part, operand: Part, definition: Part, at: number) => {
        const end = at + match.length;
        if (once && open.length > 0) {
          isOnce = true;
          return '';
        }
        if (definition) {
          const mark = computed.define(definition);
          return mark ? match + mark + resumeAt(end, 1) : match;
        }
        if (operand) {
          const branches = computed.choicesFor(operand).flatMap(({ condition, name }) => {
            const included = include(name);
            return included === undefined ? [] : `if ${condition}\n${included}\n`;
          });
          return branches.length > 0 ? `#${branches.join('#el')}#else\n${match}\n#endif${resumeAt(end, 1)}` : match;
        }
        const included = name && include(name);
        return included === undefined ? match : included && `${included}${resumeAt(end, 0)}\n`;
      },
    );
    if (!isOnce) return body;
    const key = absolute(file!);
    if (!guards.has(key)) guards.set(key, `LOCKSTEP_ONCE_${guards.size}`);
    return `#ifndef ${guards.get(key)}\n#define ${guards.get(key)}\n#line 1\n${body}\n#endif`;
  }

  const defines = Object.entries(options.defines ?? {}).map(([name, value]) => {
    const definition = `${name} ${typeof value === 'boolean' ? Number(value) : value}`;
    return `#define ${definition}${computed.define(definition)}\n`;
  });
  const text = expand(source, options.file, options.file?.replace(/^.*[\\/]/, '') ?? 'source', []);
  return defines.length > 0 ? `${defines.join('')}#line 1\n${text}` : text;
}
