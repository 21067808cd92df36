/** Checks what a caller passes beside the source. */
import { ArgumentError } from '@lockstep-gpu/core';

type Rule = readonly [isValid: (value: unknown) => boolean, form: string];

const isRecord = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const recordOf = (types: readonly string[]) => (value: unknown) =>
  isRecord(value) && Object.values(value).every((item) => item !== null && types.includes(typeof item));

const STRINGS: Rule = [
  (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
  'a list of strings',
];
const FLAG: Rule = [(value) => typeof value === 'boolean', 'true or false'];

/** An option has one form, whatever the language. */
const RULES = {
  file: [(value) => typeof value === 'string', 'a string'],
  kernels: STRINGS,
  checked: FLAG,
  keepSubnormals: FLAG,
  defines: [recordOf(['string', 'number', 'bigint', 'boolean']), 'an object of strings, numbers or booleans'],
  includes: [recordOf(['string']), 'an object of strings'],
  includeDirs: STRINGS,
  options: STRINGS,
  params: [recordOf(['object']), 'an object that gives, by entry, a list of names or an object of types'],
  constants: [recordOf(['number', 'boolean']), 'an object of numbers'],
} satisfies Record<string, Rule>;

export function checkArguments(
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
  if (!isRecord(options)) throw new ArgumentError(`the options for ${language} must be an object`);
  for (const [key, value] of Object.entries(options)) {
    const name = known.find((each) => each === key);
    if (!name) {
      throw new ArgumentError(`\`${key}\` is not an option for ${language}; the options are ${known.join(', ')}`);
    }
    const [isValid, form] = RULES[name];
    if (value !== undefined && !isValid(value)) throw new ArgumentError(`the option \`${name}\` must be ${form}`);
  }
}
