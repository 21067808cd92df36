/** Checks of what users pass, and of what is read back from Redis and the store. No message repeats a value. */
import { ArgumentError } from '@lockstep-gpu/core';
import { z } from 'zod';
import { MalformedJobError } from './errors.ts';

const LONGEST_TIMER = 2 ** 31 - 1;

export const Name = z.string().regex(/^[\w.-]{1,128}$/, 'use 1 to 128 letters, digits, dots, dashes and underscores');
export const Count = z.int().min(0);
export const Interval = z.int().min(1).max(LONGEST_TIMER);

export const callback = <F>() => z.custom<F>((value) => typeof value === 'function', 'expected a function');

const problemIn = ({ issues: [issue] }: z.ZodError) =>
  `${issue!.path.length > 0 ? `\`${issue!.path.join('.')}\`: ` : ''}${issue!.message}`;

export function checked<T>(call: string, schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (error) throw new ArgumentError(`${call}: ${problemIn(error)}`);
  return data;
}

export function readJson<T>(what: string, schema: z.ZodType<T>, text: string): T {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    throw new MalformedJobError(`${what} is invalid: ${error instanceof z.ZodError ? problemIn(error) : 'not JSON'}`);
  }
}
