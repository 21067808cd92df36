/** The checks of an options object, for every package. `call` is the function's name, and `path` leads to a nested one. */
import { describe, isRecord } from './describe.ts';
import { ArgumentError } from './errors.ts';

/** For each option, its form in words and the test of it. */
export type OptionRules<Name extends string = string> = Readonly<
  Record<Name, readonly [form: string, accepts: (value: unknown) => boolean]>
>;

/** The rules that many options share. */
export const OPTION_RULES: OptionRules<'any' | 'flag' | 'string' | 'function'> = {
  any: ['anything', () => true],
  flag: ['true or false', (value) => typeof value === 'boolean'],
  string: ['a string', (value) => typeof value === 'string'],
  function: ['a function', (value) => typeof value === 'function'],
};

/** Throws an `ArgumentError` for a misspelt option, which would otherwise be ignored, or for what is no plain object. */
export function checkOptionNames(call: string, options: unknown, names: readonly string[], path = ''): void {
  if (options === undefined) return;
  if (!isRecord(options)) {
    throw new ArgumentError(`${call}(): the options must be { ${names.join(', ')} }, not ${describe(options)}`);
  }
  for (const name in options) {
    if (names.includes(name)) continue;
    throw new ArgumentError(`${call}(): \`${path}${name}\` is not an option. The options are ${names.join(', ')}.`);
  }
}

/** Checks the names, and each value that is not undefined. */
export function checkOptions(call: string, options: unknown, rules: OptionRules, path = ''): void {
  checkOptionNames(call, options, Object.keys(rules), path);
  for (const [name, value] of Object.entries(options ?? {})) {
    const [form, accepts] = rules[name]!;
    if (value === undefined || accepts(value)) continue;
    throw new ArgumentError(`${call}(): \`${path}${name}\` must be ${form}, not ${describe(value)}`);
  }
}
