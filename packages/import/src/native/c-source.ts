/** Gives a driver's compiler one text, since it cannot see the includes and defines that were passed to Lockstep. */
import { absolute, findInclude } from '../opencl/syntax/includes.ts';
import type { PreprocessorOptions } from '../opencl/syntax/preprocessor.ts';
import { ImportError } from '../shared/errors.ts';

const MOST_CHARACTERS = 2 ** 24;
/** Comments and strings are matched so that a directive inside one is passed over. */
const DIRECTIVE =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|"(?:\\.|[^"\\\n])*"|^[ \t]*#[ \t]*(?:include[ \t]*["<]([^">\n]+)[">]|(pragma[ \t]+once\b))/gm;

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;
const GUARD = /^\s*#\s*(pragma\s+once|if(?:ndef\s|\s*!\s*defined)[\s(]*(\w+)[\s)]*#\s*define\s+\2\b)/;

export const plainText = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/** An include that is not found is left for the compiler, which may have it or never reach it. */
export function selfContained(source: string, options: PreprocessorOptions): string {
  const guards = new Map<string, string>();
  let room = MOST_CHARACTERS;

  function expand(raw: string, file: string | undefined, label: string, open: readonly (string | undefined)[]): string {
    const text = plainText(raw);
    room -= text.length + label.length + 1;
    if (room < 0) throw new ImportError(`${label} and its includes pass ${MOST_CHARACTERS} characters`, [], undefined);
    let [line, counted, isOnce] = [1, 0, false];
    const body = text.replace(DIRECTIVE, (match, name: string | undefined, once: string | undefined, at: number) => {
      if (once && open.length > 0) {
        isOnce = true;
        return '';
      }
      const found = name === undefined ? undefined : findInclude(name, file, options, MOST_CHARACTERS);
      if (!found || found === 'too large') return match;
      if (found.file === file || open.includes(found.file)) {
        return GUARD.test(found.text.replace(COMMENT, ''))
          ? ''
          : `#error ${JSON.stringify(name)} includes itself without a guard`;
      }
      for (; counted < at; counted++) if (text[counted] === '\n') line++;
      const included = expand(found.text, found.file, name!, [...open, file]);
      return `#line 1 ${JSON.stringify(name)}\n${included}\n#line ${line} ${JSON.stringify(label)}\n`;
    });
    if (!isOnce) return body;
    const key = absolute(file!);
    if (!guards.has(key)) guards.set(key, `LOCKSTEP_ONCE_${guards.size}`);
    return `#ifndef ${guards.get(key)}\n#define ${guards.get(key)}\n#line 1\n${body}\n#endif`;
  }

  const defines = Object.entries(options.defines ?? {}).map(
    ([name, value]) => `#define ${name} ${typeof value === 'boolean' ? Number(value) : value}\n`,
  );
  const text = expand(source, options.file, options.file?.replace(/^.*[\\/]/, '') ?? 'source', []);
  return defines.length > 0 ? `${defines.join('')}#line 1\n${text}` : text;
}
