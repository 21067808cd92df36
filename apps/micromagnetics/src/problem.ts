/** What to simulate: a box of one material. All units are SI, and fields are in tesla. */
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import type { Dim3 } from '@lockstep-gpu/core';
import { z } from 'zod';

const triple = (each: z.ZodNumber) => z.tuple([each, each, each]);
const positive = z.number().positive();

/** Seven slopes of three components for each cell must fit in one buffer. */
const MOST_CELLS = 1e8;

/** Both tensors are slow or inexact for flatter cells. */
const MOST_ASPECT = 100;

export const volumeOf = ([x, y, z]: Dim3): number => x * y * z;

export const Problem = z
  .strictObject({
    cells: triple(z.int().positive()).refine((cells) => volumeOf(cells) <= MOST_CELLS, `Too many: over ${MOST_CELLS}`),
    size: triple(positive.max(1e-2, 'Too big: expected metres, such as 500e-9')),
    saturation: positive.max(1e8, 'Too big: expected A/m, such as 800e3'),
    exchange: z.number().nonnegative().max(1e-8, 'Too big: expected J/m, such as 13e-12'),
    damping: z.number().nonnegative(),
    gamma: z.number().min(1e9, 'Too small: expected rad/(T s), such as 1.7595e11, not m/(A s)').default(1.7595e11),
    tensor: z.enum(['newell', 'mumax3']).default('newell'),
    initial: triple(z.number()).refine((vector) => vector.some(Boolean), 'Expected a direction, not zero'),
    relax: z.boolean().default(false),
    field: triple(z.number().refine((tesla) => Math.abs(tesla) <= 1000, 'Too big: expected tesla, not A/m')).default([
      0, 0, 0,
    ]),
    duration: positive.max(1e-3, 'Too big: expected seconds, such as 1e-9'),
    samples: z.int().min(1).max(1e6).default(200),
    tolerance: z.number().min(1e-7).max(1e-2).default(1e-5),
  })
  .refine(({ size, cells }) => {
    const sides = size.map((side, axis) => side / cells[axis]!);
    return Math.max(...sides) <= MOST_ASPECT * Math.min(...sides);
  }, `Expected cells whose sides are within a factor of ${MOST_ASPECT}: check \`size\` and \`cells\``);
export type Problem = z.infer<typeof Problem>;

export const shippedProblem = (name: string): string =>
  fileURLToPath(new URL(`../problems/${name}.json`, import.meta.url));

export async function readProblem(file: string): Promise<Problem> {
  // A TextDecoder drops the byte order mark that some editors write.
  const text = new TextDecoder().decode(await readFile(file));
  try {
    return Problem.parse(JSON.parse(text));
  } catch (error) {
    throw new Error(`${file} is not a problem:\n${error instanceof z.ZodError ? z.prettifyError(error) : error}`);
  }
}

export const MU0 = 4e-7 * Math.PI;

export const eachAxis = (make: (axis: 0 | 1 | 2) => number): Dim3 => [make(0), make(1), make(2)];

export const cellSizeOf = ({ size, cells }: Problem): Dim3 => eachAxis((axis) => size[axis] / cells[axis]);
