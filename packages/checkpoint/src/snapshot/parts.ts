/** A snapshot taken apart, for a store that keeps once what many snapshots have in common. It has no checksums. */
import type { DataType } from '@lockstep-gpu/compiler';
import type { Buffer, Device } from '@lockstep-gpu/core';
import { SnapshotError } from '../errors.ts';
import { type Launch, type Program, stepOf } from '../step.ts';
import { type BufferReference, buffersOf, type Contents, mapBuffers } from './contents.ts';
import { VERSION } from './format.ts';
import { type Header, readHeader, readPrograms, writeHeader } from './header.ts';
import { contentsOf, type Snapshot, snapshotOf } from './snapshot.ts';

/** A snapshot's header, in two pieces of JSON. */
export interface Outline {
  readonly version: number;
  /** The kernels' IR. */
  readonly programs: string;
  /** The launches, their arguments, and how far they have come. */
  readonly header: string;
}

export interface SnapshotParts extends Outline {
  /** The stopped groups, one after another. */
  readonly frames: Uint8Array;
  /** Each buffer's bytes, in runs of whole elements. */
  readonly buffers: readonly (readonly Uint8Array[])[];
}

/** The buffers of a snapshot, and which parts of them are results. */
export interface Layout {
  readonly buffers: readonly { readonly type: DataType; readonly length: number }[];
  /** For each launch, where the buffers that it may write lie, by parameter. */
  readonly outputs: readonly Readonly<Record<string, BufferReference>>[];
}

/** Devices cache compiled code by program, so jobs that share their IR compile it once. */
const recentPrograms = new Map<string, Program[]>();
const MOST_RECENT = 16;

function headerOf({ version, programs: text, header }: Outline): Header {
  if (version !== VERSION) {
    throw new SnapshotError(`the snapshot has version ${version}, and this release reads ${VERSION}; update Lockstep`);
  }
  const programs = recentPrograms.get(text) ?? readPrograms(text);
  recentPrograms.delete(text);
  recentPrograms.set(text, programs);
  if (recentPrograms.size > MOST_RECENT) recentPrograms.delete(recentPrograms.keys().next().value!);
  return readHeader(header, programs);
}

function outlineOf(contents: Contents): Outline {
  const { programs, ...header } = JSON.parse(writeHeader(contents));
  return { version: VERSION, programs: JSON.stringify(programs), header: JSON.stringify(header) };
}

/**
 * The outline of a job that has not started, and its buffers in order. It throws what a launch would, but runs, reads
 * and compiles nothing. Each buffer counts as one of its own, even if it is a view of another.
 */
export function outlineJob(device: Device, launches: readonly Launch[], repeat = 1): Outline & { buffers: Buffer[] } {
  const steps = launches.map((launch) => stepOf(device, launch));
  const buffers = [...buffersOf(steps)];
  const referTo = (buffer: Buffer) => ({ buffer: buffers.indexOf(buffer), start: 0, length: buffer.length });
  const outline = outlineOf({
    steps: steps.map((step) => mapBuffers(step, referTo)),
    repeat,
    position: { turn: 0, next: 0, frames: [] },
    buffers: buffers.map(({ type, length }) => ({ type, length, pieces: [] })),
  });
  return { ...outline, buffers };
}

/** Throws a `SnapshotError` unless the outline is valid. */
export function layoutOf(outline: Outline): Layout {
  const { steps, buffers } = headerOf(outline);
  const outputs = steps.map(({ program, args }) =>
    Object.entries(program.params).flatMap(([name, param]) =>
      param.kind === 'buffer' && param.access !== 'input' && args[name] ? [[name, args[name]]] : [],
    ),
  );
  return { buffers, outputs: outputs.map(Object.fromEntries) };
}

/** Takes a snapshot apart, for a store that keeps what snapshots share once. */
export function splitSnapshot(snapshot: Snapshot): SnapshotParts {
  const contents = contentsOf(snapshot);
  const frames = new Uint8Array(snapshot.stateBytes);
  for (const [i, frame] of contents.position.frames.entries()) frames.set(frame, i * frame.length);
  return { ...outlineOf(contents), frames, buffers: contents.buffers.map(({ pieces }) => pieces) };
}

/** Trusts the parts no more than `Snapshot.fromBytes` trusts bytes. It keeps the arrays, which must not change. */
export function joinSnapshot(parts: SnapshotParts): Snapshot {
  const { steps, repeat, turn, next, ...header } = headerOf(parts);
  const frameBytes = 4 * steps[turn % steps.length]!.program.frameWords;
  const buffers = header.buffers.map((buffer, i) => ({ ...buffer, pieces: parts.buffers[i] ?? [] }));
  const isWhole = buffers.every(
    ({ type, length, pieces }) =>
      pieces.every((piece) => piece.length % type.size === 0) &&
      pieces.reduce((sum, piece) => sum + piece.length, 0) === length * type.size,
  );
  if (!isWhole || buffers.length !== parts.buffers.length || parts.frames.length !== header.frames * frameBytes) {
    throw new SnapshotError('the snapshot is invalid: its parts do not have the sizes that its header states');
  }
  const frames = Array.from({ length: header.frames }, (_, i) =>
    parts.frames.subarray(i * frameBytes, (i + 1) * frameBytes),
  );
  return snapshotOf({ steps, repeat, position: { turn, next, frames }, buffers });
}
