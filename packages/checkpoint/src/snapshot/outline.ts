/** A header is mostly its programs, which many snapshots share. So those are written once, and validated once. */
import { SnapshotError } from '../errors.ts';
import type { Program } from '../step.ts';
import type { Contents } from './contents.ts';
import { type Header, readHeader, readPrograms, writeHeader, writeProgram } from './header.ts';

export const VERSION = 1;

/** A snapshot's header, in two pieces of JSON. */
export interface Outline {
  readonly version: number;
  /** The kernels' IR. */
  readonly programs: string;
  /** The launches, their arguments, and how far they have come. */
  readonly header: string;
}

const writtenPrograms = new WeakMap<Program, string>();

export function outlineOf(contents: Contents): Outline {
  const programs = [...new Set(contents.steps.map(({ program }) => program))];
  for (const program of programs) {
    if (!writtenPrograms.has(program)) writtenPrograms.set(program, writeProgram(program));
  }
  const texts = programs.map((program) => writtenPrograms.get(program));
  return { version: VERSION, programs: `[${texts.join()}]`, header: writeHeader(contents, programs) };
}

/** By their whole text, oldest first. Devices cache compiled code by program, so these also compile only once. */
const recentPrograms = new Map<string, Program[]>();
const MOST_RECENT = { texts: 16, characters: 2 ** 24 };
let recentCharacters = 0;

function recallPrograms(text: string): Program[] {
  const programs = recentPrograms.get(text) ?? readPrograms(text);
  if (!recentPrograms.delete(text)) recentCharacters += text.length;
  recentPrograms.set(text, programs);
  for (const oldest of recentPrograms.keys()) {
    if (recentPrograms.size <= MOST_RECENT.texts && recentCharacters <= MOST_RECENT.characters) break;
    recentPrograms.delete(oldest);
    recentCharacters -= oldest.length;
  }
  return programs;
}

export function readOutline({ version, programs, header }: Outline): Header {
  if (version !== VERSION) {
    throw new SnapshotError(`the snapshot has version ${version}, and this release reads ${VERSION}; update Lockstep`);
  }
  return readHeader(header, recallPrograms(programs));
}

const OPENING = '{"programs":';

/** The two pieces as the one object that a file holds. */
export const joinOutline = ({ programs, header }: Outline): string => `${OPENING}${programs},${header.slice(1)}`;

/** JSON that `joinOutline` did not lay out is read as a whole. */
export function readJoined(text: string): Header {
  const end = text.lastIndexOf(',"steps":');
  if (!text.startsWith(OPENING) || end < 0) return readHeader(text);
  try {
    return readHeader(`{${text.slice(end + 1)}`, recallPrograms(text.slice(OPENING.length, end)));
  } catch (error) {
    if ((error as Error).cause instanceof SyntaxError) return readHeader(text);
    throw error;
  }
}
