/** A run on disk: a line of JSON, then m and the table as f32, all in gzip for its checksum. */
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { Problem, volumeOf } from './problem.ts';
import type { State } from './simulation.ts';

const FORMAT = 'lockstep-micromagnetics 1';

const [count, length] = [z.int().nonnegative(), z.number().positive()];

const Header = z.object({
  format: z.literal(FORMAT),
  problem: Problem,
  descent: z.object({ length, torque: z.number(), steps: count, settled: count }).optional(),
  clock: z
    .object({
      left: length,
      dt: length,
      stepsToRow: length,
      row: count,
      steps: count,
      rejected: count,
      accepted: count,
    })
    .optional(),
});

/** Whenever the process dies, the file is the old state or the new. */
export async function writeState(file: string, { m, table, ...rest }: State): Promise<void> {
  const header = Buffer.from(`${JSON.stringify({ format: FORMAT, ...rest })}\n`);
  const floats = [m, table].map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength));
  // Floats hardly compress, so no time is spent on trying.
  await writeFileAtomic(file, await promisify(gzip)(Buffer.concat([header, ...floats]), { level: 0 }));
}

export async function readState(file: string): Promise<State> {
  const packed = await readFile(file);
  try {
    const bytes = await promisify(gunzip)(packed);
    const end = bytes.indexOf('\n');
    const { problem, descent, clock } = Header.parse(JSON.parse(bytes.toString('utf8', 0, end)));
    const floats = new Float32Array(new Uint8Array(bytes.subarray(end + 1)).buffer);
    const components = 3 * volumeOf(problem.cells);
    if (floats.length !== components + 3 * (clock?.row ?? 0)) throw new Error('its data do not fit its header');
    return { problem, descent, clock, m: floats.subarray(0, components), table: floats.subarray(components) };
  } catch (error) {
    const cause = error instanceof z.ZodError ? 'its header is not of this version' : (error as Error).message;
    throw new Error(`${file} is damaged, or is not a saved run (${cause}). Add --restart to start again.`);
  }
}
