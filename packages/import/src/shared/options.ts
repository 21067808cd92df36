/** Checks what a caller passes beside the source. */
import { ArgumentError, checkOptions, OPTION_RULES, type OptionRules } from '@lockstep-gpu/core';

const isRecord = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const recordOf = (types: readonly string[]) => (value: unknown) =>
  isRecord(value) && Object.values(value).every((item) => item !== null && types.includes(typeof item));

const STRINGS: OptionRules[string] = [
  'a list of strings',
  (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
];

/** An option has one form, whatever the language. */
const RULES = {
  file: OPTION_RULES.string,
  kernels: STRINGS,
  checked: OPTION_RULES.flag,
  keepSubnormals: OPTION_RULES.flag,
  defines: ['an object of strings, numbers or booleans', recordOf(['string', 'number', 'bigint', 'boolean'])],
  includes: ['an object of strings', recordOf(['string'])],
  includeDirs: STRINGS,
  options: STRINGS,
  params: ['an object that gives, by entry, a list of names or an object of types', recordOf(['object'])],
  constants: ['an object of numbers', recordOf(['number', 'boolean'])],
} satisfies OptionRules;

export function checkArguments(
  call: string,
  language: string,
  source: unknown,
  options: unknown,
  known: readonly (keyof typeof RULES)[],
): void {
  if (typeof source !== 'string') {
    throw new ArgumentError(`${language} must be a string; read a file with the 'utf8' encoding`);
  }
  if (/^[^\n;{#]{1,1024}\.(cl|ptx|wgsl)$/.test(source) && !source.includes('//')) {
    throw new ArgumentError(`"${source}" is a file's name, not ${language}; read the file with the 'utf8' encoding`);
  }
  checkOptions(call, options, Object.fromEntries(known.map((name) => [name, RULES[name]])));
}
