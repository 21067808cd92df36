/** Parsers for the values of options. */
import { InvalidArgumentError, Option } from 'commander';
import { BACKEND_NAMES } from './backends.ts';
import { suggest } from './suggest.ts';

export const numberThat = (isValid: (value: number) => boolean, what: string) => (text: string) => {
  if (text.trim() === '' || !isValid(Number(text))) throw new InvalidArgumentError(`Expected ${what}.`);
  return Number(text);
};

export const integerFrom = (least: number, most: number) =>
  numberThat((n) => Number.isInteger(n) && n >= least && n <= most, `a whole number from ${least} to ${most}`);

export const seconds = numberThat((n) => n >= 0.1 && n <= 86_400, 'a number from 0.1 to 86400');

export const repeated = (text: string, earlier: readonly string[] = []) => [...earlier, text];

export const oneOf = (noun: string, names: readonly string[]) => (text: string) => {
  if (names.includes(text)) return text;
  throw new InvalidArgumentError(
    `There is no ${noun} "${text}". Choose from ${names.join(', ')}.${suggest(text, names)}`,
  );
};

export const backendOption = (description: string) =>
  new Option('-b, --backend <names>', description).argParser((text, earlier: readonly string[] = []) => [
    ...new Set([...earlier, ...text.split(',').map((name) => oneOf('backend', BACKEND_NAMES)(name.trim()))]),
  ]);

export const deviceOption = () =>
  new Option('-d, --device <device>', "a device's index, or part of its name").argParser((text) =>
    /^\d+$/.test(text) ? Number(text) : text,
  );
