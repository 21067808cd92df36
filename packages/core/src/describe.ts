const SHOWN_CHARACTERS = 40;

/** The built-in name of a value's class, which unlike `instanceof` also holds for values from another realm. */
export const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** A wrong value, as an error message shows it. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return `the string ${JSON.stringify(value.slice(0, SHOWN_CHARACTERS))}`;
  if (typeof value === 'bigint') return `the bigint ${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value) && value.length <= 4 && value.every((item) => typeof item === 'number')) {
    return `[${value.join(', ')}]`;
  }
  const tag = tagOf(value);
  const name = tag === 'Object' || tag === 'Array' ? tag.toLowerCase() : tag;
  return `${/^[aeio]/i.test(name) ? 'an' : 'a'} ${name}`;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** How every message about a kernel starts. */
export const inKernel = (name: string): string => `in kernel ${JSON.stringify(name)}`;

export const isRecord = (value: unknown): value is Readonly<Record<string, unknown>> => tagOf(value) === 'Object';

export const isCount = (value: unknown): value is number => Number.isInteger(value) && (value as number) >= 0;
